"""Floats where rounding and flags go wrong: ties, cancellation, and the ends of each range."""

from vm.base.floats import BOX, bits_of, float_of

_FIELDS = {4: (8, 23), 8: (11, 52)}  # the bits of the exponent and of the fraction, by size


def edge_value(rng, size):
    exponent_bits, fraction_bits = _FIELDS[size]
    top, full = 2**exponent_bits - 1, 2**fraction_bits - 1
    bias = top // 2
    usual = [0, 0, top, top - 1, 1, 2, bias - 1, bias + 30, bias + 31, bias + 32]
    as_singles = [bias + n for n in (127, -126, -127, -149, -150) if size == 8]
    exponent = rng.choice(
        [rng.choice(usual + as_singles), rng.randint(0, top), *[bias + rng.randint(-4, 25)] * 2]
    )
    one, other = (1 << rng.randrange(fraction_bits) for _ in range(2))
    noise = rng.getrandbits(fraction_bits)
    fraction = rng.choice(
        [0, 0, full, one, one | other, full - one, full & -one, noise & -one, noise]
    )
    return (rng.getrandbits(1) << exponent_bits | exponent) << fraction_bits | fraction


def edge_operands(rng, size):
    """Three values as registers hold them, often chosen to suit one another."""
    a, b, c = (edge_value(rng, size) for _ in range(3))
    exponent_bits, fraction_bits = _FIELDS[size]
    bias = 2 ** (exponent_bits - 1) - 1
    x, nudge = float_of(a, size), rng.choice([0, 0, 1, -1])
    least, most = 2.0 ** (1 - bias), 2.0**bias * (2 - 2.0**-fraction_bits)
    half_a_step = 2.0 ** -(fraction_bits + 1)
    if x and rng.randrange(2):
        partners = [x, -x, least / x, x / least, most / x, x / most, x * half_a_step]
        b = (bits_of(rng.choice(partners), size) + nudge) % 256**size
    if rng.randrange(2):
        product = x * float_of(b, size)
        scale = rng.choice(
            [-1, -1, half_a_step, 1 / half_a_step, half_a_step**2, -(half_a_step**2)]
        )
        c = (bits_of(product * scale, size) + nudge) % 256**size
    if size == 8:
        return a, b, c
    return tuple(value | (BOX if rng.randrange(40) else BOX << 1 & BOX) for value in (a, b, c))
