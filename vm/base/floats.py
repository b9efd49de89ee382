"""Floating-point bits as numbers and as text. A `size` is 4 for a single, or 8 for a double."""

import math
import struct

BOX = 0xFFFFFFFF << 32  # the upper half of a 64-bit register that holds a single
SAVE_IT_WHOLE = "the register held a double, and `fsw` saves only half of that: use `fsd` and `fld`"

_CODES = {4: "<f", 8: "<d"}


def float_of(bits: int, size: int) -> float:
    value: float = struct.unpack(_CODES[size], (bits % 256**size).to_bytes(size, "little"))[0]
    return value


def bits_of(value: float, size: int) -> int:
    """Rounded to the nearest. Every NaN becomes the one that RISC-V makes."""
    try:
        data = struct.pack(_CODES[size], math.nan if math.isnan(value) else value)
    except OverflowError:
        return bits_of(value * math.inf, size)
    return int.from_bytes(data, "little")


def float_text(bits: int, size: int) -> str:
    """The shortest that reads back as the same number: `0.1`, `-0.0`, `1e+20`, `inf` or `nan`."""
    value = float_of(bits, size)
    if size == 4:
        import numpy as np  # here, since the assembler does without

        value = float(np.format_float_scientific(np.float32(value)))
    return repr(value)


def size_held(bits: int, has_doubles: bool) -> int:
    """Whether a float register holds a single or a double."""
    return 8 if has_doubles and bits & BOX != BOX else 4


def register_text(bits: int, has_doubles: bool) -> str:
    """The number in a float register. `bits` may be signed, as in a note."""
    return float_text(bits, size_held(bits, has_doubles))


def is_cut_to_single(before: int, after: int) -> bool:
    """Whether `fsw` and then `flw` would make this change."""
    return after % 2**64 == before % 2**64 | BOX
