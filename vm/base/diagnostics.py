"""What a tool has to say about a place in a program, as a value, and how a terminal shows it.

The assembler's errors, the machine's faults and vmcheck's findings are all diagnostics.
"""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from vm.base.text import printable

Severity = Literal["error", "warning", "note", "fault", "asleep", "finding"]

_WRAP_WIDTH = 100
_EXCERPT_WIDTH = 120
_MESSAGE_WIDTH = 400
_CHAIN_LENGTH = 8


class Location(NamedTuple):
    file: str  # or the ROM's name, if it has no line numbers
    line: int = 0  # from 1; 0 if it is not known
    column: int = 0  # from 1; 0 stands for the whole line
    width: int = 0
    text: str | None = None  # the whole line
    address: int | None = None

    def __str__(self) -> str:
        numbers = [str(number) for number in (self.line, self.column) if number]
        if not numbers and self.address is not None:
            numbers = [f"0x{self.address:08x}"]
        return ":".join([printable(self.file), *numbers])


class Aside(NamedTuple):
    """Another place that matters: an earlier definition, a macro call, a handler's store."""

    message: str
    location: Location
    show_line: bool = True


class Edit(NamedTuple):
    """Put `text` in place of the characters at `location`, which has a column."""

    location: Location
    text: str


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]


class Diagnostic(NamedTuple):
    severity: Severity
    code: str  # names the kind of mistake. Unlike the wording, it never changes
    message: str
    location: Location | None = None
    help: str = ""  # about a run, each line is one piece of advice
    notes: tuple[Aside, ...] = ()
    fixes: tuple[Fix, ...] = ()  # alternatives; none if the mending needs a person's choice
    cycle: int | None = None  # None unless it is about a run
    facts: tuple[str, ...] = ()  # about the machine at that cycle

    def __str__(self) -> str:
        return "\n".join(_rows(self))


def edited(text: str, edits: Iterable[Edit]) -> str:
    """A file's text after edits to it that do not overlap."""
    body = text.removeprefix("\N{BYTE ORDER MARK}")  # which columns do not count
    lines = body.split("\n")
    for (_, line, column, width, *_), new in sorted(edits, key=lambda e: e[0][1:3], reverse=True):
        old = lines[line - 1]
        lines[line - 1] = old[: column - 1] + new + old[column - 1 + width :]
    return text[: len(text) - len(body)] + "\n".join(lines)


def quote(location: Location) -> list[str]:
    """The line with its number, and under it a mark if the place is only a part of it."""
    if location.text is None:
        return []
    number = f"{location.line:5}"
    if not location.column:
        return [f"{number} | {printable(location.text.expandtabs().rstrip())}"]
    start = location.column - 1
    left = 0 if start < _EXCERPT_WIDTH - 20 else start - 40
    text = location.text[left : left + _EXCERPT_WIDTH]
    indent = len(_as_shown(text[: start - left]))
    end = len(_as_shown(text[: start - left + location.width]))
    return [
        f"{number} | {_as_shown(text).rstrip()}",
        f"{' ' * len(number)} | {' ' * indent}{'^' * max(1, end - indent)}",
    ]


def _rows(diagnostic: Diagnostic) -> Iterator[str]:
    is_finding = diagnostic.severity == "finding"  # its messages are long sentences

    def headline(location: Location | None, label: str, message: str) -> list[str]:
        if is_finding:
            return _wrap(f"{location}: {label}: {message}")
        place = f"{location._replace(address=None)}: " if location else ""
        return [f"{place}{label}: {_shorten(message, lines=diagnostic.cycle is None)}"]

    label = diagnostic.code if is_finding else diagnostic.severity
    yield from headline(diagnostic.location, label, diagnostic.message)
    yield from quote(diagnostic.location) if diagnostic.location else ()
    yield from (f"      = {printable(fact)}" for fact in diagnostic.facts)

    notes = [note for note, _ in groupby(diagnostic.notes)]  # recursion repeats one note
    skipped = max(0, len(notes) - _CHAIN_LENGTH)
    for index, note in enumerate(notes):
        if skipped and index == _CHAIN_LENGTH // 2:
            yield f"note: and through {skipped} more"
        if not 0 <= index - _CHAIN_LENGTH // 2 < skipped:
            yield from headline(note.location, "note", note.message)
            yield from quote(note.location) if note.show_line else ()

    if diagnostic.cycle is not None:
        for advice in diagnostic.help.splitlines():
            yield from _wrap(f"help: {advice}")
    elif diagnostic.help:  # it may hold source text, which wrapping would spoil
        yield f"help: {_shorten(diagnostic.help, lines=True)}"


def _wrap(text: str) -> list[str]:
    rows = textwrap.wrap(
        text, _WRAP_WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False, break_long_words=False
    )
    return [printable(row) for row in rows]


def _shorten(message: str, lines: bool) -> str:
    if len(message) > _MESSAGE_WIDTH:
        message = f"{message[: _MESSAGE_WIDTH // 2]}...{message[-_MESSAGE_WIDTH // 2 :]}"
    return printable(message, lines=lines)


def _as_shown(text: str) -> str:
    return printable(text.expandtabs(4))
