import unicodedata
from pathlib import Path

import numpy as np
import pytest

import vm.font
from vm.base.cp437 import CHARACTERS, CODES
from vm.font import FontError, default_font, read_font

DRAWING = Path(vm.font.__file__).with_name("font.txt").read_text(encoding="utf-8")
FIRST_ROW = next(n for n, line in enumerate(DRAWING.split("\n"), 1) if line.startswith("."))


def glyph(character):
    pixels = np.unpackbits(np.frombuffer(default_font(), np.uint8)).reshape(256, 8, 8)
    return pixels[CODES[character]]


def test_a_byte_is_a_row_with_its_top_bit_leftmost():
    assert len(default_font()) == 2048
    assert default_font()[ord("L") * 8 :][:8] == bytes([0xC0] * 6 + [0xFE, 0])


def test_only_the_spaces_are_blank_and_no_other_glyphs_are_alike():
    glyphs = [default_font()[code * 8 :][:8] for code in range(256)]
    assert [code for code, rows in enumerate(glyphs) if not any(rows)] == [0, 32, 255]
    assert len(set(glyphs)) == 254


def test_letters_and_digits_do_not_touch_their_neighbours():
    for character in filter(str.isalnum, CHARACTERS[32:127]):
        assert not glyph(character)[:, 7].any(), character
        assert glyph(character)[7].any() == (character in "gjpqy"), character


@pytest.mark.parametrize("character", CHARACTERS[0xB3:0xDB])
def test_box_lines_reach_the_edges_that_their_unicode_names_say(character):
    name = unicodedata.name(character).removeprefix("BOX DRAWINGS ")
    expected = dict.fromkeys(["UP", "DOWN", "LEFT", "RIGHT"], "00000000")
    first_weight = name.split()[0]
    for part in name.split(" AND "):
        words = part.replace("VERTICAL", "UP DOWN").replace("HORIZONTAL", "LEFT RIGHT").split()
        double = "DOUBLE" in (first_weight, *words)
        expected |= {
            side: "00100100" if double else "00011000" for side in expected if side in words
        }
    pixels = glyph(character)
    edges = {"UP": pixels[0], "DOWN": pixels[7], "LEFT": pixels[:, 0], "RIGHT": pixels[:, 7]}
    assert {side: "".join(map(str, edge)) for side, edge in edges.items()} == expected


def test_blocks_fit_together_and_shades_grow_evenly():
    assert (glyph("▀") + glyph("▄") == 1).all()
    assert (glyph("▌") + glyph("▐") == 1).all()
    assert [glyph(shade).sum() for shade in " ░▒▓█"] == [0, 16, 32, 48, 64]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_drawing_survives_other_editors(tmp_path, encoding):
    path = tmp_path / "font.txt"
    path.write_bytes(DRAWING.replace("  ", "\t").replace("\n", " \r\n").encode(encoding, "replace"))
    assert read_font(path) == default_font()


@pytest.mark.parametrize(
    ("rows", "line", "cause"),
    [
        (["........ " * 7], 0, "7 glyphs, not 8"),
        (["........ " * 7 + "...o...."], 0, "glyph 0x07"),
        (["......... " * 8], 0, "glyph 0x00"),
        ([], 8, "7 rows, not 8"),
        (["........ " * 8] * 2, 8, "heading 0x08"),
    ],
)
def test_a_bad_edit_is_told_its_line(tmp_path, rows, line, cause):
    lines = DRAWING.split("\n")
    lines[FIRST_ROW - 1 : FIRST_ROW] = rows
    path = tmp_path / "font.txt"
    path.write_text("\n".join(lines), encoding="utf-8")
    with pytest.raises(FontError, match=f"font.txt:{FIRST_ROW + line}: error: .*{cause}"):
        read_font(path)


def test_a_font_that_is_cut_short_is_refused(tmp_path):
    path = tmp_path / "font.txt"
    path.write_text(DRAWING[: DRAWING.index("0xF8")], encoding="utf-8")
    with pytest.raises(FontError, match="248 glyphs"):
        read_font(path)
