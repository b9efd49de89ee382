"""From an exact result to the nearest float, or the next one up or down."""

from vm.core.basics import apart, core
from vm.core.floats.numbers import (
    INEXACT,
    INFINITY,
    OVERFLOW,
    SINGLE_INFINITY,
    UNDERFLOW,
    bit_length,
    packed,
)
from vm.core.state import State

TO_EVEN, TO_ZERO, DOWN, UP, AWAY = range(5)  # the first and last differ only in a tie
DYNAMIC = 7  # in an instruction: use the mode in frm


@core
def loses_digits(digits: int, count: int) -> bool:
    return count > 62 or (count > 0 and digits & (1 << count) - 1 != 0)


@apart
def shortened(digits: int, count: int, is_negative: int, mode: int) -> int:
    """`digits`, of up to 62 bits and not 0, without the last `count`."""
    if count <= 0:
        return digits << -count
    if count > 62:  # all that matters is that the rest is less than half
        digits = 1
        count = 2
    kept = digits >> count
    rest = digits & (1 << count) - 1
    half = 1 << count - 1
    if mode == TO_EVEN:
        return kept + (rest > half or (rest == half and kept & 1))
    if mode == AWAY:
        return kept + (rest >= half)
    return kept + (rest != 0 and _goes_outwards(is_negative, mode))


@core
def _goes_outwards(is_negative: int, mode: int) -> bool:
    return mode != TO_ZERO and mode != (UP if is_negative else DOWN)


@apart
def rounded(
    state: State, is_double: int, mode: int, is_negative: int, digits: int, exponent: int
) -> int:
    """`digits * 2 ** exponent` for a register, with the flags that this raises.

    If the exact result had more digits, the last one here is 1. It is too far down to be kept.
    """
    precision = 53 if is_double else 24
    least_exponent = -1074 if is_double else -149
    infinite = INFINITY if is_double else SINGLE_INFINITY
    excess = bit_length(digits) - precision
    dropped = max(excess, least_exponent - exponent)  # a subnormal number keeps fewer
    if loses_digits(digits, dropped):
        state.fflags |= INEXACT
        carries = shortened(digits, excess, is_negative, mode) >> precision
        if dropped > excess + carries:
            state.fflags |= UNDERFLOW

    # The leading 1 of the digits adds to the exponent's field, and so does a carry out of them.
    field = exponent + dropped - least_exponent
    magnitude = infinite
    if field + 1 < infinite >> precision - 1:
        magnitude = (field << precision - 1) + shortened(digits, dropped, is_negative, mode)
    if magnitude == infinite:
        state.fflags |= OVERFLOW | INEXACT
        magnitude -= not _goes_outwards(is_negative, mode)
    return packed(is_double, is_negative, magnitude)
