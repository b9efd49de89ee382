"""The checks of lab 2. They call the routines one at a time, and watch the whole program."""

import contextlib
import math
import struct
from random import Random

import pytest

from tick32 import Machine, MachineFault, assemble

SECONDS = 0.2
ROUTINES = ["gcd", "lcm", "lcm_of", "paths"]

# Halfway up RAM, far from both the program and its stack.
ARRAY = 0x80080000
CALLS = 0x80080100
SPARE_CODE = 0x80080200

# A gcd that takes every liberty that the calling convention allows, and counts its calls.
OTHER_GCD = f"""
1:  rem     t0, a0, a1
    mv      a0, a1
    mv      a1, t0
    bnez    a1, 1b
    li      t0, {CALLS}
    lw      t1, 0(t0)
    addi    t1, t1, 1
    sw      t1, 0(t0)
    .irp register, t0, t1, t2, t3, t4, t5, t6, a1, a2, a3, a4, a5, a6, a7
    li      \\register, -777
    .endr
    ret
"""


def write_code(machine, address, source):
    rom = assemble(f"_start:\n{source}\nend:")
    start, end = rom.symbols["_start"], rom.symbols["end"]
    machine.write_bytes(address, Machine(rom).read_bytes(start, end - start))


def write_jump(machine, address, target):
    """One instruction, so that it fits in the shortest routine."""
    write_code(machine, address, f"j . + {target - address}")


def pairs(seed):
    random = Random(seed)
    factor = random.randrange(2, 20)
    shared = (factor * random.randrange(2, 30), factor * random.randrange(2, 30))
    return [(12, 18), (18, 12), (7, 5), (9, 9), (1, 8), (600, 900), shared]


def arrays(seed):
    random = Random(seed)
    return [
        [4, 6, 10],
        [7],
        [],
        [2, 3, 5, 7],
        [300, 7],
        [2] * 256 + [3],
        random.sample(range(2, 17), 6),
    ]


def write_array(machine, numbers):
    """A prime lies on each side of it, so that a word too many changes the answer."""
    machine.write_bytes(ARRAY - 4, struct.pack(f"<{len(numbers) + 2}i", 19, *numbers, 23))


def expect(machine, routine, arguments, wanted, *, shown=None, hint=""):
    shown = shown or f"{routine}({arguments[0]}, {arguments[1]})"
    try:
        result = machine.call(routine, *arguments, seconds=SECONDS)
    except (TimeoutError, MachineFault) as error:
        if not hint and routine != "gcd":
            hint = "\nhelp: also see that each routine that makes a call saves and restores ra"
        raise AssertionError(f"{shown} should return {wanted}, but:\n{error}{hint}") from None
    assert result == wanted, f"{shown} should return {wanted} in a0, but it returned {result}{hint}"


def expect_lcm_of(machine, numbers, hint=""):
    write_array(machine, numbers)
    words = numbers if len(numbers) < 10 else f"[{numbers[0]}, {numbers[1]}, ..., {numbers[-1]}]"
    shown = f"lcm_of({words}, {len(numbers)})"
    expect(machine, "lcm_of", (ARRAY, len(numbers)), math.lcm(*numbers), shown=shown, hint=hint)


def with_other_gcd(submission):
    machine = submission.boot()
    write_code(machine, SPARE_CODE, OTHER_GCD)
    write_jump(machine, machine.rom.find_symbol("gcd").value, SPARE_CODE)
    return machine


def expect_no_finding(submission, kind, seed, interrupts):
    """An empty routine breaks no rule, so these points wait until there is work to judge."""
    expect_lcm_of(submission.boot(), [4, 6, 10], "\nhelp: these points need a working lcm_of")
    numbers = [4, 2, *Random(seed).sample(range(2, 17), 2)]
    options = {
        "stdin": "".join(f"{number}\n" for number in numbers),
        "settings": {"interrupts": interrupts},
    }
    situation = f"with the numbers {numbers}" + " and `--set interrupts=1`" * interrupts
    found = [f for f in submission.check(seconds=SECONDS, **options) if f.kind == kind]
    assert not found, f"{situation}, vmcheck found:\n{found[0]}"

    machine = submission.boot(**options)
    machine.run(seconds=SECONDS, check=False)
    line = f"lcm_of: {math.lcm(*numbers)}\n"
    assert line in machine.console, (
        f"{situation}, the main program should print {line!r}, "
        f"but it printed {machine.console[:80]!r}"
    )
    assert machine.interrupts["timer"] >= interrupts, (
        f"{situation}, no interrupt came\nhelp: leave the main program as it was given"
    )


@pytest.mark.points(2)
def test_gcd(submission, seed):
    """gcd returns the greatest common divisor"""
    for pair in pairs(seed):
        expect(submission.boot(), "gcd", pair, math.gcd(*pair))


@pytest.mark.points(2)
def test_lcm(submission, seed):
    """lcm calls gcd, and returns the least common multiple"""
    for pair in pairs(seed):
        expect(submission.boot(), "lcm", pair, math.lcm(*pair))
    machine = with_other_gcd(submission)
    with contextlib.suppress(TimeoutError, MachineFault):  # a matter for the convention's check
        machine.call("lcm", 12, 18, seconds=SECONDS)
    assert machine.read_word(CALLS), "lcm(12, 18) should call gcd, but it never did"


@pytest.mark.points(2)
def test_lcm_of(submission, seed):
    """lcm_of returns the least common multiple of an array"""
    for numbers in arrays(seed):
        expect_lcm_of(submission.boot(), numbers)


@pytest.mark.points(1)
def test_convention(submission, seed):
    """The routines keep the calling convention"""
    expect_no_finding(submission, "calling-convention", seed, interrupts=0)
    hint = (
        "\nhelp: this was with another gcd, which changes every t and a register, as any routine "
        "may. Keep what you need after a call in an s register or on the stack"
    )
    expect(with_other_gcd(submission), "lcm", (12, 18), 36, hint=hint)
    expect_lcm_of(with_other_gcd(submission), [4, 6, 10], hint)
    for routine, *arguments in [
        ("gcd", 12, 18),
        ("lcm", 12, 18),
        ("lcm_of", [4, 6, 10], 3),
        ("lcm_of", [], 0),
        ("paths", 2, 3),
        ("paths", 0, 3),
    ]:
        with contextlib.suppress(TimeoutError, MachineFault):  # its own check reports that
            submission.boot().call(routine, *arguments, seconds=SECONDS, convention=ROUTINES)


@pytest.mark.points(1)
def test_stack(submission, seed):
    """The routines keep nothing below sp"""
    expect_no_finding(submission, "bad-stack", seed, interrupts=1)


@pytest.mark.points(2)
def test_paths(submission, seed):
    """paths calls itself, and counts the ways across a grid"""
    random = Random(seed)
    grids = [(0, 0), (0, 3), (3, 0), (1, 1), (2, 2), (random.randint(3, 6), random.randint(3, 6))]
    for down, right in [*grids, (6, 6), (1, 257), (257, 1)]:  # past what a byte holds
        expect(submission.boot(), "paths", (down, right), math.comb(down + right, down))
    submission.boot().call("paths", 3, 3, seconds=SECONDS, recursion=True)
