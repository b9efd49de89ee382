"""Places in the code as people type them: label, file:label, line, file:line and *address."""

import re
from collections.abc import Iterator
from itertools import pairwise

from host.base.quantities import quoted
from host.debugger.engine import expressions
from host.debugger.engine.scope import FrameScope
from host.debugger.engine.session import Session
from vm.base.errors import OptionError
from vm.elf.parts import ElfSymbol, SourceLine
from vm.isa import WORD, Op
from vm.machine import Machine
from vm.rom import Rom

_C_SUFFIXES = (".c", ".h")
_LONGEST_WALK = 4096  # bytes; even from a wrong start, the reading soon falls into step
_NAME = r"[A-Za-z_.][\w.$]*"
_LINE = re.compile(r"(?:(.+?)\s*:\s*)?([-+]?)([0-9]{1,9})")
_LABEL = re.compile(rf"(?:(.+?)\s*:\s*)?({_NAME}):?")


def code_addresses(session: Session, text: str, listed: str = "") -> list[int]:
    """Several, for a line that was assembled or inlined more than once.

    A line's number alone is in the file `listed`, or else in the selected level's.
    """
    if not text:
        return [session.scope().pc]
    if typed := _typed_line(session, text, listed):
        return _copies(session.rom, *typed)
    if symbol := _typed_label(session, text):
        if symbol.kind == "data":
            name = symbol.name
            raise OptionError(f"`{name}` is data, not code; `watch {name}` stops when it changes")
        return [symbol.value]
    return [session.value(text.removeprefix("*")) & WORD]


def source_line(session: Session, text: str, listed: str = "") -> tuple[str, int]:
    if typed := _typed_line(session, text, listed):
        return typed
    if any(file.rpartition("/")[2] == text or file == text for file in session.sources.files):
        return session.sources.find(text), 1
    symbol = _typed_label(session, text)
    if symbol and (found := _definition(session, symbol)):
        return found
    address = code_addresses(session, text)[0]
    if (line := session.rom.line_at(address)) is None:
        raise OptionError(f"no source line is known for 0x{address:08x}; try `disassemble`")
    return line.file, line.line


def data_address(session: Session, text: str, scope: FrameScope | None = None) -> int:
    """For `x`: a label alone stands for its address, as it does in the assembler."""
    scope = scope or session.scope()
    if re.fullmatch(_NAME, text) and text in session.rom.symbols and not scope.local(text):
        return session.rom.symbols[text]
    term = expressions.parse(text, session.rom, scope)
    is_whole = term.declared and term.declared.sort == "struct"
    return (term.address if is_whole and term.address else term.value)(session.machine) & WORD


def is_label(text: str) -> bool:
    return bool(_LABEL.fullmatch(text))


def routine_at(rom: Rom, address: int) -> str:
    """The label before `address`, if there is one."""
    return (rom.label_at(address) or "").partition("+")[0]


def instructions(machine: Machine, address: int, end: int) -> Iterator[tuple[int, Op]]:
    return machine.board.memory.instructions(address, end)


def instruction_start(machine: Machine, address: int) -> int:
    """Where the instruction that holds `address` begins.

    Compressed code can only be read forwards, so this starts from the nearest line or label.
    """
    rom, alignment = machine.rom, machine.rom.hardware.alignment
    address &= -alignment
    section = rom.section_at(address)
    if "C" not in rom.hardware.extensions or address == machine.pc or section is None:
        return address
    line, label = rom.line_at(address), rom.label_at(address)
    known = [section.address, line.address if line else 0]
    known.append(address - int(label.partition("+")[2] or 0) if label else 0)
    first = max(*known, address - _LONGEST_WALK) & -alignment
    return max(start for start, _ in instructions(machine, first, address + 1))


def _copies(rom: Rom, file: str, number: int) -> list[int]:
    """Where each copy of a line begins. A line without code stands for the next that has some."""
    later = [line for line in rom.lines if line.file == file and line.line >= number]
    if not later:
        raise OptionError(f"{file} has no code at line {number} or after it")
    number = min(line.line for line in later)
    pieces = [line for line in later if line.line == number]
    return [pieces[0].address] + [
        piece.address for before, piece in pairwise(pieces) if _is_new_copy(rom, before, piece)
    ]


def _is_new_copy(rom: Rom, before: SourceLine, piece: SourceLine) -> bool:
    if piece.file.endswith(_C_SUFFIXES):  # a compiler scatters one copy all over its function
        return routine_at(rom, before.address) != routine_at(rom, piece.address)
    return piece.address != before.address + before.size


def _typed_line(session: Session, text: str, listed: str) -> tuple[str, int] | None:
    if not (match := _LINE.fullmatch(text)):
        return None
    file, sign, digits = match.groups()
    if file and not sign:
        return session.sources.find(file), int(digits)
    here = session.rom.line_at(session.scope().pc)
    if listed and not sign:
        return listed, int(digits)
    if here is None and not sign and "main" in session.rom.symbols:  # as in start-up code
        here = session.rom.line_at(session.rom.symbols["main"])
    if here is None or file:
        raise OptionError(f"{quoted(text)} does not say which line: use FILE:LINE or a label")
    return here.file, here.line + int(sign + digits) if sign else int(digits)


def _typed_label(session: Session, text: str) -> ElfSymbol | None:
    if not (match := _LABEL.fullmatch(text)):
        return None
    rom, name = session.rom, match[2]
    if not match[1]:
        return rom.find_symbol(name)
    file = session.sources.find(match[1])
    for symbol in rom.symbol_table:
        line = rom.line_at(symbol.value) if symbol.name == name else None
        if symbol.name == name and file in (symbol.file, line and line.file):
            return symbol
    raise OptionError(f"{file} has no label `{name}`")


def _definition(session: Session, symbol: ElfSymbol) -> tuple[str, int] | None:
    """The line table has no data or constants, and a C function may open with inlined code."""
    name = re.escape(symbol.name)
    in_assembly = re.compile(rf"\s*({name}\s*[:=]|\.(equ|set|eqv)\s+{name}\b)")
    in_c = re.compile(rf"\w[^=]*\b{name}\s*(\([^;]*$|[=;\[])")
    for file in session.sources.files:
        pattern = in_c if file.endswith(_C_SUFFIXES) else in_assembly
        if pattern is in_assembly and symbol.kind == "code":
            continue
        for number, row in enumerate(session.sources.rows(file), 1):
            if pattern.match(row):
                return file, number
    return None
