"""The machine's console, on the host's standard streams."""

import os
import queue
import select
import sys
import threading
from collections import deque
from contextlib import suppress
from typing import Protocol, TextIO

from host.base.streams import STDERR, STDIN, tell, write_all
from vm.base.text import printable

_CHUNK = 64 * 1024
_RECENT = 2048
_MOST_HELD = 16 * 1024 * 1024


class Diversion(Protocol):
    """Stands in for the terminal while the screen is drawn there."""

    def add(self, data: bytes) -> None: ...

    def read(self) -> bytes | None: ...


class Console:
    def __init__(self) -> None:
        self.output_mid_line = False  # whether standard output's last line lacks its end
        self._unread = bytearray()
        self._arrivals: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._reading = False
        self._mid_line = False
        self._recent = b""  # the end of what the program has printed on the terminal
        self._pane: Diversion | None = None
        self._on_terminal: list[TextIO] = []  # the streams that are being held back
        self._held: deque[tuple[TextIO, bytearray]] = deque()
        self._held_size = self._dropped = 0
        self._held_mid_line = False

    @property
    def diverted(self) -> bool:
        return self._pane is not None

    def divert(self, pane: Diversion) -> None:
        """Until `release`, what is meant for the terminal is held back and shown in `pane`."""
        self._pane = pane
        # Asked now, since a terminal that has hung up no longer says that it is one.
        self._on_terminal = [stream for stream in (sys.stderr, sys.stdout) if stream.isatty()]
        pane.add(self._recent)  # perhaps a question that the screen would hide

    def release(self) -> None:
        """Print what was held back."""
        self._pane, self._on_terminal = None, []
        with suppress(OSError):  # the terminal may be gone, and the run's files are yet to be saved
            if self._dropped:
                self.tell(f"note: {self._dropped} bytes of earlier output were not kept")
            while self._held:
                self._send(*self._held.popleft())

    def end_line(self) -> str:
        """The newline, if any, that the caller must print to start on a line of its own."""
        newline, self._mid_line = "\n" * self._mid_line, False
        return newline

    def write(self, descriptor: int, data: bytes) -> None:
        stream = sys.stderr if descriptor == STDERR else sys.stdout
        if data and descriptor != STDERR:
            self.output_mid_line = not data.endswith(b"\n")
        if stream in self._on_terminal:
            self._hold(stream, data)
        else:
            self._send(stream, data)

    def tell(self, message: str) -> None:
        """Say something of the host's own, on a line of its own."""
        message = printable(message, lines=True).rstrip("\n") + "\n"
        if sys.stderr in self._on_terminal:
            message = "\n" * self._held_mid_line + message
            self._hold(sys.stderr, message.encode(sys.stderr.encoding, "backslashreplace"))
        else:
            tell(self.end_line() + message, end="")

    def read_line(self, wait: bool) -> bytes | None:
        """The next line, empty at the end of input; or None if it has not come and `wait` is off.

        The machine is fed whole lines, so that a run cannot depend on how a pipe cut them up.
        """
        while b"\n" not in self._unread and len(self._unread) < _CHUNK:
            chunk = self._next_chunk(wait)
            if chunk is None:
                return None
            if not chunk:
                break
            self._unread += chunk
        length = self._unread.find(b"\n", 0, _CHUNK) + 1 or _CHUNK
        line = bytes(self._unread[:length])
        del self._unread[:length]
        if line.endswith(b"\n") and os.isatty(STDIN) and not self._pane:
            self._mid_line = False  # the terminal has echoed it
            self._recent = (self._recent + line)[-_RECENT:]
        return line

    def _send(self, stream: TextIO, data: bytes | bytearray) -> None:
        write_all(stream, data)
        on_terminal = stream.isatty()
        if data and (stream is sys.stderr or on_terminal):
            self._mid_line = not data.endswith(b"\n")
        if on_terminal:
            self._recent = (self._recent + data)[-_RECENT:]

    def _hold(self, stream: TextIO, data: bytes) -> None:
        assert self._pane
        if not data:
            return
        self._pane.add(data)
        if not self._held or self._held[-1][0] is not stream or len(self._held[-1][1]) >= _CHUNK:
            self._held.append((stream, bytearray()))
        self._held[-1][1].extend(data)
        self._held_size += len(data)
        self._held_mid_line = not data.endswith(b"\n")
        while self._held_size - self._dropped - len(self._held[0][1]) >= _MOST_HELD:
            self._dropped += len(self._held.popleft()[1])

    def _next_chunk(self, wait: bool) -> bytes | None:
        if self._pane and os.isatty(STDIN):
            line = self._pane.read()
            if line and self._on_terminal:
                self._hold(self._on_terminal[0], line)  # the echo
            return line
        if not self._reading:
            if wait:
                _await_input()
                return read_chunk()
            # Only a thread can wait on every kind of standard input on every platform.
            threading.Thread(target=lambda: self._arrivals.put(read_chunk()), daemon=True).start()
            self._reading = True
        if self._arrivals.empty() and not wait:
            return None
        self._reading = False
        return self._arrivals.get()


def _await_input() -> None:
    """A signal that comes just before a read begins would not break into it."""
    with suppress(OSError):  # Windows can wait only on sockets
        while not select.select([STDIN], [], [], 0.2)[0]:
            pass


def read_chunk() -> bytes:
    # Not through sys.stdin, whose lock a waiting thread would still hold when Python exits.
    try:
        return os.read(STDIN, _CHUNK)
    except OSError:  # closed, or not for reading: there is no input
        return b""
