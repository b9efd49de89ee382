"""Damaged programs, and statements of random parts, give a ROM or a report and nothing else."""

import random
import re

import pytest

from assembler.encode.directives import DIRECTIVES
from assembler.encode.instructions import MNEMONICS
from assembler.syntax.blocks import CONDITIONS, REPEATS
from tests.assembler.gnu import build
from tests.assembler.random_programs import random_program
from tests.tools import slow_after
from tick32 import AssemblyError

NAMES = [*DIRECTIVES, *CONDITIONS, *REPEATS, ".else", ".elseif", ".endif", ".endr", ".endm"]
NAMES += [".macro", ".exitm", ".purgem", ".include", "m", "x =", ". =", "y ="]
_VALUES = r"""
0 1 2 3 -1 4096 0x80000000 0x7fffffffffffffff -0x8000000000000000 x y main _start . 1f 1b
a0 sp 0(sp) x(a0) %hi(x) %lo(y)(a0) %pcrel_hi(x) %pcrel_lo(1b) %pcrel_lo(1b+4) x-y .-x .+8 x*2
"" "a" "ax" "\0" 'a' @nobits .text .bss .debug_x mstatus m \x \@ x=1 x:vararg
fa0 1.5 rtz (a0) r OP cb
"""
VALUES = _VALUES.split()
DEBRIS = [*"\"'\\()%,:;=@$.-<é²٣“\0\ud800\n", "/*", "\\()", "0x", "09", ""]


def statement(rng):
    name = rng.choice(NAMES if rng.random() < 0.7 else list(MNEMONICS))
    label = rng.choice(["x:", "y:", "1:", "main:", "_start:", *[""] * 12])
    operands = [
        rng.choice(VALUES) + (rng.choice(DEBRIS) if rng.random() < 0.08 else "")
        for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 2, 3]))
    ]
    return f"{label} {name} {', '.join(operands)}"


def invented(rng):
    text = "\n".join(statement(rng) for _ in range(rng.randint(1, 4)))
    frames = ["{}", "{}", ".macro m x\n{}\n.endm\nm 1", ".rept 2\n{}\n.endr", ".bss\n{}"]
    frames += ["1: beqz a0, 1f\n{}\n1: .word x, y\nx = 4\ny: nop", "{}\n.endif", "{}\n.endr"]
    return rng.choice(frames).replace("{}", text)


def damaged(rng, text):
    pieces = re.findall(r"[\w.]+|\W", text)
    for _ in range(rng.randint(1, 4)):
        pieces[rng.randrange(len(pieces))] = rng.choice(rng.choice([NAMES, VALUES, DEBRIS, pieces]))
    return "".join(pieces)


def check(texts):
    try:
        assembly = build(*texts)
    except AssemblyError as error:
        assert "error: " in str(error), texts
    else:
        assert assembly.rom.identity
        assert all(line.size > 0 for line in assembly.rom.read_lines()), texts


@pytest.mark.parametrize("seed", slow_after(1, range(4)))
def test_invented_statements(seed):
    rng = random.Random(seed)
    for _ in range(400):
        check([invented(rng) for _ in range(rng.choice([1, 1, 2]))])


@pytest.mark.parametrize("seed", slow_after(1, range(4)))
def test_damaged_programs(seed):
    rng = random.Random(seed)
    for _ in range(30):
        check([damaged(rng, text) for text in random_program(rng.random(), statements=12)])


def test_a_guess_at_a_repair_that_is_no_instruction_is_dropped():
    with pytest.raises(AssemblyError) as caught:
        build("csrr mie, 1")
    assert "`csr mie" not in str(caught.value)
