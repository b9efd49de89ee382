"""Text to statements and tokens.

A token is a plain string. Its column is worked out only when a message needs it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from assembler.diagnostics import Code, Help, Problem, StatementError, helped
from assembler.syntax.source import SourceFile, rows_of
from vm.base.diagnostics import Aside, Diagnostic, Location, Severity

# `(?>(...)*)` means `(...)*+`, which Python before 3.11.5 gets wrong for a group.
_STRING = r'"(?>(?:[^"\\\n]+|\\.)*)"?'
_CHARACTER = r"'(?:\\(?:x[0-9a-fA-F]{1,2}|[0-7]{1,3}|.)|.)'?"  # the closing quote is optional
_TOKEN = re.compile(rf"[\w.$]+|{_STRING}|{_CHARACTER}|<<|>>|<=|>=|==|!=|<>|&&|\|\||\S")
_COMMENT = re.compile(rf"{_STRING}|{_CHARACTER}|(#.*|//.*)|(/\*(?s:.*?)(?:\*/|\Z))")
_STATEMENT = re.compile(rf"""(?>(?:[^;"']+|{_STRING}|{_CHARACTER}|')+)""")


class Line(NamedTuple):
    """The text of one statement, without comments."""

    file: SourceFile
    number: int
    text: str
    column: int = 0  # where `text` starts in its row
    substituted: bool = False  # macro arguments have been put in, so it differs from its row


class Expansion(NamedTuple):
    """The macro call, repeat or `.include` that a statement came through."""

    origin: "Span"
    description: str
    depth: int
    outermost_call: Line | None


class Statement:
    __slots__ = ("_bounds", "head", "line", "order", "tokens", "via")

    def __init__(self, line: Line, via: Expansion | None = None, order: int = 0) -> None:
        self.line = line
        self.via = via
        self.order = order
        self.tokens: list[str] = _TOKEN.findall(line.text)
        self._bounds: list[tuple[int, int]] | None = None
        head = 0
        while head + 1 < len(self.tokens) and self.tokens[head + 1] == ":":
            head += 2
        self.head = head  # the mnemonic or directive; labels come before it

    @property
    def bounds(self) -> list[tuple[int, int]]:
        """Where each token starts and ends in the line's text."""
        if self._bounds is None:
            self._bounds = [match.span() for match in _TOKEN.finditer(self.line.text)]
        return self._bounds

    @property
    def name(self) -> "Span":
        return Span(self, self.head, self.head + 1)

    @property
    def rest(self) -> "Span":
        return Span(self, self.head + 1, len(self.tokens))

    @property
    def whole(self) -> "Span":
        """All but the labels."""
        return Span(self, self.head, len(self.tokens))

    def expansions(self) -> Iterator[Expansion]:
        """All that it came through, the innermost first."""
        via = self.via
        while via:
            yield via
            via = via.origin.statement.via

    def operands(self) -> list["Span"]:
        """What follows the name, split at commas."""
        tokens, start = self.tokens, self.head + 1
        if start == len(tokens):
            return []
        found = []
        for index in range(start, len(tokens)):
            if tokens[index] == ",":
                found.append(Span(self, start, index))
                start = index + 1
        found.append(Span(self, start, len(tokens)))
        return found

    def expect(self, usage: str) -> list["Span"]:
        """The operands, as many as `usage` has: "size[, fill]" is one or two, "name..." any."""
        operands = self.operands()
        least = usage.partition("[")[0].count(",") + 1 if usage and usage[0] != "[" else 0
        most = len(operands) if "..." in usage else usage.count(",") + bool(usage)
        if least <= len(operands) <= most:
            return operands
        name = self.name.text
        help = f"write `{f'{name} {usage}'.strip()}`"
        if len(operands) < least:
            raise self.name.error("operand-count", f"`{name}` is missing an operand", help)
        raise operands[most].error("operand-count", f"too many operands for `{name}`", help)


class Span(NamedTuple):
    """Some of a statement's tokens: an operand, or what a message points at."""

    statement: Statement
    start: int
    end: int

    @property
    def tokens(self) -> list[str]:
        return self.statement.tokens[self.start : self.end]

    @property
    def text(self) -> str:
        if self.end == self.start + 1:
            return self.statement.tokens[self.start]
        left, right = self._columns()
        return self.statement.line.text[left:right]

    def token(self, offset: int) -> "Span":
        return Span(self.statement, self.start + offset, self.start + offset + 1)

    def after(self, count: int) -> "Span":
        return Span(self.statement, self.start + count, self.end)

    def location(self) -> Location:
        line = self.statement.line
        left, right = self._columns()
        row = line.file.row(line.number)
        if line.substituted:
            row = " " * line.column + line.text
        return Location(line.file.shown, line.number, line.column + left + 1, right - left, row)

    def expansion(self, description: str, *, is_macro: bool = False) -> Expansion:
        """The one that this `.include`, repeat or name of a macro begins."""
        outer = self.statement.via
        call = (outer and outer.outermost_call) or (self.statement.line if is_macro else None)
        return Expansion(self, description, outer.depth + 1 if outer else 1, call)

    def is_as_typed(self) -> bool:
        """Whether the file has these very tokens here, and no macro or `.eqv` put them in."""
        line, (left, right) = self.statement.line, self._columns()
        typed = _TOKEN.findall(line.file.row(line.number)[line.column :][left:right])
        # The commas of a RARS statement are optional, and its reader supplies them.
        typed, read = ([t for t in tokens if t != ","] for tokens in (typed, self.tokens))
        return typed == read and not line.substituted

    def error(self, code: Code, message: str, help: Help = "", *notes: Aside) -> StatementError:
        return StatementError(self._told("error", code, message, help, notes), self.statement.order)

    def warning(self, code: Code, message: str, help: Help = "", *notes: Aside) -> Problem:
        return Problem(self._told("warning", code, message, help, notes), self.statement.order)

    def _told(
        self, severity: Severity, code: Code, message: str, help: Help, notes: tuple[Aside, ...]
    ) -> Diagnostic:
        for via in self.statement.expansions():
            notes += (Aside(via.description, via.origin.location(), bool(via.outermost_call)),)
        return helped(Diagnostic(severity, code, message, self.location(), notes=notes), help)

    def _columns(self) -> tuple[int, int]:
        bounds = self.statement.bounds
        if self.start < self.end:
            return bounds[self.start][0], bounds[self.end - 1][1]
        gap = bounds[self.start - 1][1] if self.start else 0
        return gap, gap


def is_name(token: str) -> bool:
    return token[0].isalpha() or token[0] in "_.$"


def is_word(token: str) -> bool:
    """Whether it is a name, number, character or string, and not punctuation."""
    return token[0].isalnum() or token[0] in "_.$\"'"


def split_file(file: SourceFile) -> Iterator[Line]:
    """The file's statements."""

    def blank(match: re.Match[str]) -> str:
        if match[1]:
            return ""
        if not match[2]:
            return match[0]
        if not match[2].endswith("*/", 2):
            before = file.text[: match.start()].split("\n")
            opening = Statement(Line(file, len(before), "/*", len(before[-1])))
            raise Span(opening, 0, 2).error(
                "unclosed-comment", "this comment never ends", "add `*/`"
            )
        return "\n".join(" " * len(row) for row in match[2].split("\n"))

    for number, row in enumerate(rows_of(_COMMENT.sub(blank, file.text)), 1):
        if ";" in row:
            yield from split_line(Line(file, number, row))
        elif row and not row.isspace():
            yield Line(file, number, row)


def split_line(line: Line) -> Iterator[Line]:
    """The parts between `;`s."""
    for match in _STATEMENT.finditer(line.text):
        if not match[0].isspace():
            yield line._replace(text=match[0], column=line.column + match.start())
