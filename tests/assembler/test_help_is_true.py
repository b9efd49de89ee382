"""Every rewrite that a message suggests is put in place of its line, and must assemble."""

import itertools
import random
import re

import pytest

from assembler.encode.directives import DIRECTIVES
from assembler.encode.instructions import MNEMONICS
from tests.assembler.test_mistakes import EXPECTATION, MISTAKES, diagnose

ABOVE = ".equ SMALL, 5\n.equ LARGE, 0x2004000\n.data\nabove: .word 0\n.text\nmain: nop\n1: nop\n"
BELOW = "\nbelow: nop\n.equ LATE, 7\n.equ LATE_LARGE, 0x12345\n"
REGISTERS = ["a0", "t0", "zero", "$t1"]
VALUES = ["0", "5", "-5", "40", "5000", "-2048", "0xFFFF0000", "'a'", "SMALL", "LARGE", "LARGE+4"]
VALUES += ["LATE", "LATE_LARGE", "above", "above+4", "below", "1b", "mie", "0x100000000"]
MEMORY = ["4(sp)", "(a1)", "5000(t0)", "LARGE(a1)", "LATE_LARGE(a1)", "above(a1)", "4(above)"]
MEMORY += ["a1(sp)", "[sp, 4]", "[above]", "[LARGE]", "sp+5000", "(LARGE)", "0(LARGE)"]
NAMES = "lw lbu sw sb add addi sub and xori sltiu slli srl mul rem li la mv lui auipc neg beq bgtu"
NAMES += " beqz j jal jr jalr call tail ret ecall csrw csrwi csrr csrs csrrs csrrwi"
NAMES += " mov subi muli beqi push pop inc clr"
PLACEHOLDER = re.compile(
    r"\b(f?rd|f?rs\d?|imm|shamt|label|offset|variable|temp|csr|value|name|NAME)\b"
)
STEPS = re.compile(r"`[^`]+`(?:, then `[^`]+`)*")


def rewrites(help):
    """Each series of whole statements in the advice, apart from patterns and examples."""
    for series in STEPS.finditer(help):
        steps = re.findall(r"`([^`]+)`", series[0])
        name, _, operands = steps[0].partition(" ")
        is_example = help[: series.start()].endswith("as in ")
        is_statement = operands and (name in MNEMONICS or name in DIRECTIVES)
        if is_statement and not is_example and not PLACEHOLDER.search(series[0]):
            yield steps


def wrong_lines(count, seed):
    operands = [REGISTERS * 8, VALUES, MEMORY]
    short = [[], *([operand] for operand in dict.fromkeys(itertools.chain(*operands)))]
    rng = random.Random(seed)
    for _ in range(count):
        chosen = [
            rng.choice(rng.choices(operands, [4, 3, 1])[0]) for _ in range(rng.choice([2, 3]))
        ]
        chosen = rng.choice(short) if rng.random() < 0.1 else chosen
        yield f"{rng.choice(NAMES.split())} {', '.join(chosen)}"


@pytest.mark.parametrize("name", ["MTIMECMP", "KEY_STATUS", "SCREEN + 2"])
@pytest.mark.parametrize("mnemonic", ["sw", "sb", "lw"])
def test_a_constant_from_the_library_is_not_taken_for_a_label(mnemonic, name):
    (found,) = diagnose(f'.include "machine.inc"\n{mnemonic} a0, {name}')
    steps = list(rewrites(found.help))[-1]
    base = "a0" if mnemonic == "lw" else "t0"
    assert [step.replace(" ", "") for step in steps] == [
        f"li{base},{name.replace(' ', '')}",
        f"{mnemonic}a0,0({base})",
    ]


def test_the_rewrites_for_typical_mistakes_assemble():
    """A rewrite takes the place of the line, or is a line that was missing above it."""
    tried = 0
    for path in MISTAKES:
        source = EXPECTATION.sub("", path.read_text(encoding="utf-8"))
        (found,) = diagnose(source)
        rows, index = source.split("\n"), found.location.line - 1
        label = re.match(r"(\w+:)?", rows[index])[0]
        for steps in rewrites(found.help):
            tried += 1
            places = [
                [*rows[:index], label, *steps, *rows[index + 1 :]],
                [*rows[:index], *steps, *rows[index:]],
            ]
            assert any(not diagnose("\n".join(place)) for place in places), (path.name, steps)
    assert tried > 50


@pytest.mark.parametrize("dialect", ["gnu", "rars"])
@pytest.mark.parametrize(
    ("line", "last"),
    [
        ("lw a0, [sp, #4]", "lw a0, 4(sp)"),
        ("addi a0, a1, #4", "addi a0, a1, 4"),
        ("push {ra}", "sw ra, 0(sp)"),
    ],
)
def test_a_rewrite_keeps_every_operand(line, last, dialect):
    (found,) = diagnose(line, dialect)
    assert [steps[-1] for steps in rewrites(found.help)] == [last]
