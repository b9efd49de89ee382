"""Whatever is typed, the answer is a ROM or an AssemblyError."""

import random

import pytest

from tests.tools import slow_after
from tick32 import AssemblyError, assemble

_HEADS = ".eqv .macro .end_macro .data .text .word .byte .dword .string .align .space .extern"
_HEADS += " .include .globl .section .equ .bss m m x: 1: A lw sw csrw csrrw b li setting_word"
_WORDS = 'm x A t0 sp %a %hi $a % ( ) , : - + = . 0 1 5 300 -1 0xFFFF0000 99999999999 1.5 1b "a"'
_WORDS += """ "\\u12" "\\ud800" "\\ ' 'a' \\ ; “ ² mtvec "setting.inc" 4(sp) .end_macro"""
_OPENINGS = ("", ".data\n", ".macro m(%a)\n{}\n.end_macro\nm(t0)\n", ".eqv A {}\n")


def _line(chance):
    words = chance.choices(_WORDS.split(), k=chance.randrange(5))
    head = chance.choice((_HEADS if chance.random() < 0.9 else _WORDS).split())
    return head + " " + "".join(word + chance.choice(("", " ", " ", ",")) for word in words)


@pytest.mark.parametrize("seed", slow_after(1, range(4)))
def test_no_traceback(seed):
    chance = random.Random(seed)
    passed = 0
    for _ in range(500):
        text = chance.choice(_OPENINGS).format(_line(chance))
        text += "\n".join(_line(chance) for _ in range(chance.randrange(1, 4)))
        try:
            assemble(text, dialect="rars")
            passed += 1
        except AssemblyError as error:
            assert "error: " in str(error), text
    assert passed
