"""How floats are stored, and taking one apart.

    single   1 bit of sign, 8 of exponent, 23 of fraction
    double   1 bit of sign, 11 of exponent, 52 of fraction

An exponent of all ones means infinity, or with a fraction NaN: not a number. An exponent of 0 means
a subnormal number, which has no leading 1 before its fraction.

A register has 64 bits, kept as a signed number. A single lies in the low half, with ones above it.
That is its box. Every single is also a double, so all arithmetic starts from doubles.
"""

from vm.core.basics import apart, core
from vm.isa import WORD

SIGN = -(1 << 63)
MAGNITUDE = ~SIGN
INFINITY = 0x7FF << 52
QUIET = 1 << 51  # a NaN without this bit signals: using it is an invalid operation
NAN = INFINITY | QUIET  # the only one that arithmetic gives
ONE = 0x3FF << 52

BOX = ~WORD
SINGLE_SIGN = 1 << 31
SINGLE_INFINITY = 0xFF << 23
SINGLE_NAN = SINGLE_INFINITY | 1 << 22

DIGITS = 60  # in what `digits_of` gives

# The bits of fflags.
INEXACT, UNDERFLOW, OVERFLOW, DIVIDED_BY_ZERO, INVALID = 1, 2, 4, 8, 16


@core
def is_nan(number: int) -> bool:
    return number & MAGNITUDE > INFINITY


@core
def is_signalling(number: int) -> bool:
    return is_nan(number) and not number & QUIET


@core
def is_infinite(number: int) -> bool:
    return number & MAGNITUDE == INFINITY


@core
def is_zero(number: int) -> bool:
    return number & MAGNITUDE == 0


@apart
def bit_length(value: int) -> int:
    length = 0
    step = 32
    while step:
        if value >> length + step:
            length += step
        step >>= 1
    return length + 1 if value else 0


@apart
def digits_of(number: int) -> int:
    """A double that is finite and not 0 is `digits * 2 ** exponent`, with a sign."""
    fraction = number & (1 << 52) - 1
    if number & INFINITY:
        return (1 << 52 | fraction) << DIGITS - 53
    return fraction << DIGITS - bit_length(fraction)


@apart
def exponent_of(number: int) -> int:
    if number & INFINITY:
        return (number >> 52 & 0x7FF) - 1022 - DIGITS
    return bit_length(number & MAGNITUDE) - 1074 - DIGITS


@core
def unboxed(register: int) -> int:
    """The 32 bits of a single. Without its box it counts as NaN."""
    return register & WORD if register & BOX == BOX else SINGLE_NAN


@apart
def widened(register: int) -> int:
    """The double that equals the single in a register."""
    single = unboxed(register)
    sign = SIGN if single & SINGLE_SIGN else 0
    magnitude = single & ~SINGLE_SIGN
    if magnitude >= SINGLE_INFINITY:
        return sign | INFINITY | magnitude << 29
    if magnitude >= 1 << 23:
        return sign | (magnitude << 29) + (1023 - 127 << 52)
    if magnitude == 0:
        return sign
    length = bit_length(magnitude)
    return sign | (magnitude << 53 - length) + (length - 151 + 1023 << 52)


@core
def packed(is_double: int, is_negative: int, magnitude: int) -> int:
    """What goes into a register."""
    if is_double:
        return magnitude | SIGN if is_negative else magnitude
    return BOX | magnitude | (SINGLE_SIGN if is_negative else 0)


@core
def infinity(is_double: int, is_negative: int) -> int:
    return packed(is_double, is_negative, INFINITY if is_double else SINGLE_INFINITY)


@core
def nan(is_double: int) -> int:
    return NAN if is_double else BOX | SINGLE_NAN
