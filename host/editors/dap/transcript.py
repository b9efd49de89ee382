"""All that appears in the editor's debug console, in order."""

import codecs
import time
from collections import defaultdict, deque

from host.base.streams import STDERR
from host.editors.dap.places import file_json
from host.editors.dap.wire import Json, Wire
from vm.base.diagnostics import Diagnostic
from vm.base.text import printable
from vm.base.units import KIB

# An editor that is sent more than this falls behind, and its Pause button with it.
_BURST, _A_SECOND, _LAST_WORDS = 256 * KIB, 16 * KIB, 4 * KIB  # characters
_EVENT_COST = 200  # in characters
_GAP_SECONDS, _FLOOD_GAP_SECONDS = 0.05, 0.5


class DebugTranscript:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._decoders: dict[int, codecs.IncrementalDecoder] = defaultdict(
            lambda: codecs.getincrementaldecoder("utf-8")("replace")
        )
        self._waiting: deque[tuple[str, str]] = deque()  # each with its category
        self._size = self._dropped = 0
        self._allowance, self._sent_at = float(_BURST), 0.0
        self._is_mid_line = False

    def from_program(self, descriptor: int, data: bytes) -> None:
        category = "stderr" if descriptor == STDERR else "stdout"
        self._add(category, self._decoders[descriptor].decode(data))

    def log(self, text: str) -> None:
        """A line that may come as often as the program's own."""
        self._add("console", f"{printable(text, lines=True)}\n")

    def say(self, text: str, category: str = "console", place: Json | None = None) -> None:
        """At once, and on a line of its own."""
        self.flush()
        self._send(category, f"{printable(text, lines=True)}\n", place, is_ours=True)

    def report(self, diagnostic: Diagnostic) -> None:
        """One of the assembler's, which leads to its line."""
        at, place = diagnostic.location, None
        if at and at.line:
            place = {"source": file_json(at.file), "line": at.line - 1 + self._wire.first_line}
        self.say(str(diagnostic), "stderr" if diagnostic.severity == "error" else "console", place)

    def send_if_due(self) -> None:
        gap = _FLOOD_GAP_SECONDS if self._allowance < _LAST_WORDS else _GAP_SECONDS
        if time.monotonic() - self._sent_at >= gap:
            self.flush()

    def flush(self) -> None:
        if not self._waiting:
            return
        now = time.monotonic()
        self._allowance = min(self._allowance + (now - self._sent_at) * _A_SECOND, _BURST)
        self._sent_at = now
        self._keep_last(max(int(self._allowance), _LAST_WORDS))
        if self._dropped:
            note = f"[{self._dropped} characters came too fast to show]\n"
            self._send("console", note, is_ours=True)
        for category, text in self._waiting:
            self._send(category, text, is_ours=category == "console")
        self._allowance = max(self._allowance - self._size, 0)
        self._waiting.clear()
        self._size = self._dropped = 0

    def _add(self, category: str, text: str) -> None:
        waiting = self._waiting
        if waiting and waiting[-1][0] == category and len(waiting[-1][1]) < _LAST_WORDS:
            waiting.append((category, waiting.pop()[1] + text))
        elif text:
            waiting.append((category, text))
            self._size += _EVENT_COST
        self._size += len(text)
        self._keep_last(_BURST)

    def _keep_last(self, size: int) -> None:
        while self._size > size:
            category, text = self._waiting.popleft()
            cut = min(self._size - size, len(text))
            self._dropped += cut
            self._size -= cut if cut < len(text) else cut + _EVENT_COST
            if cut < len(text):
                self._waiting.appendleft((category, text[cut:]))

    def _send(self, category: str, text: str, place: Json | None = None, *, is_ours: bool) -> None:
        text = "\n" * (is_ours and self._is_mid_line) + text
        self._is_mid_line = not text.endswith("\n")
        self._wire.event("output", category=category, output=text, **place or {})
