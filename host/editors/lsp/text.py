"""Between our lines and columns, and an editor's positions."""

import re
from bisect import bisect_right
from functools import cached_property

from lsprotocol import types

from vm.base.diagnostics import Location

_LINE_END = re.compile(r"\r\n|\r|\n")  # pygls would also end a line at a form feed or U+2028
_MARK = "\N{BYTE ORDER MARK}"  # an editor that sends it counts it, and the assembler does not
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class EditorText:
    """A position past the end of a line, or of the text, stands for that end."""

    def __init__(self, text: str, encoding: str) -> None:
        """`encoding` is the one whose units the editor counts."""
        self.text, self._encoding = text, encoding
        self._codec, self._unit = _CODECS[encoding]

    @cached_property
    def _rows(self) -> list[str]:
        return _LINE_END.split(self.text)

    @cached_property
    def line_end(self) -> str:
        found = _LINE_END.search(self.text)
        return found[0] if found else "\n"

    def row(self, line: int) -> str:
        """As the assembler has it. Lines count from 1."""
        row = self._rows[line - 1] if line <= len(self._rows) else ""
        return row.lstrip(_MARK) if line == 1 else row

    def place(self, position: types.Position) -> tuple[int, int]:
        """Its line and column."""
        line = position.line + 1
        return line, max(self._index(position) - self._marks(line), 0) + 1

    def position(self, line: int, column: int) -> types.Position:
        line = min(max(line, 1), len(self._rows))
        before = self._rows[line - 1][: self._marks(line) + column - 1]
        return types.Position(line - 1, self._units(before))

    def span(self, line: int, column: int, width: int) -> types.Range:
        return types.Range(self.position(line, column), self.position(line, column + width))

    def range(self, place: Location) -> types.Range:
        """The line without its margins, if the place has no column or is in a macro's copy."""
        line = max(place.line, 1)
        row = self.row(line)
        is_copy = place.text not in (None, row.removesuffix("\x1a"), row)
        if place.column and not is_copy:
            return self.span(line, place.column, place.width)
        return self.span(line, len(row) - len(row.lstrip()) + 1, len(row.strip()))

    def changed(self, change: types.TextDocumentContentChangeEvent) -> "EditorText":
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            return EditorText(change.text, self._encoding)
        start, end = sorted(map(self._offset, (change.range.start, change.range.end)))
        return EditorText(self.text[:start] + change.text + self.text[end:], self._encoding)

    def _offset(self, position: types.Position) -> int:
        starts = [0, *(found.end() for found in _LINE_END.finditer(self.text))]
        if position.line >= len(starts):
            return len(self.text)
        return starts[position.line] + self._index(position)

    def _index(self, position: types.Position) -> int:
        row = self._rows[position.line] if position.line < len(self._rows) else ""
        ends = range(1, len(row) + 1)
        return bisect_right(ends, position.character, key=lambda end: self._units(row[:end]))

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def _marks(self, line: int) -> int:
        return len(self._rows[0]) - len(self.row(1)) if line == 1 else 0
