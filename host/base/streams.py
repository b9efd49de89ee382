"""The standard streams, made to behave alike on every system."""

import errno
import io
import os
import select
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, BinaryIO, TextIO

from vm.base.text import printable

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

STDIN, STDOUT, STDERR = range(3)
ESCAPE_SEQUENCES = 0x1 | 0x4  # Windows: ENABLE_PROCESSED_OUTPUT, ENABLE_VIRTUAL_TERMINAL_PROCESSING


class _WholeWrites(io.FileIO):
    """A pipe or a file that takes all the bytes of a write, or raises an error."""

    def write(self, data: "ReadableBuffer", /) -> int:
        rest = whole = memoryview(data).cast("B")
        while rest:
            try:
                written = super().write(rest)
            except OSError as error:
                raise self._named(error) from None
            if written is None:  # another program has made the pipe non-blocking, and it is full
                select.select([], [self], [])
            rest = rest[written or 0 :]
        return len(whole)

    def _named(self, error: OSError) -> OSError:
        code = error.errno
        if sys.platform == "win32" and code == errno.EINVAL:
            code = errno.EPIPE  # that is how Windows says that a pipe's reader has gone
        stream = "standard error" if self.fileno() == STDERR else "standard output"
        return OSError(code, os.strerror(code or errno.EIO), stream)


def prepare_streams() -> None:
    """Pipes and files get UTF-8, as all that Tick32 saves does, and lose no byte in silence."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:  # the command was started with it closed
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
        elif mode == "w" and stream is getattr(sys, f"__{name}__"):
            setattr(sys, name, _prepared(stream))


def _prepared(stream: io.TextIOWrapper) -> TextIO:
    if stream.isatty():
        stream.reconfigure(errors="backslashreplace")
        return stream
    stream.flush()
    return io.TextIOWrapper(
        io.BufferedWriter(_WholeWrites(stream.fileno(), "w", closefd=False)),
        encoding="utf-8",
        errors="backslashreplace",
        line_buffering=stream.line_buffering or stream.write_through,
    )


def set_pipes_aside() -> tuple[BinaryIO, BinaryIO]:
    """Standard input and output for a protocol, which then no print or read can disturb."""
    incoming, outgoing = os.fdopen(os.dup(STDIN), "rb"), os.fdopen(os.dup(STDOUT), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, STDIN)
    os.dup2(nowhere, STDOUT)
    return incoming, outgoing


def write_all(stream: TextIO, data: bytes | bytearray) -> None:
    """Send bytes now, after any text that was printed before them."""
    stream.flush()
    rest = memoryview(data)
    while rest:  # an unbuffered terminal may take only a part
        rest = rest[stream.buffer.write(rest) or 0 :]
    stream.buffer.flush()


def flush_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # Python flushes once more on its way out, and would complain aloud.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def enable_escapes(stream: TextIO) -> bool:
    """Whether the stream is a terminal that obeys colour codes. Windows's has to be asked to."""
    if not stream.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode = ctypes.WinDLL("kernel32"), ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        known = kernel.GetConsoleMode(handle, ctypes.byref(mode))
        return bool(known and kernel.SetConsoleMode(handle, mode.value | ESCAPE_SEQUENCES))
    return True


def tell(message: str, end: str = "\n") -> None:
    """Say something on standard error. If nobody listens there any more, the work goes on."""
    with suppress(OSError):
        print(printable(message, lines=True), end=end, file=sys.stderr, flush=True)
