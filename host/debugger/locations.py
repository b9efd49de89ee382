"""Places in the code as people type them: label, file:label, line, file:line and *address."""

import re

from host.debugger.debugger import Debugger
from host.quantities import quoted
from vm.core.basics import WORD
from vm.errors import OptionError
from vm.rom import Symbol

_NAME = r"[A-Za-z_.][\w.$]*"
_LINE = re.compile(r"(?:(.+?)\s*:\s*)?([-+]?)([0-9]{1,9})")
_LABEL = re.compile(rf"(?:(.+?)\s*:\s*)?({_NAME}):?")


def code_address(debugger: Debugger, text: str) -> int:
    """A line without code stands for the next one that has some."""
    if not text:
        return debugger.machine.pc
    if typed := _typed_line(debugger, text):
        file, number = typed
        later = [line for line in debugger.rom.lines if line.file == file and line.line >= number]
        if not later:
            raise OptionError(f"{file} has no code at line {number} or after it")
        return min(later, key=lambda line: (line.line, line.address)).address
    if symbol := _typed_label(debugger, text):
        if symbol.kind == "data":
            name = symbol.name
            raise OptionError(f"`{name}` is data, not code; `watch {name}` stops when it changes")
        return symbol.value
    return debugger.value(text.removeprefix("*")) & WORD


def source_line(debugger: Debugger, text: str) -> tuple[str, int]:
    if typed := _typed_line(debugger, text):
        return typed
    if any(file.rpartition("/")[2] == text or file == text for file in debugger.sources.files):
        return debugger.sources.find(text), 1
    symbol = _typed_label(debugger, text)
    if symbol and (found := _definition(debugger, symbol)):
        return found
    address = code_address(debugger, text)
    if (line := debugger.rom.line_at(address)) is None:
        raise OptionError(f"no source line is known for 0x{address:08x}; try `disassemble`")
    return line.file, line.line


def data_address(debugger: Debugger, text: str) -> int:
    """For `x`: a name alone stands for its address, as it does in the assembler."""
    if re.fullmatch(_NAME, text) and text in debugger.rom.symbols:
        return debugger.rom.symbols[text]
    return debugger.value(text) & WORD


def _typed_line(debugger: Debugger, text: str) -> tuple[str, int] | None:
    if not (match := _LINE.fullmatch(text)):
        return None
    file, sign, digits = match.groups()
    if file and not sign:
        return debugger.sources.find(file), int(digits)
    here = debugger.rom.line_at(debugger.machine.pc)
    if debugger.listing and not sign:
        return debugger.listing.file, int(digits)
    if here is None or file:
        raise OptionError(f"{quoted(text)} does not say which line: use FILE:LINE or a label")
    return here.file, here.line + int(sign + digits) if sign else int(digits)


def _typed_label(debugger: Debugger, text: str) -> Symbol | None:
    if not (match := _LABEL.fullmatch(text)):
        return None
    rom, name = debugger.rom, match[2]
    if not match[1]:
        return rom.find_symbol(name)
    file = debugger.sources.find(match[1])
    for symbol in rom.symbol_table:
        line = rom.line_at(symbol.value) if symbol.name == name else None
        if symbol.name == name and file in (symbol.file, line and line.file):
            return symbol
    raise OptionError(f"{file} has no label `{name}`")


def _definition(debugger: Debugger, symbol: Symbol) -> tuple[str, int] | None:
    """The line table has no data or constants, and a C function may open with inlined code."""
    name = re.escape(symbol.name)
    in_assembly = re.compile(rf"\s*({name}\s*[:=]|\.(equ|set|eqv)\s+{name}\b)")
    in_c = re.compile(rf"\w[^=]*\b{name}\s*(\([^;]*$|[=;\[])")
    for file in debugger.sources.files:
        pattern = in_c if file.endswith((".c", ".h")) else in_assembly
        if pattern is in_assembly and symbol.kind == "code":
            continue
        for number, row in enumerate(debugger.sources.rows(file), 1):
            if pattern.match(row):
                return file, number
    return None
