"""The two files of a golden screen. docs/reference/testing.md describes their formats."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from host.base.quantities import quoted
from vm.base.cp437 import CODES
from vm.base.decoding import decode_text
from vm.base.errors import Tick32Error
from vm.base.units import MIB
from vm.font import bytes_of_drawing, default_font, draw_glyph, glyph
from vm.memory_map import MAX_COLUMNS, MAX_ROWS
from vm.screen import Screen

COLORS_VERSION = 1
_GLYPH_ROW = "a glyph's row, 8 of `#` and `.`"
_BLANK_CODES = (0, 255)  # the text has a space for these


class GoldenError(Tick32Error, ValueError):
    """A golden file that cannot be read."""


class Colors(NamedTuple):
    """All of a screen's looks that its text does not hold."""

    columns: int
    rows: int
    attrs: bytes
    font: bytes
    blanks: dict[tuple[int, int], int]  # by row and column: a 0 or 255 that is unlike a space


def colors_path(text_path: Path) -> Path:
    return text_path.with_suffix(".colors")


def text_of(screen: Screen) -> list[str]:
    """The screen's rows as `read_text` gives them."""
    return _trimmed(screen.lines)


def colors_of(screen: Screen) -> Colors:
    font = screen.font
    visible = {code for code in _BLANK_CODES if glyph(font, code) != glyph(font, ord(" "))}
    blanks = {
        divmod(index, screen.columns): code
        for index, code in enumerate(screen.cells[::2])
        if code in visible
    }
    return Colors(screen.columns, screen.rows, screen.cells[1::2], font, blanks)


def read_text(path: Path) -> list[str]:
    """The rows, without the spaces and blank rows at their ends, which editors add and remove."""
    lines = _trimmed(
        unicodedata.normalize("NFC", read_small_text(path)).replace("\xa0", " ").split("\n")
    )
    if len(lines) > MAX_ROWS:
        raise GoldenError(f"{path} has {len(lines)} rows, but a screen has at most {MAX_ROWS}")
    for number, line in enumerate(lines, 1):
        for column, character in enumerate(line, 1):
            if character not in CODES:
                advice = "use spaces" if character == "\t" else "is the file saved as UTF-8?"
                raise GoldenError(
                    f"{path}:{number}:{column}: no screen can show {quoted(character)} "
                    f"(U+{ord(character):04X}); {advice}"
                )
        if len(line) > MAX_COLUMNS:
            raise GoldenError(
                f"{path}:{number}: this row has {len(line)} characters, but a screen has at most "
                f"{MAX_COLUMNS} columns"
            )
    return lines


def format_colors(colors: Colors) -> str:
    lines = [f"tick32 colors {COLORS_VERSION}", f"size {colors.columns} x {colors.rows}"]
    digits = colors.attrs.hex().upper()
    for heading, plane in (("ink", digits[1::2]), ("paper", digits[::2])):
        starts = range(0, len(plane), colors.columns)
        lines += ["", heading, *(plane[start : start + colors.columns] for start in starts)]
    for code in range(256):
        if glyph(colors.font, code) != glyph(default_font(), code):
            lines += ["", f"glyph 0x{code:02X}", *draw_glyph(colors.font, code)]
    if colors.blanks:
        lines.append("")
    lines += [f"cell {row} {column} 0x{code:02X}" for (row, column), code in colors.blanks.items()]
    return "\n".join(lines) + "\n"


def read_colors(path: Path) -> Colors:
    lines = _Lines(path)
    version = lines.take(r"tick32 colors (\d{1,9})", f"`tick32 colors {COLORS_VERSION}`")[1]
    if int(version) != COLORS_VERSION:
        raise lines.error(f"this Tick32 reads version {COLORS_VERSION}, not {version}")
    size = lines.take(r"size (\d{1,9}) ?x ?(\d{1,9})", "a size such as `size 40 x 25`")
    columns, rows = int(size[1]), int(size[2])
    if not (0 < columns <= MAX_COLUMNS and 0 < rows <= MAX_ROWS):
        raise lines.error(f"a screen is from 1 x 1 to {MAX_COLUMNS} x {MAX_ROWS}")

    planes = []
    for heading in ("ink", "paper"):
        lines.take(heading, f"`{heading}`")
        what = f"a row of {columns} hex digits ({heading} has {rows} rows)"
        planes.append("".join(lines.take(f"[0-9a-f]{{{columns}}}", what)[0] for _ in range(rows)))
    attrs = bytes(int(paper + ink, 16) for ink, paper in zip(*planes, strict=True))

    glyphs, blanks = [glyph(default_font(), code) for code in range(256)], {}
    for entry in lines.take_rest(
        r"glyph 0x([0-9a-f]{2})|cell (\d{1,2}) (\d{1,2}) 0x(00|ff)",
        "a line such as `glyph 0x80` or `cell 3 4 0xFF`",
    ):
        if entry[1]:
            drawing = [lines.take("[#.]{8}", _GLYPH_ROW)[0] for _ in range(8)]
            glyphs[int(entry[1], 16)] = bytes_of_drawing(drawing)
        elif int(entry[2]) < rows and int(entry[3]) < columns:
            blanks[int(entry[2]), int(entry[3])] = int(entry[4], 16)
        else:
            raise lines.error(f"this cell is outside the screen of {columns} x {rows}")
    return Colors(columns, rows, attrs, b"".join(glyphs), blanks)


class _Lines:
    """A colours file's lines, in which letter case, spacing and blank lines do not count."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._number = 1
        numbered = enumerate(read_small_text(path).split("\n"), 1)
        self._left = [(n, " ".join(line.split())) for n, line in numbered if line.strip()][::-1]

    def take(self, pattern: str, what: str) -> re.Match[str]:
        if not self._left:
            raise self.error(f"expected {what}, but the file ends")
        self._number, line = self._left.pop()
        if match := re.fullmatch(pattern, line.lower(), re.ASCII):
            return match
        raise self.error(f"expected {what}, not {quoted(line)}")

    def take_rest(self, pattern: str, what: str) -> Iterator[re.Match[str]]:
        while self._left:
            yield self.take(pattern, what)

    def error(self, cause: str) -> GoldenError:
        return GoldenError(f"{self._path}:{self._number}: {cause}")


def read_small_text(path: Path) -> str:
    try:
        with open(path, "rb") as stream:
            data = stream.read(MIB + 1)
    except OSError as error:
        raise GoldenError(f"cannot read the golden {path}: {error.strerror}") from None
    text = decode_text(data[:MIB])
    if len(data) > MIB or "\0" in text:
        raise GoldenError(f"{path} is not a golden: a golden is a small text file")
    return text


def _trimmed(lines: list[str]) -> list[str]:
    text = "\n".join(line.rstrip(" \t") for line in lines).rstrip("\n")
    return text.split("\n") if text else []
