"""caption.inc: tables of texts."""

from tick32 import Machine, assemble

PROGRAM = """
.include "caption.inc"
.section .rodata
.balign 4
table:
    caption 0, 0, COLOR_WHITE * CELL_INK, "ONE, TWO"
    caption 2, 3, COLOR_YELLOW * CELL_INK + COLOR_BLUE * CELL_PAPER, "←→"
empty:
    caption_end
.text
main:
    ret
"""


def test_captions_stand_in_their_places_and_colours():
    m = Machine(assemble(PROGRAM))
    m.call("caption_draw", "table")
    assert m.screen.text.split("\n")[:3] == ["ONE, TWO", "", "   ←→"]
    assert (m.screen.attrs[0, 7], m.screen.attrs[2, 4]) == (0x0F, 0x1E)


def test_an_empty_table_draws_nothing():
    m = Machine(assemble(PROGRAM))
    blank = m.screen
    m.call("caption_draw", "empty")
    assert m.screen == blank
