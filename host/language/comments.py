"""The comment that documents a symbol: above its definition, beside it, or both."""

import re

from host.language.reading import Reading
from vm.base.diagnostics import Location
from vm.base.text import printable

_MOST_ROWS = 40
_MOST_CHARACTERS = 500  # of a row
# What may stand between a comment and its label.
_BETWEEN = (".globl", ".global", ".type", ".align", ".balign", ".p2align")
_MARKS = re.compile(r"^[\s;]*(?:#+|//+|/\*+|\*+(?!/))?|\*/\s*$")
_RULE = " \t#*/=-_~"  # rows of only these decorate
_HEADING = re.compile(r"\w+:(?:\s|$)|[-*] ")  # "In:", "Out:", "Clobbers:", or an item of a list


def comment_on(reading: Reading, definition: Location) -> list[str]:
    """As paragraphs."""
    file, number = definition.file, definition.line
    source, statements = reading.source_files.get(file), reading.statements(file)
    if not source or number not in statements:
        return []
    above: list[str] = []
    for earlier in range(number - 1, max(number - 1 - _MOST_ROWS, 0), -1):
        if earlier in statements:
            if above or not statements[earlier][0].text.lstrip().startswith(_BETWEEN):
                break
        elif (row := source.row(earlier)).strip():
            above.append(row)
        else:
            break
    last = statements[number][-1]
    beside = source.row(number)[last.column + len(last.text.rstrip()) :]
    return _paragraphs([*reversed(above), "", beside])


def _paragraphs(rows: list[str]) -> list[str]:
    paragraphs: list[list[str]] = [[]]
    for row in rows:
        text = _MARKS.sub("", row[:_MOST_CHARACTERS]).strip() if row.strip(_RULE) else ""
        if not text or _HEADING.match(text):
            paragraphs.append([])
        paragraphs[-1] += text.split()
    return [printable(" ".join(words)) for words in paragraphs if words]
