"""Writing output files so that a failure leaves the old one as it was."""

import os
import stat
from contextlib import suppress


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace the file at `path` in one step. An OSError names `path`, not the temporary file."""
    try:
        mode = os.stat(path).st_mode if os.path.exists(path) else None
        if mode is None or stat.S_ISREG(mode):
            _replace(os.path.realpath(path), data, mode)
        else:  # a device or a pipe must be written to, never replaced
            with open(path, "wb") as stream:
                stream.write(data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _replace(target: str, data: bytes, mode: int | None) -> None:
    temporary = os.path.join(os.path.dirname(target), f".tick32-{os.getpid()}.tmp")
    try:
        with open(temporary, "wb") as stream:
            stream.write(data)
        if mode is not None:
            os.chmod(temporary, stat.S_IMODE(mode))
        os.replace(temporary, target)
    finally:
        with suppress(OSError):
            os.unlink(temporary)
