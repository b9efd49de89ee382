"""Loads and stores that went wrong."""

from vm import causes, isa
from vm.base.diagnostics import Fix
from vm.base.units import MIB
from vm.board import Board
from vm.core import bus
from vm.explain.banks import describe_banks, explain_address
from vm.explain.foreign import is_native, sign_in_access
from vm.explain.machines import foreign_device
from vm.explain.protection import diagnose_denied_access
from vm.explain.report import Diagnosis, add_before_label, word_text
from vm.isa import WORD
from vm.memory_map import MAX_COLUMNS, MAX_RAM_SIZE, MAX_ROWS, SCREEN_SIZE, SOUND_SIZE

ALLOW_MISALIGNED = "`--misaligned allow` performs such accesses, as QEMU does"

_UNITS = {1: "a byte", 2: "a half-word", 4: "a word", 8: "a double"}
_NEAR = 4096  # this close to something, an address was probably meant for it
_QEMU_RAM_SIZE = 128 * MIB
_RARS_DATA = range(0x10008000, 0x10080000)


def diagnose_access(board: Board) -> Diagnosis:
    op = board.memory.instruction_at(board.state.pc)
    usual = _diagnose_access(board, op)
    sign = sign_in_access(board, op, board.state.fault_value) if op.width else None
    if sign is None or usual.code == "pmp-denied":
        return usual
    if sign.problem and not is_native(board.rom):
        headline = f"{_describe(board, op)}, {sign.problem}"
        return Diagnosis(usual.code, headline, usual.pc, sign.advice)
    return usual._replace(advice=f"{usual.advice}\n{sign.advice}".strip())


def _describe(board: Board, op: isa.Op) -> str:
    verb = "loads {} from" if not op.stores else "changes {} at" if op.loads else "stores {} at"
    named = board.rom.name_address(board.state.fault_value)
    return f"`{op.name}` {verb.format(_UNITS[op.width])} {named}"


def _diagnose_access(board: Board, op: isa.Op) -> Diagnosis:
    state, at, layout = board.state, board.at, board.rom.machine.layout
    address = state.fault_value
    size, base = op.width, op.rs1
    if not size:  # the instruction has been overwritten since
        named = board.rom.name_address(address)
        return Diagnosis("bad-address", f"an access to {named} failed", state.pc)
    action = _describe(board, op)
    if denial := diagnose_denied_access(board, action, "r" * op.loads + "w" * op.stores, size):
        return denial

    misaligned = state.fault_cause in (causes.MISALIGNED_LOAD, causes.MISALIGNED_STORE)
    aligned = address & -size
    if misaligned and (
        board.memory.contains(address, size)
        or bus.peek(board.hardware, state, aligned, size) != bus.REFUSED
    ):
        size = min(size, board.hardware.most_alignment)
        headline = f"{action}, which is misaligned: not a multiple of {size}"
        advice, fixes = _advise_on_alignment(board, address, base, size)
        if op.format == isa.ATOMIC:
            advice += "\nan atomic instruction needs an aligned word on every machine"
        elif board.memory.contains(address, size) and not layout:
            advice += f"\n{ALLOW_MISALIGNED}"
        return Diagnosis("misaligned-access", headline, state.pc, advice, fixes)
    if address in (at.SCREEN_COLUMNS, at.SCREEN_ROWS):
        is_rows = address == at.SCREEN_ROWS
        name, most = ("SCREEN_ROWS", MAX_ROWS) if is_rows else ("SCREEN_COLUMNS", MAX_COLUMNS)
        value = state.x[op.rs2]
        if size < 4:
            value &= (1 << 8 * size) - 1
        return Diagnosis("bad-screen-size", f"{name} takes 1 to {most}, not {value}", state.pc)
    if bus.peek(board.hardware, state, address & ~3, 4) != bus.REFUSED:
        advice = f"use `lw` or `sw` at 0x{address & ~3:08x}"
        headline = f"{action}, a device register that does not take that"
        return Diagnosis("bad-device-access", headline, state.pc, advice)
    known = (
        explain_address(board, layout, op, address) if layout else foreign_device(board, address)
    )
    problem, advice = known or _guess_intent(board, address, base)
    return Diagnosis("bad-address", f"{action}, {problem}", state.pc, advice)


def _advise_on_alignment(
    board: Board, address: int, base: int, size: int
) -> tuple[str, tuple[Fix, ...]]:
    line = board.rom.line_at(board.state.pc)
    fixes: tuple[Fix, ...] = ()
    if base == isa.REGISTERS["sp"] and board.state.x[base] % size:
        step = size if board.rom.machine.layout else 16  # there it starts at no multiple of 16
        advice = f"sp itself is misaligned: move it by multiples of {step}"
    elif line and line.file.endswith((".c", ".h")):
        advice = "was a pointer cast to a wider type? Copy the bytes with `memcpy` instead"
    elif (label := board.rom.label_at(address)) and "+" not in label:
        align = f".align {size.bit_length() - 1}"
        advice = f"put `{align}` on the line before `{label}:`"
        if size == 8:
            advice += "\nthat is if it is a `.double`: a `.float` takes `flw` and `fsw`"
        fixes = add_before_label(board.rom, label, align)
    else:
        unit = _UNITS[size].removeprefix("a ")
        advice = f"addresses count bytes: the next {unit} of an array is {size} further on, not 1"
    return advice, fixes


def _guess_intent(board: Board, address: int, base: int) -> tuple[str, str]:
    """What is wrong with an address where nothing is, and the likely mistake."""
    name, held = isa.REGISTER_NAMES[base], board.state.x[base] & WORD
    at, ram_end = board.at, board.memory.end
    past_ram = f"past the end of RAM (0x{ram_end:08x})"
    screen_end = at.SCREEN + SCREEN_SIZE
    use_la = f"`la {name}, label` gives an address; `lw` and `li` give values"
    layout = board.rom.machine.layout
    where = describe_banks(layout) if layout else f"RAM starts at 0x{at.RAM:08x}"

    if base == 0:
        return "where there is no memory", f"{where}; use a label's address"
    if held == 0:
        return f"through a null pointer: {name} is 0", f"was {name} set? {use_la}"
    if layout:
        return "where there is no memory", f"{name} holds {word_text(held)}. {use_la}\n{where}"
    if name == "sp" and 0 <= address - ram_end < _NEAR:
        return past_ram, (
            "the stack is empty: make room with `addi sp, sp, -16` before using it, and give back "
            "no more than was taken"
        )
    if name == "sp" and 0 < at.RAM - address < 16 * _NEAR:
        return "below RAM: the stack has overflowed", "does a recursion never end?"
    if name == "sp" and ram_end <= address < at.RAM + _QEMU_RAM_SIZE:
        return past_ram, "the stack is there: `--ram 128M` gives as much memory as QEMU has"
    if 0 <= address - ram_end < MAX_RAM_SIZE:
        return past_ram, "does a loop miss its end? If not, `--ram SIZE` gives more memory"
    if 0 < at.RAM - address < _NEAR:
        return "just below RAM", "is an index negative, or does a loop count down too far?"
    if 0 < at.SCREEN - address < 4 * _NEAR:
        return "before the start of the screen", "is a row or a column negative?"
    if 0 <= address - screen_end < 4 * _NEAR:
        return "past the end of the screen", "a cell is at SCREEN + 2 * (row * columns + column)"
    if address in _RARS_DATA:
        return "where RARS has its data, but here is no memory", use_la
    if 0 <= address - at.SOUND - SOUND_SIZE < SOUND_SIZE:
        return "past the last voice", "a voice is at SOUND + 16 * v, with v from 0 to 3"
    if at.KEY_STATUS <= address < at.KEY_STATUS + _NEAR:
        return "where there is no device register", "`machine.inc` and `sound.inc` name them all"
    return "where there is no memory", f"{name} holds {word_text(held)}. {use_la}"
