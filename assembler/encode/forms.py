"""Every way to write an instruction, and the pseudo-instructions that are just one of them."""

from collections.abc import Iterator
from typing import NamedTuple

from vm import isa

REGISTER_SHIFTS = {"rd": 7, "rs1": 15, "rs2": 20}
_FENCE_SETS = 0xFF << 20
# What each kind of operand sets in an `isa.Op`. Any other kind is its number.
_PARTS = {role: (role,) for role in (*REGISTER_SHIFTS, "csr")} | {"offset(rs1)": ("rs1", "imm")}


class Form(NamedTuple):
    """The operands' names say where each goes, and are what a message shows."""

    operands: tuple[str, ...]
    bits: int = 0
    format: int = isa.BARE

    def can_give(self, word: int) -> bool:
        """Whether some operands make it this word."""
        if self.format == isa.FENCE:  # `decode` overlooks the fields that this CPU ignores
            return word & ~(_FENCE_SETS if self.operands else 0) == self.bits
        free = {part for role in self.operands for part in _PARTS.get(role, ("imm",))}
        op, blank = isa.decode(word), isa.decode(self.bits)
        fixed = {"name", "rd", "rs1", "rs2", "csr", "imm"} - free
        if self.format == isa.R_TYPE:  # it has no number, whatever `decode` finds there
            fixed.discard("imm")
        return all(getattr(op, part) == getattr(blank, part) for part in fixed)


_OPERANDS = {
    isa.R_TYPE: "rd, rs1, rs2",
    isa.I_TYPE: "rd, rs1, imm",
    isa.SHIFT: "rd, rs1, shamt",
    isa.LOAD: "rd, offset(rs1)",
    isa.STORE: "rs2, offset(rs1)",
    isa.BRANCH: "rs1, rs2, label",
    isa.UPPER: "rd, imm",
    isa.JUMP: "rd, label",
    isa.JUMP_REGISTER: "rd, offset(rs1)",
    isa.CSR_REGISTER: "rd, csr, rs1",
    isa.CSR_IMMEDIATE: "rd, csr, imm",
    isa.FENCE: "",
    isa.BARE: "",
}


def word_of(mnemonic: str, rd: int = 0, rs1: int = 0, rs2: int = 0, imm: int = 0) -> int:
    return isa.BY_MNEMONIC[mnemonic].bits | rd << 7 | rs1 << 15 | rs2 << 20 | (imm & 0xFFF) << 20


def _form(operands: str, real: str, *, rd: str = "zero", rs1: str = "zero", imm: int = 0) -> Form:
    bits = word_of(real, isa.REGISTERS[rd], isa.REGISTERS[rs1], imm=imm)
    return Form(tuple(operands.split(", ")) if operands else (), bits, isa.BY_MNEMONIC[real].format)


def _all_forms() -> Iterator[tuple[str, Form]]:
    for entry in isa.BASE:
        if entry.mnemonic != "fence":
            yield entry.mnemonic, _form(_OPERANDS[entry.format], entry.mnemonic)
    yield "fence", _form("", "fence", imm=0x0FF)
    yield "fence", _form("predecessors, successors", "fence")
    yield "fence.tso", _form("", "fence", imm=0x833)
    yield "nop", _form("", "addi")
    yield "mv", _form("rd, rs1", "addi")
    yield "move", _form("rd, rs1", "addi")
    yield "not", _form("rd, rs1", "xori", imm=-1)
    yield "neg", _form("rd, rs2", "sub")
    yield "zext.b", _form("rd, rs1", "andi", imm=0xFF)
    yield "seqz", _form("rd, rs1", "sltiu", imm=1)
    yield "snez", _form("rd, rs2", "sltu")
    yield "sltz", _form("rd, rs1", "slt")
    yield "sgtz", _form("rd, rs2", "slt")
    yield "sgt", _form("rd, rs2, rs1", "slt")
    yield "sgtu", _form("rd, rs2, rs1", "sltu")
    for real in ("beq", "bne", "blt", "bge"):
        yield f"{real}z", _form("rs1, label", real)
    yield "blez", _form("rs2, label", "bge")
    yield "bgtz", _form("rs2, label", "blt")
    for name, real in (("bgt", "blt"), ("ble", "bge"), ("bgtu", "bltu"), ("bleu", "bgeu")):
        yield name, _form("rs2, rs1, label", real)
    yield "j", _form("label", "jal")
    yield "jal", _form("label", "jal", rd="ra")
    yield "ret", _form("", "jalr", rs1="ra")
    for operands in ("rs1", "offset(rs1)", "rs1, imm"):
        yield "jr", _form(operands, "jalr")
        yield "jalr", _form(operands, "jalr", rd="ra")
    yield "jalr", _form("rd, rs1", "jalr")
    yield "jalr", _form("rd, rs1, imm", "jalr")
    yield "csrr", _form("rd, csr", "csrrs")
    for action in "wsc":
        yield f"csr{action}", _form("csr, rs1", f"csrr{action}")
        yield f"csr{action}", _form("csr, imm", f"csrr{action}i")
        yield f"csr{action}i", _form("csr, imm", f"csrr{action}i")
        yield f"csrr{action}", _form("rd, csr, imm", f"csrr{action}i")
    for counter in ("cycle", "time", "instret", "cycleh", "timeh", "instreth"):
        yield f"rd{counter}", _form("rd", "csrrs", imm=isa.CSRS[counter])
    yield "unimp", _form("", "csrrw", imm=isa.CSRS["cycle"])
    yield "scall", _form("", "ecall")
    yield "sbreak", _form("", "ebreak")
    # GNU `as` takes a number for the last register, and GCC relies on it.
    for name in ("add", "and", "or", "xor", "slt", "sll", "srl", "sra", "sltu"):
        entry = isa.BY_MNEMONIC["sltiu" if name == "sltu" else f"{name}i"]
        yield name, _form(_OPERANDS[entry.format], entry.mnemonic)


FORMS = tuple(_all_forms())
