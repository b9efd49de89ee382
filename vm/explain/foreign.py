"""Signs that a program was written for RARS or Venus, but is run on a machine of another kind.

A sure sign takes the place of the usual help. One that an ordinary bug gives too is only added
to it. A program that includes our library was written here, so it never loses the usual help.
"""

from functools import lru_cache
from struct import iter_unpack
from typing import NamedTuple

from vm import isa
from vm.board import Board
from vm.explain.report import Diagnosis
from vm.isa import WORD, Op
from vm.machines.description import Description
from vm.machines.rars import RARS, TOOLS, TOOLS_SIZE
from vm.machines.venus import VENUS
from vm.rom import Rom, has_global_main

_SP, _GP, _A0, _A1, _A7 = (isa.REGISTERS[name] for name in ("sp", "gp", "a0", "a1", "a7"))
_MOST_BYTES = 128 * 1024  # of code that is looked through
_REACH = 1024 * 1024  # from the address that a program starts from to one that it uses
_RECENT_OUTPUT = 4096
_RIGHT_DIGIT = TOOLS + 0x10
_MOVE_CURSOR, _CLEAR_SCREEN = 7, 12  # the Display's codes
_COLUMN_SHIFT = 20
_READ_CHARACTER = 12  # the service

_NO_FAULT_THERE = {  # by the fault's code
    "ran-past-end": "RARS and Venus end a program there",
    "ebreak": "RARS and Venus pass over it",
}
_TITLES = {RARS.name: "RARS", VENUS.name: "Venus"}

assert RARS.layout
_OF_RARS = RARS.layout


class Sign(NamedTuple):
    advice: str
    problem: str = ""  # of a sure sign: what is wrong with the address


class _Code(NamedTuple):
    """What can be seen in a program without running it."""

    ops: dict[int, Op]
    numbers: frozenset[int]  # that it builds from `lui`
    accesses: dict[int, int]  # by the pc of a load or a store: its address, if that is fixed
    read: int  # a bit for each register
    written: int

    @property
    def suits_venus(self) -> bool:
        """It never sets a7, where all others have the number of a service."""
        return not self.written >> _A7 & 1

    @property
    def suits_rars(self) -> bool:
        return not self.suits_venus or all(op.name != "ecall" for op in self.ops.values())


def use(*machines: Description) -> str:
    names = " or ".join(_TITLES[machine.name] for machine in machines)
    options = " or ".join(f"`--machine {machine.name}`" for machine in machines)
    return f"if the program was written for {names}, run it with {options}"


def may_be_foreign(rom: Rom) -> bool:
    return rom.machine.layout is None and bool(rom.sources)


def is_native(rom: Rom) -> bool:
    return not may_be_foreign(rom) or any(map(rom.is_library, rom.sources))


def sign_in_access(board: Board, op: Op, address: int) -> Sign | None:
    """For a load or a store that has failed."""
    rom, state = board.rom, board.state
    if not may_be_foreign(rom):
        return None
    data, stack = _OF_RARS.banks.data, _OF_RARS.banks.stack
    if _OF_RARS.gp <= address < data.end:
        return Sign(use(*_likely(rom, RARS)), "where RARS has its data, but here is no memory")
    if data.start <= address < _OF_RARS.gp and not (is_native(rom) or rom.machine.has_serial_input):
        return Sign(use(*_likely(rom)), "where RARS and Venus have data, but here is no memory")
    if _RIGHT_DIGIT < address < RARS.at.MTIMECMP:
        tool = "Digital Lab Sim" if address < RARS.at.MTIME else "timer"
        return Sign(use(RARS), f"where RARS has its {tool}, which is not here")
    if is_native(rom):
        return None
    code = _read_code(rom)
    if op.width == 8 and address % 8 == 4 and board.memory.contains(address):
        return Sign(f"in RARS a double needs only a multiple of 4: {use(RARS)}")
    if RARS.at.MTIMECMP <= address < TOOLS + TOOLS_SIZE:
        return Sign(f"RARS has its timer's deadline there: {use(RARS)}")
    is_chosen = any(
        stack.start <= number < stack.end and not number % 4 and abs(address - number) < _REACH
        for number in code.numbers
    )
    if is_chosen and stack.start <= address < stack.end:
        problem = "where RARS and Venus have their stack, but here is no memory"
        return Sign(use(*_likely(rom)), problem)
    if (code.read & ~code.written) >> _GP & 1 and abs(isa.sign_extend(address, 32)) < _REACH:
        advice = f"RARS and Venus point gp at their data: {use(*_likely(rom))}"
        return Sign(advice, "where there is no memory: gp is 0, as nothing has set it")
    if 0 <= address - board.memory.end < stack.end - _OF_RARS.sp and op.rs1 == _SP:
        return Sign(f"RARS and Venus have memory at the first sp: {use(*_likely(rom))}")
    if op.loads and not state.x[op.rs1] and _is_first_a1(board, code, op.rs1):
        return Sign(
            "a1 points to the program's arguments only if it is given some, after `--`\n"
            + use(*_likely(rom))
        )
    return None


def advise_on_service(board: Board, number: int) -> str:
    """For an `ecall` whose number is no service here."""
    if not board.rom.sources:
        return ""
    if number in RARS.services and board.rom.machine.service_register == RARS.service_register:
        return f"RARS has it, as `{RARS.services[number].name}`: {use(RARS)}"
    if board.state.x[_A0] in VENUS.services and (_read_code(board.rom).suits_venus or not number):
        return use(VENUS)
    return ""


def advise_on_return(board: Board) -> str:
    """For a `ret` with nowhere to go."""
    rom = board.rom
    if is_native(rom) or not has_global_main(rom) or not _read_code(rom).suits_venus:
        return ""
    return f"Venus lets `main` end with `ret`: {use(VENUS)}"


def with_any_sign(board: Board, diagnosis: Diagnosis) -> Diagnosis:
    """A fault that says nothing of another machine, in a program that plainly wants one."""
    if is_native(board.rom) or "--machine" in diagnosis.advice:
        return diagnosis
    code, data = _read_code(board.rom), _OF_RARS.banks.data
    if diagnosis.code in _NO_FAULT_THERE and not _has_own_start(board.rom):
        sign = f"{_NO_FAULT_THERE[diagnosis.code]}: {use(*_likely(board.rom))}"
    elif any(op.csr in isa.USER_TRAP_CSRS.values() for op in code.ops.values()):
        sign = f"it uses the CSRs of RARS's traps: {use(RARS)}"
    elif any(_RIGHT_DIGIT < address < RARS.at.MTIMECMP for address in code.accesses.values()):
        sign = f"it uses RARS's tools: {use(RARS)}"
    elif board.service_fault and any(
        _OF_RARS.gp <= board.state.x[register] < data.end for register in (_A0, _A1)
    ):
        sign = f"RARS has its data there: {use(RARS)}"
    elif board.service_fault and _reads_rest_of_line(board, code):
        sign = f"in RARS, reading a character takes its whole line: {use(RARS)}"
    elif quiet := quiet_sign(board):
        sign = f"{quiet.headline}\n{quiet.advice}"
    else:
        return diagnosis
    return diagnosis._replace(advice=f"{diagnosis.advice}\n{sign}".strip())


def quiet_sign(board: Board) -> Diagnosis | None:
    """Something that only RARS's tools would show, and that is no fault here."""
    rom = board.rom
    if is_native(rom) or not any(b"\xff\xff" in segment.data for segment in rom.segments):
        return None  # every address of a tool has those bytes, and most programs do not
    code = _read_code(rom)
    stores = {address: pc for pc, address in reversed(code.accesses.items()) if code.ops[pc].stores}
    if _RIGHT_DIGIT in stores:
        headline = "this store is for a digit of RARS's Digital Lab Sim, and does nothing here"
        return Diagnosis("other-machine", headline, stores[_RIGHT_DIGIT], use(RARS))
    display = RARS.at.TX_DATA
    is_named = display in code.numbers or TOOLS in code.numbers or display in stores
    if not is_named and not any(display.to_bytes(4, "little") in s.data for s in rom.segments):
        return None
    printed = board.output.kept(_RECENT_OUTPUT)
    places_cursor = any(op.name == "slli" and op.imm == _COLUMN_SHIFT for op in code.ops.values())
    places_cursor |= any(number & 0xFF == _MOVE_CURSOR for number in code.numbers)
    if places_cursor and _MOVE_CURSOR in printed:
        does = "moves the cursor of"
    elif _CLEAR_SCREEN in printed:
        does = "clears"
    else:
        return None
    headline = f"the program has printed the code that {does} RARS's Display, which is not here"
    return Diagnosis("other-machine", headline, stores.get(display, board.place), use(RARS))


def advise_on_csr(board: Board, number: int) -> str:
    """For one that this machine lacks."""
    is_of_rars = number in isa.USER_TRAP_CSRS.values() and may_be_foreign(board.rom)
    return f"RARS has it, for its traps: {use(RARS)}" if is_of_rars else ""


def _likely(rom: Rom, usual: Description | None = None) -> tuple[Description, ...]:
    """By how it calls for services. If it never does, `usual` or else both."""
    code = _read_code(rom)
    if code.suits_rars and code.suits_venus:
        return (usual,) if usual else (RARS, VENUS)
    return (RARS,) if code.suits_rars else (VENUS,)


def _has_own_start(rom: Rom) -> bool:
    return any("_start" in text for text in rom.sources.values())


def _reads_rest_of_line(board: Board, code: _Code) -> bool:
    """Whether a number was to be read from a line whose characters had been taken singly."""
    taken, service = board.input.data[: board.input.position], RARS.services.get(board.state.x[_A7])
    is_midway = taken[-1:] not in (b"", b"\n") and bool(service and service.name.startswith("read"))
    asks = (op for op in code.ops.values() if op.name == "addi" and (op.rd, op.rs1) == (_A7, 0))
    return is_midway and any(op.imm == _READ_CHARACTER for op in asks)


def _is_first_a1(board: Board, code: _Code, register: int) -> bool:
    """Whether the code before pc leaves in this register what a1 held at the start."""
    holders = {_A1}
    for pc, op in code.ops.items():
        if board.rom.entry <= pc < board.state.pc:
            is_copy = (
                op.name in ("add", "addi") and not op.imm and {op.rs1, op.rs2} - {0} <= holders
            )
            holders = holders | {op.rd} if is_copy and op.rs1 | op.rs2 else holders - {op.rd}
    return register in holders


@lru_cache(maxsize=1)
def _read_code(rom: Rom) -> _Code:
    ops: dict[int, Op] = {}
    for start, data, _ in rom.segments:
        for number, (word,) in enumerate(
            iter_unpack("<I", data[: min(len(data) & ~3, _MOST_BYTES)])
        ):
            if rom.is_code(start + 4 * number):
                ops[start + 4 * number] = isa.decode(word, rom.hardware.extensions)
    known: dict[int, int] = {}  # by register, along code that runs straight on
    numbers, accesses, read, written = set[int](), {}, 0, 0
    for pc, op in ops.items():
        if op.width and op.rs1 in known:
            accesses[pc] = known[op.rs1] + op.imm & WORD
        if op.name == "lui":
            known[op.rd] = op.imm & WORD
        elif op.name in ("addi", "ori") and op.rs1 in known:
            known[op.rd] = known[op.rs1] + op.imm & WORD
        else:
            known.pop(op.rd, None)
        if op.rd in known:
            numbers.add(known[op.rd])
        if op.name in ("jal", "jalr"):
            known.clear()
        read |= op.reads & ~(1 << op.rs2) if op.stores else op.reads
        written |= 1 << op.rd
    return _Code(ops, frozenset(numbers), accesses, read, written)
