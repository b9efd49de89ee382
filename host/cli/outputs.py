"""The files that a command is asked to write, where `-` is standard output."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from vm.errors import OptionError
from vm.files import write_whole


def check_outputs(outputs: Mapping[str, str | None], inputs: Mapping[str, str | None]) -> None:
    """Refuse now what would fail, or destroy a file, only after a long run.

    Both map what to call a file in a message to its path, or to None if there is none.
    """
    taken = {_identity(path): role for role, path in inputs.items() if path}
    for option, path in outputs.items():
        if path is None or path == "-":
            continue
        if not path:
            raise OptionError(f"{option} needs a file name")
        if os.path.isdir(path):
            raise OptionError(f"{option} {path} is a folder; name a file")
        if os.path.exists(path) and not os.path.isfile(path):
            continue  # a device or a pipe
        folder = os.path.dirname(path) or "."
        if not os.path.isdir(folder):
            raise OptionError(f"{option} {path}: there is no folder {folder}")
        if not os.access(folder, os.W_OK):
            raise OptionError(f"{option} {path}: no permission to write in that folder")
        if (
            role := taken.setdefault(_identity(path), f"the {option} file")
        ) != f"the {option} file":
            raise OptionError(f"{option} {path} would overwrite {role}")


def as_inputs(paths: Iterable[Path]) -> dict[str, str]:
    """The files that the assembler read, as `check_outputs` takes them."""
    return {f"the input {path}": str(path) for path in paths}


def write_output(path: str, data: bytes) -> None:
    if path == "-":
        sys.stdout.buffer.write(data)
    else:
        write_whole(path, data)


def _identity(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
