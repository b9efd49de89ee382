"""Help that is a definite rewrite, with the edits that make it.

Each function gives the help back as plain words if the text is not the user's to edit, or is not
what was typed. Unless told otherwise, it writes the last code that the help quotes.
"""

import re

from assembler.diagnostics import Help
from assembler.syntax.lexer import Span
from assembler.syntax.source import SourceFile
from vm.base.diagnostics import Edit, Fix, Location

_LABELS_AND_COMMENT = re.compile(r"\s*([\w.$]+\s*:\s*)*(?:#.*|//.*)?")
_ROWS_ABOVE = 50  # how far a statement's label is looked for


def instead(span: Span, help: str, *lines: str, more: int = 0) -> Help:
    """Put `lines` in place of `span` and of `more` characters after it."""
    if not help or not span.statement.line.file.is_users or not span.is_as_typed():
        return help
    place = span.location()
    indent = re.sub(r"\S", " ", (place.text or "")[: place.column - 1])
    new = f"\n{indent}".join(lines) if lines else quoted(help)
    return Fix(help, (Edit(place._replace(width=place.width + more), new),))


def above(span: Span, help: str, directive: str) -> Help:
    """Put `directive` before the statement and its labels, which must move with it."""
    via, (file, number, text, column, _) = span.statement.via, span.statement.line
    if (via and via.outermost_call) or not file.row(number).startswith(text, column):
        return help  # in a macro, it would also act where nothing is wrong
    for row in range(number - 1, max(number - _ROWS_ABOVE, 0), -1):
        if column or not (match := _LABELS_AND_COMMENT.fullmatch(file.row(row))):
            break
        number = row if match[1] else number
    return _edit(file, help, number, column + 1, 0, f"    {directive}\n")


def at_top(file: SourceFile, help: str) -> Help:
    return help and _edit(file, help, 1, 1, 0, f"{quoted(help)}\n")


def as_comment(span: Span, help: str) -> Help:
    """Put `#` in place of the `;` before the statement."""
    file, number, _, column, _ = span.statement.line
    return _edit(file, help, number, column, 1, "#")


def _edit(file: SourceFile, help: str, number: int, column: int, width: int, new: str) -> Help:
    place = Location(file.shown, number, column, width, file.row(number))
    return Fix(help, (Edit(place, new),)) if file.is_users else help


def quoted(help: str) -> str:
    return help.split("`")[-2]
