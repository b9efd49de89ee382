"""Numbers, times and sizes as people type them, on a command line or in a key script."""

import re

from vm.base.errors import OptionError
from vm.base.text import printable
from vm.base.units import CLOCK_HZ, KIB, MIB
from vm.events import LAST_CYCLE
from vm.memory_map import MAX_RAM_SIZE

CYCLES_PER_UNIT = {
    unit: cycles
    for cycles, units in (
        (CLOCK_HZ, "s sec secs second seconds"),
        (CLOCK_HZ // 1000, "ms msec"),
        (CLOCK_HZ // 1_000_000, "us usec µs μs"),
        (1, "cycles cycle"),
    )
    for unit in units.split()
}
_BYTES_PER_UNIT = {
    unit: size
    for size, units in ((1, ("", "b")), (KIB, ("k", "kb", "kib")), (MIB, ("m", "mb", "mib")))
    for unit in units
}

_INTEGER = re.compile(r"[-+]?(?:(0x[0-9a-f_]{1,40}|0b[01_]{1,80})|[0-9][0-9_]{0,40})")
_MEASURE = re.compile(r"(?=\.?[0-9])([0-9]{0,30})(?:\.([0-9]{0,30}))?\s*([^\W\d]*)")


def quoted(text: str) -> str:
    """What somebody typed, made short and safe enough to show in a message."""
    shown = printable(text[:40])
    unseen = next(
        (f" (with an invisible U+{ord(c):04X})" for c in shown if not c.isprintable()), ""
    )
    return f"`{shown}{'...' if len(text) > 40 else ''}`{unseen}"


def parse_word(text: str) -> int:
    """A decimal, `0x` or `0b` integer that fits in 32 bits, signed or not."""
    match = _INTEGER.fullmatch(text.strip().lower())
    try:
        value = int(match[0], 0 if match[1] else 10) if match else None
    except ValueError:  # a stray underscore
        value = None
    if value is None:
        raise OptionError(f"{quoted(text)} is not a whole number such as 42, -1 or 0x2a")
    if not -(2**31) <= value < 2**32:
        raise OptionError(f"{quoted(text)} does not fit in 32 bits ({-(2**31)} to {2**32 - 1})")
    return value


def parse_seed(text: str) -> int:
    seed = parse_word(text)
    if seed < 0:
        raise OptionError(f"a seed is 0 to {2**32 - 1}, not {seed}")
    return seed


def parse_setting(text: str) -> tuple[str, int]:
    """`NAME=VALUE`."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and value and len(name.split()) == 1):
        raise OptionError(f"{quoted(text)} is not NAME=VALUE, such as start_level=2")
    return name, parse_word(value)


def parse_time(text: str) -> int:
    """Machine time such as `1.5s`, in cycles. A part of a cycle counts as a whole one."""
    match = _MEASURE.fullmatch(text.strip().lower().replace("_", ""))
    if match and not match[3]:
        raise OptionError(f"the time {quoted(text)} needs a unit: s, ms, us or cycles")
    if not match or match[3] not in CYCLES_PER_UNIT:
        advice = "; use a decimal point and no commas" if "," in text else ""
        raise OptionError(
            f"{quoted(text)} is not a time such as 1.5s, 20ms, 100us or 5000cycles{advice}"
        )
    cycles = _scaled(match, CYCLES_PER_UNIT[match[3]])
    if cycles > LAST_CYCLE:
        raise OptionError(f"{quoted(text)} is past the clock's last cycle, {LAST_CYCLE}")
    return cycles


def parse_ram_size(text: str) -> int:
    """A size such as `4M`, in bytes."""
    match = _MEASURE.fullmatch(text.strip().lower().replace("_", ""))
    size = _scaled(match, _BYTES_PER_UNIT.get(match[3], 0)) if match else 0
    if not KIB <= size <= MAX_RAM_SIZE:  # a bare 4 is a forgotten unit, not four bytes
        raise OptionError(
            f"{quoted(text)} is not a RAM size such as 4M or 2048K, up to {MAX_RAM_SIZE // MIB}M"
        )
    return size


def format_time(cycles: int) -> str:
    """The shortest exact TIME, which `parse_time` reads back."""
    for unit in ("s", "ms", "us"):
        if cycles % CYCLES_PER_UNIT[unit] == 0:
            return f"{cycles // CYCLES_PER_UNIT[unit]}{unit}"
    return f"{cycles}cycles"


def time_in_words(cycles: int) -> str:
    if cycles >= CYCLES_PER_UNIT["s"] // 100:
        return f"{cycles / CYCLES_PER_UNIT['s']:.4g} s"
    return "1 cycle" if cycles == 1 else f"{cycles} cycles"


def _scaled(measure: re.Match[str], unit: int) -> int:
    # In integers, because 0.07 * 10_000_000 is not 700_000 in floating point.
    fraction = measure[2] or ""
    divisor: int = 10 ** len(fraction)
    return -(-int(measure[1] + fraction) * unit // divisor)
