"""Numbers and definitions as short text."""

from assembler.analysis import SourceSymbol
from host.language.reading import Reading
from vm import isa
from vm.base.text import printable

_MOST_CHARACTERS = 100


def unsigned(value: int) -> int:
    """As a register holds it, or in an expression's 64 bits if it does not fit in one."""
    return value & isa.WORD if -(2**31) <= value <= isa.WORD else value % 2**64


def in_hex(value: int) -> str:
    return f"0x{unsigned(value):x}"


def as_address(value: int) -> str:
    return f"0x{value & isa.WORD:08x}"


def word_in_full(word: int) -> str:
    signed = isa.sign_extend(word, 32)
    also = f", or {word} unsigned" if signed < 0 else ""
    return f"`{as_address(word)}`, which is {signed}{also}"


def typed_after_name(reading: Reading, symbol: SourceSymbol) -> str:
    """A macro's parameters, or a constant's expression, as its definition has them."""
    file, number, column, width, *_ = symbol.definition
    for line in () if symbol.is_pasted else reading.statements(file).get(number, ()):
        if line.column < column <= line.column + len(line.text):
            rest = line.text[column - 1 + width - line.column :][:_MOST_CHARACTERS]
            return printable(" ".join(rest.lstrip(" \t,=").split()))
    return ""
