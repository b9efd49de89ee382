import pytest

from host.language.navigation import definition
from tests.host.language.sources import pointed, snake


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("j ‸end\n  end: nop", (2, 3, 3)),
        ("‸end: nop", (1, 1, 3)),
        (".equ N, 1\nwrong a0, ‸N", (1, 6, 1)),
        ("N = 1\n.if 0\nli a0, ‸N\n.endif", (1, 1, 1)),
        (".macro go\n.endm\n‸GO", (1, 8, 2)),
        ("1: nop\n1: j ‸1b\n1: nop", (2, 1, 1)),
        ("1: nop\n1: j ‸1f\n1: nop", (3, 1, 1)),
        ("1: nop\n.macro idle\nj ‸1f\n 1: nop\n.endm\n1: nop", (4, 2, 1)),
        ("1: nop\n2: wrong ‸1b", (1, 1, 1)),
        (".macro m\n1: j ‸1b\n.endm\nm\nm", (2, 1, 1)),
        (".macro m n\n\\n\\()_x: nop\n.endm\nm a\nj ‸a_x", (4, 1, 1)),
        (".macro m n\n\\n\\()_x: nop\n.endm\n‸m a", (1, 8, 1)),
        ("/* 😀 */ é: j ‸é", (1, 9, 1)),
        ("j ‸1f", None),
        ("x: nop # ‸x", None),
        ('x: .string "‸x"', None),
        ("‸nop", None),
        ('.include "‸missing.s"', None),
    ],
)
def test_in_one_file(text, place):
    found = definition(*pointed(text))
    assert (found and found[1:4]) == place


def test_a_label_that_is_local_to_a_rars_macro():
    text = "loop: nop\n.macro spin\nloop: j ‸loop\n.end_macro\nspin"
    assert definition(*pointed(text, "main.asm"))[:2] == ("main.asm", 3)


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("main.s", '.include "sub/‸x.s"', ("sub/x.s", 1)),
        ("main.s", '‸.include "machine.inc"', ("lib/machine.inc", 1)),
        ("main.asm", '.include "sub\\‸x.s"', ("sub/x.s", 1)),
        ("other/main.s", '.include "../sub/‸x.s"', ("sub/x.s", 1)),
        ("main.s", '.include "sub/x.s"\nj ‸there', ("sub/x.s", 2)),
    ],
)
def test_in_another_file(name, text, place):
    assert definition(*pointed(text, name, {"sub/x.s": "\nthere: nop"}))[:2] == place


def test_every_reference_in_snake_leads_to_its_definition():
    reading = snake()
    for symbol in reading.symbols:
        for reference in symbol.references:
            assert definition(reading, *reference[:3]) == symbol.definition
