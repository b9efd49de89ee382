"""The machine's console, on the host's standard streams."""

import os
import queue
import sys
import threading

_CHUNK = 64 * 1024
_STDIN, _STDERR = 0, 2


class Console:
    def __init__(self) -> None:
        self._unread = bytearray()
        self._arrivals: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._reading = False
        self._mid_line = False

    def write(self, descriptor: int, data: bytes) -> None:
        stream = sys.stderr if descriptor == _STDERR else sys.stdout
        stream.buffer.write(data)
        stream.buffer.flush()
        if data and (stream is sys.stderr or stream.isatty()):
            self._mid_line = not data.endswith(b"\n")

    def tell(self, message: str) -> None:
        """Say something of the host's own, on a line of its own."""
        print("\n" * self._mid_line + message.rstrip("\n"), file=sys.stderr, flush=True)
        self._mid_line = False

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
        if line.endswith(b"\n") and os.isatty(_STDIN):
            self._mid_line = False  # the terminal has echoed it
        return line

    def _next_chunk(self, wait: bool) -> bytes | None:
        if not self._reading:
            if wait:
                return _read()
            # Only a thread can wait on every kind of standard input on every platform.
            threading.Thread(target=lambda: self._arrivals.put(_read()), daemon=True).start()
            self._reading = True
        if self._arrivals.empty() and not wait:
            return None
        self._reading = False
        return self._arrivals.get()


def _read() -> bytes:
    # Not through sys.stdin, whose lock a waiting thread would still hold when Python exits.
    try:
        return os.read(_STDIN, _CHUNK)
    except OSError:  # closed, or not for reading: there is no input
        return b""
