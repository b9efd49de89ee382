"""Commands that show the program, and how it got where it is."""

import re

from host.debugger.console import views
from host.debugger.console.commands import arguments
from host.debugger.console.debugger import Debugger, Listing
from host.debugger.console.stop_report import position
from host.debugger.engine import locations
from vm.base.errors import OptionError
from vm.causes import describe_cause

_PAGE = 10
_MAX_ROUTINE = 400  # instructions
_MAX_RANGE = 65536
_MAX_FRAMES = 50


def list_source(debugger: Debugger, text: str) -> None:
    shown = debugger.listing
    if shown and text in ("", "+"):
        file, first, last = shown.file, shown.last + 1, shown.last + _PAGE
    elif shown and text == "-":
        file, first, last = shown.file, shown.first - _PAGE, shown.first - 1
    elif "," in text:
        start, _, end = (part.strip() for part in text.partition(","))
        file, first = locations.source_line(debugger, start)
        if re.fullmatch("[0-9]{1,9}", end):
            last = int(end)
        else:
            last = locations.source_line(debugger, end)[1] if end else first + _PAGE - 1
    else:
        file, middle = locations.source_line(debugger, "" if text in (".", "+", "-") else text)
        first = max(middle - _PAGE // 2, 1)
        last = first + _PAGE - 1
    length = len(debugger.sources.rows(file))
    if not length:
        raise OptionError(f"the text of {file} is not in {debugger.rom.name}, nor beside it")
    if not (rows := views.source_rows(debugger, file, first, last)):
        raise OptionError(f"there are no lines there: {file} has lines 1 to {length}")
    if shown is None or shown.file != file:
        debugger.say(debugger.paint("place", f"{file}:"))
    debugger.listing = Listing(file, max(first, 1), min(last, length))
    debugger.say(*rows)


def disassemble(debugger: Debugger, text: str) -> None:
    flags = re.match(r"(?:/([rsm]+)\s*)?", text)
    assert flags
    options, text = flags[1] or "", text[flags.end() :]
    start, _, end = (part.strip() for part in text.partition(","))
    first = locations.code_address(debugger, start)
    if not end:
        addresses = _routine(debugger, first)
    elif end.startswith("+"):
        addresses = range(first & ~3, first + debugger.value(end[1:]), 4)
    else:
        addresses = range(first & ~3, locations.code_address(debugger, end), 4)
    if not 0 < len(addresses) <= _MAX_RANGE:
        raise OptionError(f"a range holds 1 to {_MAX_RANGE} instructions, not {len(addresses)}")
    for address in addresses:
        line = debugger.rom.line_at(address)
        if options.strip("r") and line and line.address == address:
            debugger.say(*views.source_rows(debugger, line.file, line.line, line.line))
        debugger.say(views.instruction_row(debugger, address, raw="r" in options))


def backtrace(debugger: Debugger, text: str) -> None:
    limit = arguments.count(debugger, text) if text else _MAX_FRAMES
    frames = debugger.session.calls.frames()
    rows = [f"#0  {views.place(debugger, debugger.machine.pc)}"]
    for number, frame in enumerate(frames[: limit - 1], 1):
        if frame.is_trap:
            cause = f"<{describe_cause(frame.cause)}, at cycle {frame.cycle}>"
            rows.append(f"    {debugger.paint('event', cause)}")
        rows.append(f"#{number:<2} {views.place(debugger, frame.pc)}")
    if len(frames) >= limit:
        rows.append(f"... and {len(frames) + 1 - limit} more: `backtrace {len(frames) + 1}`")
    debugger.say(*rows)


def frame(debugger: Debugger, text: str) -> None:
    debugger.listing = None
    debugger.say(*position(debugger, None))


def info_sources(debugger: Debugger, text: str) -> None:
    debugger.say(*debugger.sources.files or [f"{debugger.rom.name} has no line numbers."])


def _routine(debugger: Debugger, address: int) -> range:
    """From the label before `address` to the next one."""
    rom = debugger.rom
    address &= ~3
    if (section := rom.section_at(address)) is None:
        return range(address, address + 4 * _PAGE, 4)
    labels = [symbol.value for symbol in rom.symbol_table if symbol.kind != "constant"]
    reach = 4 * _MAX_ROUTINE // 2
    first = max(section.address, address - reach, *(at for at in labels if at <= address))
    end = min(section.end, address + reach, *(at for at in labels if at > address))
    return range(first & ~3, end, 4)
