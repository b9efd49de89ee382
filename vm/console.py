"""The console's two streams of bytes."""

from typing import NamedTuple

from vm.base.units import KIB, MIB

KEPT_OUTPUT = 16 * MIB
_CHUNK = 16 * KIB


class Output:
    """The last 16 MiB of a stream. Copies share all but the newest chunk."""

    def __init__(self) -> None:
        self.total = 0  # bytes written since reset, kept or not
        self._chunks: tuple[bytes, ...] = ()
        self._newest = bytearray()

    def write(self, data: bytes) -> None:
        self.total += len(data)
        self._newest += data[-KEPT_OUTPUT:]
        if len(self._newest) >= _CHUNK:
            whole = len(self._newest) // _CHUNK * _CHUNK
            full = (bytes(self._newest[n : n + _CHUNK]) for n in range(0, whole, _CHUNK))
            self._chunks = (*self._chunks, *full)[-KEPT_OUTPUT // _CHUNK :]
            del self._newest[:whole]

    def kept(self, most: int = KEPT_OUTPUT) -> bytes:
        return b"".join((*self._chunks[-(most // _CHUNK + 1) :], self._newest))[-most:]

    def since(self, total: int) -> bytes:
        """What has been written since the count stood there, as far as it is kept."""
        return self.kept(min(self.total - total, KEPT_OUTPUT)) if total < self.total else b""

    def copy(self) -> "Output":
        other = Output()
        other.total, other._chunks, other._newest = self.total, self._chunks, self._newest.copy()
        return other


class Input(NamedTuple):
    """What the program may still read. It is immutable, so a snapshot just keeps it."""

    data: bytes = b""
    position: int = 0
    closed: bool = False

    @property
    def next_byte(self) -> bytes:
        return self.data[self.position : self.position + 1]

    @property
    def unread(self) -> int:
        return len(self.data) - self.position

    def extended(self, more: bytes) -> "Input":
        return Input(self.data[self.position :] + more, 0, self.closed)

    def after(self, count: int) -> "Input":
        return Input(self.data, self.position + count, self.closed)

    def line(self, limit: int | None = None) -> bytes | None:
        """The next line with its newline, cut at `limit`; None if more must come first.

        The answer never depends on the pieces in which the input arrived.
        """
        start = self.position
        end = len(self.data) if limit is None else start + limit
        newline = self.data.find(b"\n", start, end)
        if newline >= 0:
            return self.data[start : newline + 1]
        if self.closed or (limit is not None and end <= len(self.data)):
            return self.data[start:end]
        return None
