"""The files that a command is asked to write, where `-` is standard output."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from host.base.failures import describe_error
from host.base.streams import write_all
from vm.base.ctrl_c import ctrl_c_calls
from vm.base.errors import OptionError, Tick32Error
from vm.base.files import is_stream, write_whole


class OutputFile(NamedTuple):
    path: str
    write: Callable[[], object]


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
        if is_stream(path):
            continue
        folder = os.path.dirname(path) or "."
        if not os.path.isdir(folder):
            raise OptionError(f"{option} {path}: there is no folder {folder}")
        if not os.access(folder, os.W_OK):
            raise OptionError(f"{option} {path}: no permission to write in that folder")
        if (file := _identity(path)) in taken:
            raise OptionError(f"{option} {path} would overwrite {taken[file]}")
        taken[file] = f"the {option} file"


def as_inputs(paths: Iterable[Path]) -> dict[str, str]:
    """The files that the assembler read, as `check_outputs` takes them."""
    return {f"the input {path}": str(path) for path in paths}


def write_output(path: str, data: bytes) -> None:
    if path == "-":
        write_all(sys.stdout, data)
    else:
        write_whole(path, data)


def output_of(path: str, make: Callable[[], bytes]) -> OutputFile:
    return OutputFile(path, lambda: write_output(path, make()))


def write_outputs(outputs: Sequence[OutputFile]) -> None:
    """Write every one, whatever becomes of the others, and only then raise what went wrong."""
    failures: list[BaseException] = []

    def attempt(output: OutputFile) -> None:
        try:
            output.write()
        except (Exception, KeyboardInterrupt) as failure:
            failures.append(failure)

    # Files come first, and Ctrl-C waits for them. A pipe may never take its bytes.
    streams = [output for output in outputs if output.path == "-" or is_stream(output.path)]
    with ctrl_c_calls(lambda: failures.append(KeyboardInterrupt())):
        for output in outputs:
            if output not in streams:
                attempt(output)
    for output in streams:
        attempt(output)
    raise_together(failures)


def raise_together(failures: Sequence[BaseException]) -> None:
    """A closed pipe and Ctrl-C need no words, so they must not hide a failure that does."""
    serious = [f for f in failures if not isinstance(f, BrokenPipeError | KeyboardInterrupt)]
    for failure in serious:
        if not isinstance(failure, OSError | Tick32Error):
            raise failure
    if serious:
        raise Tick32Error("\n".join(dict.fromkeys(map(describe_error, serious))))
    if failures:
        raise failures[0]


def _identity(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
