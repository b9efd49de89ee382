"""A value with a C type as one line of text, laid out as GDB does."""

from collections.abc import Callable, Iterator
from itertools import groupby

from host.debugger.engine.c.model import VOID, CType, OptimizedOut
from host.debugger.engine.c.values import Datum
from vm.base.errors import Tick32Error
from vm.base.floats import float_text
from vm.machine import Machine

GONE = "<optimized out>"
MAX_STRING = 200

_MAX_VALUES = 200
_MAX_DEPTH = 20
_REPEATS = 10  # a longer run of one value is shown once
_ESCAPES = {0: r"\0", 8: r"\b", 9: r"\t", 10: r"\n", 13: r"\r", 92: r"\\"}

NumberFormat = Callable[[int, int], str]  # takes a value and its size


def escaped(data: bytes, quote: str = '"') -> str:
    text = "".join(_ESCAPES.get(b, chr(b) if 32 <= b < 127 else f"\\x{b:02x}") for b in data)
    return text.replace(quote, f"\\{quote}")


def string_at(machine: Machine, address: int) -> tuple[str, int]:
    """In quotes, and how many bytes that shows."""
    data = bytearray()
    while len(data) < MAX_STRING:
        byte = machine.read_bytes(address + len(data), 1)
        if byte == b"\0":
            return f'"{escaped(bytes(data))}"', len(data) + 1
        data += byte
    return f'"{escaped(bytes(data))}"...', len(data)


def text_of(datum: Datum, machine: Machine, format: NumberFormat | None = None) -> str:
    """Raises an error for memory that is not there."""
    return _ValueText(machine, format).text(datum, 0)


def text_or_error(datum: Datum, machine: Machine) -> str:
    try:
        return text_of(datum, machine)
    except Tick32Error as error:
        return f"<{error}>"


class _ValueText:
    def __init__(self, machine: Machine, format: NumberFormat | None) -> None:
        self._machine, self._format = machine, format
        self._left = _MAX_VALUES

    def text(self, datum: Datum, depth: int) -> str:
        kind = datum.type
        if datum.is_gone:
            return GONE
        try:
            if depth > _MAX_DEPTH:
                return "{...}"
            if kind.sort == "array":
                return self._array(datum, depth + 1)
            if kind.sort == "struct" and (kind.members or kind.size):
                return f"{{{', '.join(self._members(datum, depth + 1))}}}"
            self._left -= 1
            if kind.sort in ("void", "function", "struct"):
                where = "" if datum.address is None else f" at {self._address(datum.address)}"
                return f"<{kind.spelled()}{where}>"
            value = datum.number(self._machine)
        except OptimizedOut:
            return GONE
        return self._format(value, kind.size) if self._format else self._scalar(kind, value)

    def _scalar(self, kind: CType, value: int) -> str:
        match kind.sort:
            case "char":
                return f"{value} '{escaped(bytes([value & 0xFF]), quote=chr(39))}'"
            case "bool":
                return {0: "false", 1: "true"}.get(value, str(value))
            case "enum":
                names = (name for name, number in kind.enumerators.items() if number == value)
                return next(names, str(value))
            case "float":
                return float_text(value, kind.size)
            case "pointer" if value:
                return self._address(value) + self._pointed_text(kind.target or VOID, value)
        return str(value)

    def _address(self, address: int) -> str:
        return self._machine.rom.name_address(address)

    def _pointed_text(self, target: CType, address: int) -> str:
        if target.sort != "char":
            return ""
        try:
            return f" {string_at(self._machine, address)[0]}"
        except Tick32Error:
            return " <no string is there>"

    def _members(self, datum: Datum, depth: int) -> Iterator[str]:
        for member in datum.type.members:
            if self._left <= 0:
                yield "..."
                return
            yield f"{member.name}{member.name and ' = '}{self.text(datum.member(member), depth)}"

    def _array(self, datum: Datum, depth: int) -> str:
        count, element = datum.type.count, datum.type.target or VOID
        if count is None or not element.size:
            return GONE if datum.address is None else self._address(datum.address)
        if element.sort == "char" and not self._format:
            data = bytes(self._bits(datum, n) & 0xFF for n in range(min(count, MAX_STRING)))
            self._left -= len(used := data.rstrip(b"\0")) + 1
            return f'"{escaped(used)}"' + "..." * (count > MAX_STRING and len(used) == MAX_STRING)
        shown: list[str] = []
        while len(shown) < count and self._left > 0:
            shown.append(self.text(datum.element(len(shown)), depth))
        parts: list[str] = []
        for text, run in groupby(shown):
            times = len(list(run))
            parts += [f"{text} <repeats {times} times>"] if times > _REPEATS else [text] * times
        return f"{{{', '.join(parts + ['...'] * (len(shown) < count))}}}"

    def _bits(self, array: Datum, index: int) -> int:
        return array.element(index).number(self._machine)
