"""Code, frames and breakpoints as lines of text."""

from assembler.listing.disassembler import disassemble, paired_address
from host.debugger.console.debugger import Debugger
from host.debugger.engine.stops import Stoppoint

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
    label = debugger.rom.label_at(address)
    return label.partition("+")[0] if label else f"0x{address:08x}"


def place(debugger: Debugger, address: int) -> str:
    """Such as `draw at draw.s:12`."""
    line = debugger.rom.line_at(address)
    if line is None:
        return debugger.paint("name", debugger.rom.name_address(address))
    name = debugger.paint("name", routine(debugger, address))
    return f"{name} at {debugger.paint('place', f'{line.file}:{line.line}')}"


def source_rows(debugger: Debugger, file: str, first: int, last: int) -> list[str]:
    """With `=>` at the line that runs next, and `*` at those that have a breakpoint."""
    rom, rows = debugger.rom, debugger.sources.rows(file)

    def number_at(address: int) -> int | None:
        line = rom.line_at(address)
        return line.line if line and line.file == file else None

    current = number_at(debugger.machine.pc)
    marked = {number_at(address) for address in _breakpoints(debugger)}
    return [
        _row(debugger, f"{number:4} |", rows[number - 1], number == current, number in marked)
        for number in range(max(first, 1), min(last, len(rows)) + 1)
    ]


def instruction_row(debugger: Debugger, address: int, *, raw: bool = False) -> str:
    machine, rom = debugger.machine, debugger.rom
    word = machine.read_word(address)
    text = disassemble(word, address, rom.label_at)
    if machine.board.memory.contains(address - 4, 4):
        target = paired_address(machine.read_word(address - 4), word, address)
        if target is not None and (label := rom.label_at(target)):
            text = f"{text:24} # {label}"
    margin = f" {rom.name_address(address)}:" + (f" {word:08x}" if raw else "")
    is_marked = address in _breakpoints(debugger)
    return _row(debugger, f"{margin:30}", text, address == machine.pc, is_marked)


def _breakpoints(debugger: Debugger) -> list[int]:
    return [at for point in debugger.session.stops if point.enabled for at in point.break_addresses]


def _row(debugger: Debugger, margin: str, text: str, is_current: bool, is_marked: bool) -> str:
    paint = debugger.paint
    if is_current:
        return paint("current", f"=>{margin} {text}".rstrip())
    mark = paint("error", "*") if is_marked else " "
    return f"{mark} {paint('faint', margin)} {text}".rstrip()
