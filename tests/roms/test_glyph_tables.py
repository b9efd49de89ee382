"""screen_glyphs, of screen.inc."""

from tick32 import Machine, assemble

PROGRAM = """
.include "screen.inc"
.section .rodata
table:
    .byte 'A', 0, 1, 2, 3, 4, 5, 6, 7
    .byte 255, 8, 7, 6, 5, 4, 3, 2, 1
    .byte 0
    .byte 'B', 9, 9, 9, 9, 9, 9, 9, 9
.text
main:
    ret
"""


def test_a_table_redefines_its_glyphs_and_no_others():
    rom = assemble(PROGRAM)
    m = Machine(rom)
    font = bytearray(m.read_bytes(rom.symbols["FONT"], 256 * 8))
    font[8 * ord("A") : 8 * ord("B")] = range(8)
    font[8 * 255 :] = range(8, 0, -1)
    m.call("screen_glyphs", "table")
    assert m.read_bytes(rom.symbols["FONT"], 256 * 8) == font
