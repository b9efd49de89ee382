"""`.float` and `.double` round once, to the nearest."""

import random
import struct
from decimal import Decimal, localcontext

import pytest

from tests.assembler.gnu import build, contents
from tests.assembler.test_mistakes import diagnose


def stored(directive, *numbers):
    data = contents(build(f"nop\n.data\n{directive} {', '.join(numbers)}").rom, ".data")
    return [bits for (bits,) in struct.iter_unpack("<I" if directive == ".float" else "<Q", data)]


def test_doubles_are_pythons():
    rng = random.Random(1)
    texts = [
        f"{rng.getrandbits(rng.choice([8, 70]))}.{n}e{rng.randint(-340, 280)}" for n in range(500)
    ]
    values = [float(text) for text in texts]
    expected = list(struct.unpack("<500Q", struct.pack("<500d", *values)))
    assert stored(".double", *texts) == stored(".double", *map(float.hex, values)) == expected


@pytest.mark.parametrize(
    ("directive", "code", "bits"), [(".float", "<f", 32), (".double", "<d", 64)]
)
def test_ties_go_to_even_and_a_hair_decides(directive, code, bits):
    """By way of a double, a single would lose the hair."""
    rng = random.Random(2)
    fraction = 23 if bits == 32 else 52
    edges = [1, 2, 2**fraction - 1, 2**fraction, 2 ** (fraction + 1) - 1]
    for below in [*edges, *(rng.getrandbits(bits - 2) for _ in range(40))]:
        pair = (struct.unpack(code, n.to_bytes(bits // 8, "little"))[0] for n in (below, below + 1))
        with localcontext(prec=1000):
            tie = sum(map(Decimal, pair)) / 2
            texts = map(str, (tie.next_minus(), tie, tie.next_plus()))
        assert stored(directive, *texts) == [below, below + below % 2, below + 1]


def test_absurd_literals():
    zeros, nines = "0" * 100_000, "9" * 100_000
    numbers = f"1{zeros}e-100000", f"0.{nines}", f"0.{zeros}1e100001", f"0x1{zeros}p-400000"
    assert stored(".float", *numbers, f"1e{zeros}") == [0x3F800000] * 5
    assert stored(".float", f"1e-{nines}", f"0e{nines}") == [0, 0]
    assert "does not fit" in diagnose(f".double 1e{nines}")[0].message


@pytest.mark.parametrize(
    ("number", "words"),
    [
        ("3.4028236e38", "does not fit in `.float`"),
        ("1e-46", "so it is 0"),
        ("1.5f", "write `1.5`"),
        ("0x3fc00000", "use `.word`"),
        ("1.0/3", "no names or sums"),
        ("1 5", "not a floating-point number"),
        ("1e", "not a floating-point number"),
        ("--1", "not a floating-point number"),
        ("-", "expected a number"),
        ("٣.5", "not a floating-point number"),
        ("−1.5", "minus sign"),
        ("1,", "missing"),
    ],
)
def test_mistakes(number, words):
    (found,) = diagnose(f"nop\n.float {number}")
    assert words in str(found)


def test_data_that_begins_with_a_double_needs_no_align():
    assert build("nop\nnop\n.data\nx: .double 1").rom.symbols["x"] % 8 == 0
    (found,) = diagnose("nop\n.data\n.word 1\n.double 1")
    assert "`.align 3`" in found.help
