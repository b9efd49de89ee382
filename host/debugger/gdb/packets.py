"""The protocol's envelope: `$data#checksum`, acknowledgements, and the Ctrl-C byte."""

import re
import select
import socket
from collections import deque
from collections.abc import Callable

PACKET_SIZE = 0x4000
IDLE_SECONDS = 0.02

_CTRL_C = b"\x03"
_SEND_SECONDS = 30  # a peer that reads nothing for this long is gone
# A packet, one that is still arriving, one that the next cuts short, or a byte between packets.
_TOKEN = re.compile(
    rb"\$(?P<data>[^$#]*)#(?P<sum>[^$]{2})|(?P<partial>\$[^$#]*(?:#[^$]?)?\Z)|\$[^$]*|[^$]"
)


class Disconnected(Exception):
    pass


def frame(data: bytes) -> bytes:
    data = re.sub(rb"[$#}*]", lambda match: bytes([ord("}"), match[0][0] ^ 0x20]), data)
    return b"$%s#%s" % (data, _checksum(data))


def unescape(data: bytes) -> bytes:
    return re.sub(rb"(?s)\}(.)", lambda match: bytes([match[1][0] ^ 0x20]), data)


def _checksum(data: bytes) -> bytes:
    return b"%02x" % (sum(data) & 0xFF)


class Link:
    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(_SEND_SECONDS)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket = connection
        self.acknowledging = True
        self.break_requested = False  # GDB's user has pressed Ctrl-C
        self._partial = self._last_sent = b""
        self._packets: deque[bytes] = deque()

    def receive(self, while_idle: Callable[[], None]) -> bytes:
        while not self._packets:
            self.poll(IDLE_SECONDS)
            if not self._packets:
                while_idle()
        return self._packets.popleft()

    def send(self, data: bytes) -> None:
        self._last_sent = frame(data)
        self._write(self._last_sent)

    def poll(self, seconds: float = 0) -> None:
        """Take in what has arrived, waiting this long at most."""
        try:
            if not select.select([self._socket], [], [], seconds)[0]:
                return
            arrived = self._socket.recv(PACKET_SIZE)
        except OSError:
            raise Disconnected from None
        if not arrived:
            raise Disconnected
        arrived, self._partial = self._partial + arrived, b""
        for token in _TOKEN.finditer(arrived):
            self._take(token)

    def _take(self, token: re.Match[bytes]) -> None:
        if token["partial"] and len(token[0]) <= 2 * PACKET_SIZE:
            self._partial = token[0]
        elif token[0].startswith(b"$"):
            whole = token["sum"] and token["sum"].lower() == _checksum(token["data"])
            if whole:
                self._packets.append(token["data"])
            if self.acknowledging:
                self._write(b"+" if whole else b"-")
        elif token[0] == _CTRL_C:
            self.break_requested = True
        elif token[0] == b"-" and self.acknowledging:
            self._write(self._last_sent)

    def _write(self, data: bytes) -> None:
        try:
            self._socket.sendall(data)
        except OSError:
            raise Disconnected from None
