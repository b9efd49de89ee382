"""Every register that the checks follow, in one numbering: that of the notes, and then fcsr."""

from collections.abc import Iterator

from vm import isa
from vm.base.floats import register_text
from vm.explain.report import word_text
from vm.isa import Op
from vm.memory import Memory
from vm.notes import FIRST_FLOAT
from vm.rom import Rom

RA, SP, A1 = (isa.REGISTERS[name] for name in ("ra", "sp", "a1"))
FRM, FFLAGS = FIRST_FLOAT + 32, FIRST_FLOAT + 33
NAMES = (*isa.REGISTER_NAMES, "", *isa.FLOAT_REGISTER_NAMES, "frm", "fflags")


def _named(*prefixes: str) -> int:
    return sum(1 << n for n, name in enumerate(NAMES) if name.startswith(prefixes))


SAVED = _named("s", "fs") & ~(1 << SP)
TEMPORARIES = _named("t", "ft")
ARGUMENTS = _named("a")
RESULTS = _named("a0", "a1", "fa0", "fa1")
FLOATS = _named("f")
CALLER_SAVED = (TEMPORARIES | ARGUMENTS | _named("fa")) & ~_named("tp")
CALL_NUMBER = _named("a7")

PARTS_OF_FCSR: dict[int | None, int] = {
    isa.FLOAT_CSRS["fflags"]: 1 << FFLAGS,
    isa.FLOAT_CSRS["frm"]: 1 << FRM,
    isa.FLOAT_CSRS["fcsr"]: 1 << FFLAGS | 1 << FRM,
}

_NEARBY = 8  # instructions


def registers_in(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def show_in(rom: Rom, register: int, value: int) -> str:
    if register == FFLAGS:
        return "+".join(isa.FLOAT_FLAGS[bit] for bit in registers_in(value)) or "0"
    if register == FRM:
        return isa.ROUNDING_NAMES.get(value, str(value))
    if register < FIRST_FLOAT:
        return word_text(value)
    return register_text(value, rom.hardware.has_doubles)


def written_by(op: Op) -> int:
    return op.rd if op.fd is None else FIRST_FLOAT + op.fd


def read_op(rom: Rom, memory: Memory, pc: int) -> Op:
    """The instruction at `pc`. Its `reads` are all the registers whose values it relies on."""
    op = memory.instruction_at(pc)
    if op.name == "add" and op.size == 2 and not op.rs1:  # `c.mv`, as `mv` is written elsewhere
        return op._replace(name="addi", format=isa.I_TYPE, rs1=op.rs2, rs2=0)
    reads = op.reads
    for number in (op.fs1, op.fs2, op.fs3):
        if number is not None:
            reads |= 1 << FIRST_FLOAT + number
    if op.format == isa.STORE and op.rs1 == SP and reads & SAVED:
        reads = 1 << SP  # saving a register for the caller is no use of its value
    elif op.name in ("xor", "sub") and op.rs1 == op.rs2:
        reads = 0  # a way to write 0
    elif op.rm == isa.ROUNDING_MODES["dyn"]:
        reads |= 1 << FRM
    elif op.csr in PARTS_OF_FCSR and op.rd and rom.hardware.has_floats:
        reads |= 0 if _is_put_back(memory, pc, op) else PARTS_OF_FCSR[op.csr]
    elif op.name in ("ecall", "ebreak") and not rom.machine.services:
        reads = _arguments_set_before(memory, pc)
    return op if reads == op.reads else op._replace(reads=reads)


def _is_put_back(memory: Memory, pc: int, read: Op) -> bool:
    """GCC keeps the flags in this way around a comparison that must not raise any."""
    for _ in range(_NEARBY):
        pc = memory.after(pc)
        op = memory.instruction_at(pc)
        if op.reads >> read.rd & 1:
            return op.name == "csrrw" and op.csr == read.csr
    return False


def _arguments_set_before(memory: Memory, pc: int) -> int:
    """A kernel has its own rules for a system call, so only the caller's code can tell."""
    found, possible = 0, ARGUMENTS
    for _ in range(_NEARBY):
        pc = memory.before(pc)
        op = memory.instruction_at(pc)
        if op.name in ("", "jal", "jalr") or op.ends_trap:
            break
        found |= 1 << op.rd & possible
        possible &= ~op.reads  # one that has been used was only a step on the way
        if op.name == "ecall":
            possible &= CALL_NUMBER  # the others were that call's arguments
    return found
