"""The console while the screen has the terminal: recent output, and the line being typed."""

import codecs
import re
import unicodedata

_KEPT = 8192  # characters: more than a pane can show
_CONTROL_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_END_OF_INPUT, _ERASE_LINE = "\x04", "\x15"  # Ctrl-D, Ctrl-U


class Pane:
    def __init__(self, encoding: str) -> None:
        self.text = ""
        self.typed: str | None = None  # None unless the program waits for a line
        self._encoding = encoding
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._line: bytes | None = None

    def add(self, data: bytes) -> None:
        self.text = (self.text + self._decoder.decode(data))[-_KEPT:]

    def read(self) -> bytes | None:
        """The line that was typed, empty at the end of input; or None, which asks for one."""
        line, self._line = self._line, None
        if line is None and self.typed is None:
            self.typed = ""
        return line

    def type(self, character: str) -> None:
        assert self.typed is not None
        if character in ("\n", _END_OF_INPUT):
            line = self.typed + character.strip(_END_OF_INPUT)
            self._line, self.typed = line.encode(self._encoding, "replace"), None
        elif character == "\b":
            self.typed = self.typed[:-1]
        elif character == _ERASE_LINE:
            self.typed = ""
        elif character.isprintable() or character == "\t":
            self.typed += character

    def lines(self, width: int, most: int) -> list[str]:
        text = _CONTROL_SEQUENCE.sub("", self.text)
        text = text.removesuffix("\n") if self.typed is None else f"{text}{self.typed}_"
        lines = []
        for line in text.split("\n")[-most:]:
            line = "".join(map(_one_cell, line.rstrip("\r").rpartition("\r")[2].expandtabs()))
            lines += [line[start : start + width] for start in range(0, len(line) or 1, width)]
        return lines[-most:]


def _one_cell(character: str) -> str:
    """Anything wider or narrower would push the cells after it out of place."""
    wide = unicodedata.east_asian_width(character) in ("W", "F")
    return "?" if wide or unicodedata.category(character)[0] in "CM" else character
