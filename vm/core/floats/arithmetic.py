"""The operations that round. Each takes doubles, raises flags, and gives a register's bits."""

from vm.core.basics import apart, core
from vm.core.floats.numbers import (
    DIGITS,
    DIVIDED_BY_ZERO,
    INEXACT,
    INVALID,
    bit_length,
    digits_of,
    exponent_of,
    infinity,
    is_infinite,
    is_nan,
    is_signalling,
    is_zero,
    nan,
    packed,
)
from vm.core.floats.rounding import DOWN, loses_digits, rounded, shortened
from vm.core.state import State
from vm.isa import WORD

# An exact product has twice DIGITS, so it is kept as two numbers, `high` and `low`.
_LOW = (1 << DIGITS) - 1
_HALF = DIGITS // 2
_LOW_HALF = (1 << _HALF) - 1


@apart
def no_number(state: State, is_double: int, is_invalid: int) -> int:
    if is_invalid:
        state.fflags |= INVALID
    return nan(is_double)


@apart
def converted(state: State, is_double: int, mode: int, a: int) -> int:
    if is_nan(a):
        return no_number(state, is_double, is_signalling(a))
    if is_infinite(a):
        return infinity(is_double, a < 0)
    if is_zero(a):
        return packed(is_double, a < 0, 0)
    return rounded(state, is_double, mode, a < 0, digits_of(a), exponent_of(a))


@apart
def fused(state: State, is_double: int, mode: int, a: int, b: int, c: int) -> int:
    """`a * b + c`, rounded once. Adding and multiplying are cases of it."""
    is_negative = a ^ b < 0
    differ = is_negative != (c < 0)
    has_zero = is_zero(a) or is_zero(b)
    has_infinity = is_infinite(a) or is_infinite(b)
    if (has_zero and has_infinity) or is_signalling(a) or is_signalling(b) or is_signalling(c):
        return no_number(state, is_double, True)
    if is_nan(a) or is_nan(b) or is_nan(c):
        return nan(is_double)
    if has_infinity and is_infinite(c) and differ:
        return no_number(state, is_double, True)
    if has_infinity:
        return infinity(is_double, is_negative)
    if has_zero and is_zero(c) and differ:
        return packed(is_double, mode == DOWN, 0)
    if has_zero or is_infinite(c):
        return converted(state, is_double, mode, c)
    return _fused_finite(state, is_double, mode, a, b, c)


@core
def _fused_finite(state: State, is_double: int, mode: int, a: int, b: int, c: int) -> int:
    x = digits_of(a)
    y = digits_of(b)
    middle = (x >> _HALF) * (y & _LOW_HALF) + (x & _LOW_HALF) * (y >> _HALF)
    low = (x & _LOW_HALF) * (y & _LOW_HALF) + ((middle & _LOW_HALF) << _HALF)
    high = (x >> _HALF) * (y >> _HALF) + (middle >> _HALF) + (low >> DIGITS)
    low &= _LOW
    exponent = exponent_of(a) + exponent_of(b)
    is_negative = a ^ b < 0

    if not is_zero(c):
        # The smaller of the two moves right until their exponents agree.
        addend = digits_of(c)
        gap = exponent_of(c) - DIGITS - exponent
        shift = max(gap, 0)
        exponent += shift
        sign = 1 if is_negative == (c < 0) else -1
        low = _low_after(high, low, shift) + sign * _low_after(addend, 0, shift - gap)
        high = (high >> min(shift, DIGITS)) + sign * (addend >> min(shift - gap, DIGITS))
        if high + (low >> DIGITS) < 0:
            is_negative = not is_negative
            high = -high
            low = -low
        high += low >> DIGITS
        low &= _LOW
        if high == 0 and low == 0:
            return packed(is_double, mode == DOWN, 0)

    excess = max(bit_length(high) - 2, 0)
    digits = high << DIGITS - excess | low >> excess | loses_digits(low, excess)
    return rounded(state, is_double, mode, is_negative, digits, exponent + excess)


@apart
def _low_after(high: int, low: int, shift: int) -> int:
    """The low part after a shift to the right. Its last bit is set if anything fell off."""
    if shift >= DIGITS:
        shift = min(shift - DIGITS, DIGITS)
        return high >> shift | (low != 0 or loses_digits(high, shift))
    moved_down = (high & (1 << shift) - 1) << DIGITS - shift
    return moved_down | low >> shift | loses_digits(low, shift)


@apart
def quotient(state: State, is_double: int, mode: int, a: int, b: int) -> int:
    is_negative = a ^ b < 0
    if is_nan(a) or is_nan(b):
        return no_number(state, is_double, is_signalling(a) or is_signalling(b))
    if (is_zero(a) and is_zero(b)) or (is_infinite(a) and is_infinite(b)):
        return no_number(state, is_double, True)
    if is_zero(a) or is_infinite(b):
        return packed(is_double, is_negative, 0)
    if is_infinite(a) or is_zero(b):
        state.fflags |= 0 if is_infinite(a) else DIVIDED_BY_ZERO
        return infinity(is_double, is_negative)

    # Long division, eight bits at a time.
    rest = digits_of(a) >> DIGITS - 53
    divisor = digits_of(b) >> DIGITS - 53
    digits = 0
    for _ in range(7):
        digits = (digits << 8) + (rest << 8) // divisor
        rest = (rest << 8) % divisor
    exponent = exponent_of(a) - exponent_of(b) - 57
    return rounded(state, is_double, mode, is_negative, digits << 1 | (rest != 0), exponent)


@apart
def square_root(state: State, is_double: int, mode: int, a: int) -> int:
    if a < 0 and not is_zero(a) and not is_nan(a):
        return no_number(state, is_double, True)
    if is_zero(a) or is_infinite(a) or is_nan(a):
        return converted(state, is_double, mode, a)

    # As on paper: each two bits of the number give one of the root.
    exponent = exponent_of(a)
    unused = digits_of(a) >> (exponent & 1)
    root = 0
    rest = 0
    for _ in range(57):
        rest = rest << 2 | unused >> DIGITS - 2
        unused = unused << 2 & _LOW
        root <<= 1
        if rest > 2 * root:
            rest -= 2 * root + 1
            root += 1
    exponent = (exponent + 1 >> 1) + _HALF - 58
    return rounded(state, is_double, mode, False, root << 1 | (rest != 0), exponent)


@core
def from_integer(state: State, is_double: int, mode: int, value: int) -> int:
    if value == 0:
        return packed(is_double, False, 0)
    return rounded(state, is_double, mode, value < 0, max(value, -value), 0)


@apart
def to_integer(state: State, mode: int, a: int, is_signed: int) -> int:
    """What does not fit gives the nearest that does, and NaN the largest."""
    least = -(1 << 31) if is_signed else 0
    most = least + WORD
    if is_zero(a):
        return 0
    places = -exponent_of(a)  # after the point
    if places > 0:
        magnitude = shortened(digits_of(a), places, a < 0, mode)
        value = -magnitude if a < 0 else magnitude
        if least <= value <= most:
            state.fflags |= INEXACT if loses_digits(digits_of(a), places) else 0
            return value
    state.fflags |= INVALID
    return least if a < 0 and not is_nan(a) else most
