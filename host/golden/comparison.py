"""What differs between a golden and a screen, and the report that says so."""

from itertools import product
from typing import NamedTuple

from host.golden.files import Colors, colors_of
from vm.base.cp437 import CHARACTERS, CODES
from vm.font import draw_glyph, glyph
from vm.screen import Screen

Place = tuple[int, int]  # row and column

_PLAIN = 0x07
_WIDEST_PAIR = 40  # wider screens go one above the other
_MARGIN = 3  # a row's number and a space
_GLYPHS_DRAWN = 3
_COLOR_NAMES = (
    *("black", "blue", "green", "cyan", "red", "magenta", "brown", "light grey", "dark grey"),
    *("light blue", "light green", "light cyan", "light red", "light magenta", "yellow", "white"),
)


class Cell(NamedTuple):
    character: str
    code: int | None  # of a blank that is unlike a space
    attr: int | None  # None when colours are not compared, or beyond the screen's edge


class Comparison:
    """A golden against a screen. `colors` is None to compare the text alone."""

    def __init__(self, lines: list[str], colors: Colors | None, actual: Screen) -> None:
        self.actual = actual
        self._colors = colors
        sizes = [(actual.rows, actual.columns), (len(lines), max(map(len, lines), default=0))]
        if colors:
            sizes.append((colors.rows, colors.columns))
        self.rows, self.columns = map(max, zip(*sizes, strict=True))
        self._wanted = self._cells(lines, colors)
        self._found = self._cells(actual.lines, colors_of(actual) if colors else None)
        self.places = [place for place, cell in self._wanted.items() if cell != self._found[place]]
        self._font = colors.font if colors else actual.font
        self._glyphs = [c for c in range(256) if glyph(self._font, c) != glyph(actual.font, c)]

    @property
    def same(self) -> bool:
        return not self.places and not self._glyphs

    @property
    def marked(self) -> set[Place]:
        """The cells that differ, and those that show a glyph that does."""
        chars, glyphs = self.actual.chars, set(self._glyphs)
        on_screen = product(range(self.actual.rows), range(self.actual.columns))
        return {*self.places, *(place for place in on_screen if int(chars[place]) in glyphs)}

    def expected_screen(self) -> Screen:
        """The golden as a screen. Where it has no colours, equal cells borrow the actual ones."""
        cells, attrs = bytearray(), self.actual.attrs
        for (row, column), cell in self._wanted.items():
            attr = cell.attr
            if attr is None:
                inside = row < self.actual.rows and column < self.actual.columns
                equal = inside and cell == self._found[row, column]
                attr = int(attrs[row, column]) if equal else _PLAIN
            cells += bytes([CODES[cell.character] if cell.code is None else cell.code, attr])
        return Screen(self.columns, self.rows, bytes(cells), self._font)

    def report(self, name: str) -> str:
        lines = [f"the screen differs from {name}", *self._summary(), "", *self._screens()]
        for code in self._glyphs[:_GLYPHS_DRAWN]:
            lines += ["", f"glyph 0x{code:02X}", "expected  actual"]
            pairs = zip(*(draw_glyph(f, code) for f in (self._font, self.actual.font)), strict=True)
            lines += [f"{old}  {new}{'' if old == new else '  <'}" for old, new in pairs]
        return "\n".join(lines)

    def _cells(self, lines: list[str], colors: Colors | None) -> dict[Place, Cell]:
        cells = {}
        for row, column in product(range(self.rows), range(self.columns)):
            character = (lines[row][column : column + 1] if row < len(lines) else "") or " "
            code = attr = None
            if colors and row < colors.rows and column < colors.columns:
                code = colors.blanks.get((row, column))
                attr = colors.attrs[row * colors.columns + column]
            cells[row, column] = Cell(character, code, attr)
        return cells

    def _summary(self) -> list[str]:
        lines = []
        colors, size = self._colors, f"{self.actual.columns} x {self.actual.rows}"
        if colors and (colors.columns, colors.rows) != (self.actual.columns, self.actual.rows):
            lines.append(f"the size differs: expected {colors.columns} x {colors.rows}, got {size}")
        elif (self.columns, self.rows) != (self.actual.columns, self.actual.rows):
            lines.append(f"the golden does not fit on the screen, which is {size}")
        if self.places:
            row, column = first = self.places[0]
            count = len(self.places)
            lead = "1 cell differs," if count == 1 else f"{count} cells differ, the first"
            wanted, found = self._wanted[first], self._found[first]
            with_colors = wanted.attr != found.attr
            lines.append(
                f"{lead} at row {row}, column {column}: expected "
                f"{_describe(wanted, with_colors)}, got {_describe(found, with_colors)}"
            )
        if self._glyphs:
            named = ", ".join(f"0x{code:02X} `{CHARACTERS[code]}`" for code in self._glyphs[:8])
            count = len(self._glyphs)
            lead = "1 glyph differs" if count == 1 else f"{count} glyphs differ"
            lines.append(f"{lead}: {named}{', ...' if count > 8 else ''}")
        return lines

    def _screens(self) -> list[str]:
        marked = self.marked
        wanted, found = (
            frame(title, self._text(cells), marked)
            for title, cells in (("expected", self._wanted), ("actual", self._found))
        )
        if self.columns > _WIDEST_PAIR:
            return [*wanted, *found]
        width = max(map(len, wanted))
        pairs = zip(wanted, found, strict=True)
        return [f"{left:{width}} {right[_MARGIN:]}" for left, right in pairs]

    def _text(self, cells: dict[Place, Cell]) -> list[str]:
        columns = range(self.columns)
        return ["".join(cells[row, c].character for c in columns) for row in range(self.rows)]


def frame(title: str, rows: list[str], marked: set[Place]) -> list[str]:
    """Full-width rows in a box, numbered, with a line of `^` under each that has a marked cell."""
    width, margin = len(rows[0]), " " * _MARGIN
    lines = [f"{margin} {title}", f"{margin}+{'-' * width}+"]
    for row, text in enumerate(rows):
        lines.append(f"{row:2} |{text}|")
        marks = "".join("^" if (row, column) in marked else " " for column in range(width))
        if marks.strip():
            lines.append(f"{margin} {marks}".rstrip())
    return [*lines, lines[1]]


def _describe(cell: Cell, with_colors: bool) -> str:
    what = "a space" if cell.character == " " else f"`{cell.character}`"
    if cell.code is not None:
        what = f"character 0x{cell.code:02X}"
    if not with_colors:
        return what
    if cell.attr is None:
        return "no cell"
    ink, paper = _COLOR_NAMES[cell.attr & 15], _COLOR_NAMES[cell.attr >> 4]
    return f"{what} in {ink} on {paper} (0x{cell.attr:02X})"
