"""An editor asks about half-typed text, and about places that are no longer there."""

import random

import pytest

from host.language.completion import completions
from host.language.hover import hover
from host.language.includes import program_of
from host.language.lines import cost_by_line, made_by_line
from host.language.navigation import definition
from host.language.reading import Reading
from tests.host.language.sources import read
from tests.tools import slow_after
from vm.machine import Machine

SHARED = """main: la a0, msg # why
1: lw t0, -4(sp); beqz t0, 1b
csrr t1, mcause /* a
b */ li a7, 'x'
lui a0, %hi(msg)
ecall
.include "part.s"
.data
msg: .string "é😀"
.byte 1
"""
PROGRAMS = {
    "main.s": ".equ N, 5\n.macro m r, n=N\n\\r\\()_x: addi \\r, \\r, \\n\n.endm\nm a0\n" + SHARED,
    "main.asm": ".eqv N 5\n.macro m(%r)\nx: addi %r %r N\nb x\n.end_macro\nm(a0)\n" + SHARED,
}
PIECES = [*"\"'\\#;:,()%-=.0 \t\n\r\f\0²é😀\u2028\ufeffİ", "/*", "*/", "1f", "0b", "9" * 30]
PIECES += [".include ", ".macro ", ".rept 3\n", ".endr\n", ".if 0\n", ".bss\n", "sw ", "N"]


def mangled(text, chance):
    for _ in range(chance.randrange(4)):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(PIECES) + text[at + chance.choice((0, 0, 1, 9)) :]
    return text


def ask_everywhere(reading, file, chance):
    machine = Machine(reading.rom) if reading.rom else None
    state = machine and bytes(machine.board.memory.state_bytes)
    assert cost_by_line(reading, file).keys() <= made_by_line(reading, file).keys()
    rows = reading.texts.get(file, "").split("\n")
    for line, row in [*enumerate(rows, 1), (0, ""), (-1, ""), (len(rows) + 1, "*/"), (10**9, "")]:
        for column in [*range(-1, len(row) + 3), 10**9]:
            if found := hover(reading, file, line, column, machine):
                assert found.column >= 1 and found.column <= column < found.column + found.width
                assert found.column + found.width <= len(row) + 1
                assert found.title and found.paragraphs
            if place := definition(reading, file, line, column):
                assert place.line >= 1 and place.column >= 1
            completions(reading, file, row[:column])
        completions(reading, file, mangled(row, chance))
    assert state == (machine and bytes(machine.board.memory.state_bytes))


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("seed", slow_after(10, range(40)))
def test_nothing_raises(name, seed):
    chance = random.Random(seed)
    text = mangled(PROGRAMS[name], chance)
    reading = read(text, name, {"part.s": "nop"})
    for file in (name, "part.s", "unknown.s", ""):
        ask_everywhere(reading, file, chance)
    program_of("part.s", {name: text, "part.s": "nop"})


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_samples_are_right_before_they_are_mangled(name):
    assert read(PROGRAMS[name], name, {"part.s": "nop"}).rom


@pytest.mark.parametrize("held", [{}, {"main.s": b""}, {"main.s": b"\x7fELF"}, {"main.s": b"\xff"}])
def test_an_empty_missing_or_unreadable_file(held):
    ask_everywhere(Reading(["main.s"], held), "main.s", random.Random(0))
