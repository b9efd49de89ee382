"""Where the debugger's words go, between whatever the program prints."""

import os
import re
import sys
from typing import Literal, TextIO

from host.base.streams import STDERR, enable_escapes, write_all
from host.display.terminal.painter import Grid, Painter, styles
from vm.base.text import printable

Style = Literal["event", "name", "place", "value", "current", "faint", "error"]

_CODES: dict[Style, str] = {
    "event": "1;35",
    "name": "33",
    "place": "32",
    "value": "36",
    "current": "1",
    "faint": "2",
    "error": "1;31",
}
# Until a line is printed, each colour stands in it as a surrogate that no text can hold. So the
# line can be made printable as a whole, and only the debugger's own colours become escapes.
_MARKS: dict[Style | None, str] = {
    style: chr(0xD800 + n) for n, style in enumerate([None, *_CODES])
}
_ESCAPES = {mark: f"\x1b[{_CODES[style] if style else 0}m" for style, mark in _MARKS.items()}
_AT_MARKS = re.compile(f"([{''.join(_ESCAPES)}])")


def takes_colour(stream: TextIO) -> bool:
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return wanted and enable_escapes(stream)


class Printer:
    def __init__(self) -> None:
        self.coloured = takes_colour(sys.stdout)
        self.mid_line = False

    def paint(self, style: Style, text: str) -> str:
        return _painted(style, text) if self.coloured and text else text

    def say(self, *lines: str) -> None:
        """Each on a line of its own. With none, it only ends a line that the program has begun."""
        if self.mid_line:
            self.mid_line = False
            print()
        for line in lines:
            print(_finished(line))
        sys.stdout.flush()

    def draw(self, grid: Grid) -> None:
        """Cells of the machine's screen, which are all fit to print."""
        if not self.coloured:
            self.say(*("".join(character for character, _ in row).rstrip() for row in grid))
            return
        self.say()
        print(Painter(styles(os.environ)).as_lines(grid), end="", flush=True)

    def error(self, message: str) -> None:
        self.say()
        if takes_colour(sys.stderr):
            message = message.replace("error:", _painted("error", "error:"), 1)
        print(_finished(message), file=sys.stderr, flush=True)

    def from_program(self, descriptor: int, data: bytes) -> None:
        stream = sys.stderr if descriptor == STDERR else sys.stdout
        write_all(stream, data)
        if stream is sys.stdout or stream.isatty():
            self.mid_line = not data.endswith(b"\n")


def _painted(style: Style, text: str) -> str:
    return f"{_MARKS[style]}{text}{_MARKS[None]}"


def _finished(line: str) -> str:
    parts = _AT_MARKS.split(line)
    return "".join(_ESCAPES.get(part) or printable(part, lines=True) for part in parts)
