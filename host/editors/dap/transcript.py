"""All that appears in the editor's debug console, in order."""

import codecs
import math
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import groupby

from host.base.streams import STDERR
from host.editors.advice import for_an_editor
from host.editors.dap.places import file_json
from host.editors.dap.wire import Json, Wire
from vm.base.diagnostics import Diagnostic
from vm.base.text import printable

# In lines. An editor that is sent them faster falls behind, and its Pause button with it.
_BURST, _A_SECOND, _MOST_HELD = 200, 100, 12_000
_PIECE = 4096  # characters
_LEAST_GAP, _MOST_GAP = 0.1, 4.0  # seconds. Each event costs an editor a redrawing


class DebugTranscript:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._decoders: dict[int, codecs.IncrementalDecoder] = defaultdict(
            lambda: codecs.getincrementaldecoder("utf-8")("replace")
        )
        self._waiting: deque[tuple[str, str]] = deque()  # each with its category
        self._size = self._dropped = 0
        self._allowance, self._sent_at, self._gap = float(_BURST), 0.0, _LEAST_GAP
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
        category = "stderr" if diagnostic.severity == "error" else "console"
        self.say(str(for_an_editor(diagnostic)), category, place)

    def send_if_due(self) -> None:
        """While the program runs: as much as an editor can take."""
        passed = time.monotonic() - self._sent_at
        if self._waiting and passed >= self._gap:
            self._gap = min(2 * self._gap, _MOST_GAP) if self._dropped else _LEAST_GAP
            self._sent_at += passed
            self._allowance = min(self._allowance + passed * _A_SECOND, _BURST)
            self._allowance -= self._send_first(self._allowance)

    def flush(self) -> None:
        self._gap = _LEAST_GAP
        self._send_first(math.inf)

    def catch_up(self) -> None:
        """Someone who presses Pause must not have to wait for all that is held back."""
        self._keep_last(_BURST)

    def _add(self, category: str, text: str) -> None:
        waiting = self._waiting
        if waiting and waiting[-1][0] == category and len(waiting[-1][1]) < _PIECE:
            self._size -= _weight(waiting[-1][1])
            text = waiting.pop()[1] + text
        if text:
            waiting.append((category, text))
            self._size += _weight(text)
            self._keep_last(_MOST_HELD)

    def _keep_last(self, size: int) -> None:
        self._dropped += sum(len(text) for _, text in self._take(self._size - size))

    def _send_first(self, size: float) -> int:
        if self._dropped:
            note = f"[{self._dropped} characters came too fast to show]\n"
            self._send("console", note, is_ours=True)
        self._dropped, before = 0, self._size
        for category, pieces in groupby(self._take(size), key=lambda piece: piece[0]):
            text = "".join(text for _, text in pieces)
            self._send(category, text, is_ours=category == "console")
        return before - self._size

    def _take(self, size: float) -> Iterator[tuple[str, str]]:
        """About that much from the front, in whole lines if they are short."""
        while self._waiting and size > 0:
            category, text = self._waiting.popleft()
            self._size -= (weight := _weight(text))
            cut = len(text) if weight <= size else math.ceil(len(text) * size / weight)
            cut = text.find("\n", cut - 1, cut + _PIECE) + 1 or cut
            if rest := text[cut:]:
                self._waiting.appendleft((category, rest))
                self._size += _weight(rest)
            size -= weight
            yield category, text[:cut]

    def _send(self, category: str, text: str, place: Json | None = None, *, is_ours: bool) -> None:
        text = "\n" * (is_ours and self._is_mid_line) + text
        self._is_mid_line = not text.endswith("\n")
        self._wire.event("output", category=category, output=text, **place or {})


def _weight(text: str) -> int:
    """In an editor's lines."""
    return text.count("\n") + len(text) // 200 + 1
