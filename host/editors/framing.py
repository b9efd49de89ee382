"""Messages on a stream, each after a `Content-Length` header, as both protocols send them."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from vm.base.errors import Tick32Error
from vm.base.units import KIB, MIB

MESSAGE_BYTES = 64 * MIB

# It is looked for anywhere in a line: after a wrong length, the rest of a body comes before it.
_LENGTH = re.compile(rb"(?i)content-length *:([^:\"]*)\n\Z")
_OVERLAP = 64  # of a long line's pieces, so that a header is found across two


class FramingError(Tick32Error):
    """Headers that no message can be read by."""


def bodies(stream: BinaryIO) -> Iterator[bytes | FramingError]:
    """Until the stream ends. After an error it passes over all up to the next header."""
    length: bytes | None = None
    line, has_headers = b"", False
    while piece := stream.readline(64 * KIB):
        line = line[-_OVERLAP:] + piece
        if not line.endswith(b"\n"):
            continue
        if found := _LENGTH.search(line):
            length = found[1].strip()
        elif line.strip():
            has_headers = True
        elif length is not None or has_headers:
            yield _body(stream, length)
            length, has_headers = None, False
        line = b""


def _body(stream: BinaryIO, length: bytes | None) -> bytes | FramingError:
    if length is None or not length.isdigit():
        return FramingError("a message must begin with `Content-Length:` and a number")
    if len(length) > _OVERLAP or int(length) > MESSAGE_BYTES:
        return FramingError(f"a message is over the limit of {MESSAGE_BYTES // MIB} MiB")
    return stream.read(int(length))
