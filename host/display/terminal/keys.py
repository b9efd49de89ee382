"""From the bytes that a terminal sends to keys and commands.

Esc ends the run, so nothing else may be taken for it: not an arrow whose bytes come apart on a
slow link, not Alt with a letter, and not a sequence that is unknown here.
"""

import codecs
import re

from host.display.interface import Control, Input, Key
from vm.events import KEY_NAMES

ESCAPE_SECONDS = 0.5  # of silence, after which an Escape stands alone

_ESC = "\x1b"
_SEQUENCE = re.compile(r"\x1b+(\[\[.|\[[0-?]*[ -/]*[@-Z\\-~]|O[0-9;]*[@-~])", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b+(\[\[|\[[0-?]{0,32}[ -/]?|O[0-9;]{0,8})?")
_OTHER = re.compile(r"\x1b+(\[[0-?]*|.)", re.DOTALL)
_MODIFIERS = re.compile(r"(?<=\[)1;\d+(?=[A-Z])|;\d+(?=~)")


def _press(name: str) -> Key:
    return Key("press", KEY_NAMES[name])


# xterm's two forms come first, then those of rxvt, PuTTY and the Linux console.
_SPELLINGS: dict[Input, str] = {
    _press("up"): "[A OA",
    _press("down"): "[B OB",
    _press("right"): "[C OC",
    _press("left"): "[D OD",
    _press("enter"): "OM",
    Control.HELP: "OP [P [11~ [[A",
    Control.PAUSE: "OQ [Q [12~ [[B",
    Control.SLOWER: "OR [R [13~ [[C",
    Control.FASTER: "OS [S [14~ [[D",
    Control.RESET: "[15~ [[E",
    Control.MUTE: "[18~",
    Control.SCREENSHOT: "[24~",
}
_MEANINGS = {form: item for item, forms in _SPELLINGS.items() for form in forms.split()}
_SCAN_CODES = {72: "[A", 80: "[B", 77: "[C", 75: "[D"}
_SCAN_CODES |= {59: "OP", 60: "OQ", 61: "OR", 62: "OS", 63: "[15~", 65: "[18~", 134: "[24~"}
_ALIASES = {"\r": "\n", "\x7f": "\b"}


def from_scan_code(code: int) -> bytes:
    """What a terminal would send for a special key of the Windows console."""
    return (_ESC + _SCAN_CODES[code]).encode() if code in _SCAN_CODES else b""


class KeyReader:
    def __init__(self, encoding: str) -> None:
        self._decoder = codecs.getincrementaldecoder(encoding)("ignore")
        self._pending = ""
        self._deadline = 0.0

    def feed(self, data: bytes, now: float) -> list[Input | str]:
        """Special keys as inputs, and the rest as characters. Call it when nothing came, too."""
        fresh = self._decoder.decode(data)
        items: list[Input | str] = []
        if self._pending and (fresh or now >= self._deadline):
            if self._pending.endswith(_ESC) and not fresh.startswith(("[", "O")):
                items.append(Control.ESCAPE)
                self._pending = ""
            elif not fresh:
                self._pending = ""
        if fresh:
            self._deadline = now + ESCAPE_SECONDS
        text, at = self._pending + fresh, 0
        while at < len(text) and not _UNFINISHED.fullmatch(text, at):
            if found := _SEQUENCE.match(text, at):
                if item := _MEANINGS.get(_MODIFIERS.sub("", found[1])):
                    items.append(item)
            elif not (found := _OTHER.match(text, at)):
                items.append(_ALIASES.get(text[at], text[at]))
            at = found.end() if found else at + 1
        self._pending = text[at:]
        return items
