"""Code, frames and breakpoints as lines of text."""

from assembler.listing.disassembler import disassemble, in_hex, paired_address
from host.debugger.console.debugger import Debugger
from host.debugger.engine.locations import instruction_start, routine_at
from host.debugger.engine.stops import Stoppoint
from vm.machine import Machine

_CONTEXT = 2  # lines on each side
_TITLES = {
    "break": "Breakpoint",
    "watch": "Watchpoint",
    "rwatch": "Read watchpoint",
    "awatch": "Access watchpoint",
    "catch": "Catchpoint",
}


def title(point: Stoppoint) -> str:
    kind = _TITLES[point.kind]
    return f"{f'Temporary {kind.lower()}' if point.temporary else kind} {point.number}"


def routine(debugger: Debugger, address: int) -> str:
    return routine_at(debugger.rom, address) or f"0x{address:08x}"


def place(debugger: Debugger, address: int) -> str:
    """Such as `draw at draw.s:12`."""
    location = debugger.rom.locate(address)
    if not location.line:
        return debugger.paint("name", debugger.rom.name_address(address))
    name = debugger.paint("name", routine(debugger, address))
    return f"{name} at {debugger.paint('place', f'{location.file}:{location.line}')}"


def source_rows(debugger: Debugger, file: str, first: int, last: int) -> list[str]:
    """With `=>` at the line that runs next, `->` at an outer frame's, and `*` at breakpoints."""
    rom, rows = debugger.rom, debugger.sources.rows(file)

    arrows = {rom.locate(pc)[:2]: arrow for pc, arrow in _arrows(debugger).items()}
    marked = {rom.locate(address)[:2] for address in _breakpoints(debugger)}
    return [
        _row(debugger, f"{n:4} |", rows[n - 1], arrows.get((file, n), ""), (file, n) in marked)
        for n in range(max(first, 1), min(last, len(rows)) + 1)
    ]


def rows_around(debugger: Debugger, pc: int, with_instruction: bool = False) -> list[str]:
    rows, memory = [], debugger.machine.board.memory
    if line := debugger.rom.line_at(pc):
        rows = source_rows(debugger, line.file, line.line - _CONTEXT, line.line + _CONTEXT)
    if (with_instruction or not rows) and memory.contains(pc, debugger.rom.hardware.alignment):
        rows.append(instruction_row(debugger, pc))
    return rows


def instruction_row(debugger: Debugger, address: int, *, raw: bool = False) -> str:
    machine, rom = debugger.machine, debugger.rom
    margin, text = f" {rom.name_address(address)}:", instruction_text(machine, address)
    if raw:
        margin += f" {in_hex(instruction_word(machine, address), rom.hardware.extensions):8}"
    arrow = _arrows(debugger).get(address, "")
    return _row(debugger, f"{margin:30}", text, arrow, address in _breakpoints(debugger))


def instruction_text(machine: Machine, address: int) -> str:
    rom = machine.rom
    word, extensions = instruction_word(machine, address), rom.hardware.extensions
    text = disassemble(word, address, rom.label_at, extensions=extensions)
    before = instruction_start(machine, address - 1)
    if machine.board.memory.contains(before, address - before):
        target = paired_address(instruction_word(machine, before), word, address, extensions)
        if target is not None and (label := rom.label_at(target)):
            text = f"{text:24} # {label}"
    return text


def instruction_word(machine: Machine, address: int) -> int:
    """Only its own bytes are read, since a compressed one may be the last in RAM."""
    size = machine.board.memory.instruction_at(address).size
    return int.from_bytes(machine.read_bytes(address, size), "little")


def _arrows(debugger: Debugger) -> dict[int, str]:
    return {debugger.session.scope().pc: "->"} | {debugger.machine.pc: "=>"}


def _breakpoints(debugger: Debugger) -> list[int]:
    return [at for point in debugger.session.stops if point.enabled for at in point.break_addresses]


def _row(debugger: Debugger, margin: str, text: str, arrow: str, is_marked: bool) -> str:
    paint = debugger.paint
    if arrow:
        return paint("current", f"{arrow}{margin} {text}".rstrip())
    mark = paint("error", "*") if is_marked else " "
    return f"{mark} {paint('faint', margin)} {text}".rstrip()
