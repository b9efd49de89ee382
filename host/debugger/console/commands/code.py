"""Commands that show the program."""

import re
from functools import partial

from host.debugger.console import views
from host.debugger.console.debugger import Debugger, Listing
from host.debugger.engine import locations
from vm.base.errors import OptionError
from vm.base.units import KIB

_PAGE = 10
_REACH = 800  # bytes of a long routine that are shown on each side
_MAX_RANGE = 256 * KIB


def list_source(debugger: Debugger, text: str) -> None:
    shown = debugger.listing
    line_of = partial(locations.source_line, debugger.session, listed=debugger.listed)
    if shown and text in ("", "+"):
        file, first, last = shown.file, shown.last + 1, shown.last + _PAGE
    elif shown and text == "-":
        file, first, last = shown.file, shown.first - _PAGE, shown.first - 1
    elif "," in text:
        start, _, end = (part.strip() for part in text.partition(","))
        file, first = line_of(start)
        if re.fullmatch("[0-9]{1,9}", end):
            last = int(end)
        else:
            last = line_of(end)[1] if end else first + _PAGE - 1
    else:
        file, middle = line_of("" if text in (".", "+", "-") else text)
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
    flags = re.match(r"/([rsm]+)\s*", text)
    options, text = (flags[1], text[flags.end() :]) if flags else ("", text)
    start, _, end = (part.strip() for part in text.partition(","))
    first = debugger.code_address(start)
    if not end:
        first, stop = _routine(debugger, first)
    else:
        stop = first + debugger.value(end[1:]) if end[0] == "+" else debugger.code_address(end)
    first = locations.instruction_start(debugger.machine, first)
    if not 0 < stop - first <= _MAX_RANGE:
        raise OptionError(f"a range holds 1 to {_MAX_RANGE} bytes, not {max(stop - first, 0)}")
    for address, _ in locations.instructions(debugger.machine, first, stop):
        line = debugger.rom.line_at(address)
        if options.strip("r") and line and line.address == address:
            debugger.say(*views.source_rows(debugger, line.file, line.line, line.line))
        debugger.say(views.instruction_row(debugger, address, raw="r" in options))


def info_sources(debugger: Debugger, text: str) -> None:
    debugger.say(*debugger.sources.files or [f"{debugger.rom.name} has no line numbers."])


def _routine(debugger: Debugger, address: int) -> tuple[int, int]:
    """From the label before `address` to the next one."""
    rom = debugger.rom
    address &= -rom.hardware.alignment
    if (section := rom.section_at(address)) is None:
        return address, address + 4 * _PAGE
    labels = [symbol.value for symbol in rom.symbol_table if symbol.kind != "constant"]
    first = max(section.address, address - _REACH, *(at for at in labels if at <= address))
    end = min(section.end, address + _REACH, *(at for at in labels if at > address))
    return first, end
