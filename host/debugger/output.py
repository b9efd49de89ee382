"""Where the debugger's words go, between whatever the program prints."""

import os
import sys
from typing import Literal, TextIO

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
_STDERR = 2


def takes_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class Output:
    def __init__(self) -> None:
        self.coloured = takes_colour(sys.stdout)
        self.mid_line = False

    def paint(self, style: Style, text: str) -> str:
        return _painted(style, text) if self.coloured and text else text

    def say(self, *lines: str) -> None:
        self.end_line()
        for line in lines:
            print(line)
        sys.stdout.flush()

    def error(self, message: str) -> None:
        self.say()
        if takes_colour(sys.stderr):
            message = message.replace("error:", _painted("error", "error:"), 1)
        print(message, file=sys.stderr, flush=True)

    def end_line(self) -> None:
        if self.mid_line:
            self.mid_line = False
            print(flush=True)

    def from_program(self, descriptor: int, data: bytes) -> None:
        stream = sys.stderr if descriptor == _STDERR else sys.stdout
        stream.buffer.write(data)
        stream.buffer.flush()
        if stream is sys.stdout or stream.isatty():
            self.mid_line = not data.endswith(b"\n")


def _painted(style: Style, text: str) -> str:
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m"
