import tempfile
from dataclasses import replace

import pytest
from PIL import Image

from host.golden import files
from host.golden.expect import difference, read_golden
from host.golden.names import file_stem
from vm.base.errors import Tick32Error
from vm.font import default_font
from vm.screen import Screen

EVERY_CODE = Screen(
    32, 10, bytes(b for c in range(256) for b in (c, 255 - c)) + b" \7" * 64, default_font()
)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / "g.txt"


def save(path, screen, colors=True):
    path.write_bytes(screen.text.encode())
    if colors:
        files.colors_path(path).write_text(files.format_colors(files.colors_of(screen)))


def changed(screen, field, index, value):
    data = bytearray(getattr(screen, field))
    data[index] = value
    return replace(screen, **{field: bytes(data)})


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", " \t \n").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: (text + "\n\n").encode("utf-16"),
    ],
)
def test_what_editors_do_changes_nothing(path, resave):
    screen = changed(EVERY_CODE, "font", 255 * 8, 0x81)
    save(path, screen)
    for file in (path, files.colors_path(path)):
        file.write_bytes(resave(file.read_text("utf-8")))
    assert difference(path, screen) is None


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("cells", 2 * 65, ord("B")), "1 cell differs, at row 2, column 1: expected `A`, got `B`"),
        (("cells", 2 * 65 + 1, 0x1E), "(0xBE), got `A` in yellow on blue (0x1E)"),
        (("font", 8 * 65, 0xFF), "1 glyph differs: 0x41 `A`"),
    ],
)
def test_a_change_is_named_and_marked_in_the_text_and_the_picture(path, change, words):
    save(path, EVERY_CODE)
    report = difference(path, changed(EVERY_CODE, *change))
    lines = report.splitlines()
    assert words in lines[1]
    row = next(n for n, line in enumerate(lines) if line.startswith(" 2 |"))
    assert [lines[row][n - 1] for n, mark in enumerate(lines[row + 1]) if mark == "^"] == ["@", "@"]
    with Image.open(lines[-1].removeprefix("picture: ")) as image:
        bright = [
            (row, column)
            for row in range(10)
            for column in range(32)
            if image.getpixel((16 * (67 + column), 16 * (3 + row)))[0] > 200
        ]
    assert bright == [(2, 1)]


def test_without_a_colours_file_only_the_text_counts(path):
    save(path, EVERY_CODE, colors=False)
    assert difference(path, changed(changed(EVERY_CODE, "cells", 1, 0), "font", 0, 1)) is None


def test_a_redefined_blank_is_not_a_space(path):
    screen = changed(EVERY_CODE, "font", 255 * 8, 0x81)
    save(path, screen)
    assert "character 0xFF, got a space" in difference(path, changed(screen, "cells", 510, 32))


@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (80, 50)])
def test_screens_of_other_sizes(path, columns, rows):
    save(path, EVERY_CODE)
    report = difference(path, Screen(columns, rows, b" \7" * columns * rows, default_font()))
    assert f"expected 32 x 10, got {columns} x {rows}" in report


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (None, "cannot read the golden"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "is not a golden"),
        (b"a\n\tb", r"g.txt:2:1: .* use spaces"),
        ("€".encode(), r"U\+20AC"),
        (b"a" * 81, "at most 80"),
        (b"a\n" * 51, "at most 50"),
    ],
)
def test_an_unusable_golden_is_refused(path, data, words):
    if data:
        path.write_bytes(data)
    with pytest.raises(Tick32Error, match=words):
        read_golden(path)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("colors 1", "colors 2", ":1: this Tick32 reads version 1, not 2"),
        ("32 x 10", "0 x 10", ":2: a screen is from"),
        ("32 x 10", "32 x 11", ":16: expected a row of 32 hex digits"),
        ("ink\nF", "ink\nG", ":5: expected a row"),
    ],
)
def test_a_wrong_colours_file_is_refused_by_line(path, old, new, words):
    save(path, EVERY_CODE)
    colors = files.colors_path(path)
    colors.write_text(colors.read_text().replace(old, new))
    with pytest.raises(Tick32Error, match=words):
        read_golden(path)


def test_file_names_are_safe_and_distinct_in_any_letter_case():
    names = ["t[a/b]", "t[a\\b]", "t[a_b]", "t[p]", "t[P]", "..", "../x", "nul", "CON.x", "é", "è"]
    names += ["x" * 300, "x" * 301, 't[<>:"|?*\n]', "\udc80"]
    stems = [file_stem(name) for name in names]
    assert len({stem.lower() for stem in stems}) == len(names)
    for stem in stems:
        assert stem.isascii() and len(stem) < 100 and not set(stem) & set('<>:"/\\|?*\n')
        assert stem.split(".")[0].lower() not in ("", "nul", "con")
    assert file_stem("TestMenu.test_level[3-up]") == "TestMenu.test_level[3-up]"
