"""Numbers as text, and the /NFU that chooses how."""

import re
from typing import NamedTuple

from host.base.quantities import quoted
from host.debugger.engine.c.showing import escaped
from vm.base.cp437 import CHARACTERS
from vm.base.errors import OptionError
from vm.base.floats import float_text, register_text, size_held
from vm.base.units import CLOCK_HZ
from vm.isa import WORD, sign_extend
from vm.memory import bank_at
from vm.memory_map import MAX_RAM_SIZE, PLIC_SIZE, SCREEN_SIZE, UART_SIZE
from vm.rom import Rom

NUMBER_LETTERS = "xduotcazf"
_UNITS = {"b": 1, "h": 2, "w": 4, "g": 8}
_SMALL = 0xFFFF


class Format(NamedTuple):
    repeat: int | None = None
    letter: str = ""
    size: int | None = None

    @property
    def is_for_memory(self) -> bool:
        return self.repeat is not None or self.size is not None or self.letter in ("s", "i")


def split_format(text: str) -> tuple[Format, str]:
    """A leading `/NFU`, and the rest."""
    match = re.match(r"/([0-9]{0,9})([A-Za-z]*)\s*", text)
    if not match:
        return Format(), text
    letter, size = "", None
    for character in match[2]:
        if character in _UNITS:
            size = _UNITS[character]
        elif character in NUMBER_LETTERS + "si":
            letter = character
        else:
            raise OptionError(
                f"{quoted(character)} is not a format (x d u o t c a z f s i) or a unit (b h w g)"
            )
    return Format(int(match[1]) if match[1] else None, letter, size), text[match.end() :]


def brief(word: int, rom: Rom) -> str:
    """A register's value: in decimal if it looks like a number, in hex if like an address."""
    at, signed = rom.machine.at, sign_extend(word, 32)
    devices = {at.SCREEN: SCREEN_SIZE, at.MSIP: at.MTIME + 8 - at.MSIP, at.UART: UART_SIZE}
    devices[at.PLIC] = PLIC_SIZE
    if layout := rom.machine.layout:
        devices = {bank.start: bank.size for bank in layout.banks if bank.start}
    is_device = any(0 <= word - start < size for start, size in devices.items())
    return f"0x{word:08x}" if is_device or signed <= -_SMALL // 2 else str(signed)


def natural(value: int, rom: Rom) -> str:
    """For `print` with no format."""
    if abs(value) <= _SMALL or not -(2**31) <= value <= WORD:
        return str(value)
    layout = rom.machine.layout
    is_in_ram = (
        bank_at(layout.banks[1:], value)
        if layout
        else 0 <= value - rom.machine.at.RAM <= MAX_RAM_SIZE
    )
    if is_in_ram or rom.label_at(value & WORD):
        return rom.name_address(value & WORD)
    return f"{value} (0x{value & WORD:08x})"


def number(value: int, letter: str, size: int, rom: Rom, *, padded: bool = False) -> str:
    unsigned = value % (1 << 8 * size)
    match letter:
        case "x" | "z":
            return f"0x{unsigned:0{2 * size if padded or letter == 'z' else 1}x}"
        case "t":
            return f"{unsigned:0{8 * size if padded else 1}b}"
        case "o":
            return f"0{unsigned:o}" if unsigned else "0"
        case "u":
            return str(unsigned)
        case "c":
            return f"{value & 0xFF} '{escaped(bytes([value & 0xFF]), quote=chr(39))}'"
        case "a":
            return rom.name_address(unsigned)
        case "f":
            if size < 4:
                raise OptionError(f"a float has 4 bytes (unit w) or 8 (unit g), not {size}")
            return float_text(unsigned, size)
    return str(sign_extend(value, 8 * size))


def float_register(bits: int, rom: Rom) -> str:
    """With its precision, on a machine that has two."""
    if not rom.hardware.has_doubles:
        return register_text(bits, False)
    return f"{register_text(bits, True)} ({'single' if size_held(bits, True) == 4 else 'double'})"


def cell(value: int, at: int, size: int, rom: Rom) -> str | None:
    """A screen cell or its character, if that is what the bytes at `at` are."""
    if size > 2 or at % 2 or not 0 <= at - rom.machine.at.SCREEN < SCREEN_SIZE:
        return None
    code = str(value & 0xFF) if size == 1 else f"0x{value & 0xFFFF:04x}"
    return f"{code} '{CHARACTERS[value & 0xFF]}'"


def duration(cycles: int) -> str:
    for unit, per_second in (("s", 1), ("ms", 1000)):
        if abs(cycles) * per_second >= CLOCK_HZ:
            return f"{cycles * per_second / CLOCK_HZ:.3f} {unit}"
    return f"{cycles * 1_000_000 / CLOCK_HZ:.1f} us"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
