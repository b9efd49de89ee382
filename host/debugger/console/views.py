"""Code, frames and breakpoints as lines of text."""

from assembler.listing.disassembler import disassemble, in_hex, paired_address
from host.debugger.console.debugger import Debugger
from host.debugger.engine.locations import instruction_start, routine_at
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
    return routine_at(debugger.rom, address) or f"0x{address:08x}"


def place(debugger: Debugger, address: int) -> str:
    """Such as `draw at draw.s:12`."""
    location = debugger.rom.locate(address)
    if not location.line:
        return debugger.paint("name", debugger.rom.name_address(address))
    name = debugger.paint("name", routine(debugger, address))
    return f"{name} at {debugger.paint('place', f'{location.file}:{location.line}')}"


def source_rows(debugger: Debugger, file: str, first: int, last: int) -> list[str]:
    """With `=>` at the line that runs next, and `*` at those that have a breakpoint."""
    rom, rows = debugger.rom, debugger.sources.rows(file)

    current = rom.locate(debugger.machine.pc)[:2]
    marked = {rom.locate(address)[:2] for address in _breakpoints(debugger)}
    return [
        _row(debugger, f"{n:4} |", rows[n - 1], (file, n) == current, (file, n) in marked)
        for n in range(max(first, 1), min(last, len(rows)) + 1)
    ]


def instruction_row(debugger: Debugger, address: int, *, raw: bool = False) -> str:
    machine, rom = debugger.machine, debugger.rom
    word, extensions = _instruction_word(debugger, address), rom.hardware.extensions
    text = disassemble(word, address, rom.label_at, extensions=extensions)
    before = instruction_start(machine, address - 1)
    if machine.board.memory.contains(before, address - before):
        target = paired_address(_instruction_word(debugger, before), word, address, extensions)
        if target is not None and (label := rom.label_at(target)):
            text = f"{text:24} # {label}"
    margin = f" {rom.name_address(address)}:" + (f" {in_hex(word, extensions):8}" if raw else "")
    is_marked = address in _breakpoints(debugger)
    return _row(debugger, f"{margin:30}", text, address == machine.pc, is_marked)


def _instruction_word(debugger: Debugger, address: int) -> int:
    """Only its own bytes are read, since a compressed one may be the last in RAM."""
    machine = debugger.machine
    size = machine.board.memory.instruction_at(address).size
    return int.from_bytes(machine.read_bytes(address, size), "little")


def _breakpoints(debugger: Debugger) -> list[int]:
    return [at for point in debugger.session.stops if point.enabled for at in point.break_addresses]


def _row(debugger: Debugger, margin: str, text: str, is_current: bool, is_marked: bool) -> str:
    paint = debugger.paint
    if is_current:
        return paint("current", f"=>{margin} {text}".rstrip())
    mark = paint("error", "*") if is_marked else " "
    return f"{mark} {paint('faint', margin)} {text}".rstrip()
