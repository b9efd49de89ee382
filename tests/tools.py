"""System tools that some tests compare us with or drive us through."""

import os
import shlex
import shutil
import sys

import pytest

in_browser = sys.platform == "emscripten"
posix_only = pytest.mark.skipif(
    os.name != "posix" or in_browser, reason="needs POSIX signals and pipes"
)
needs_processes = pytest.mark.skipif(in_browser, reason="needs processes, threads or signals")


def slow_after(count, values):
    """For `parametrize`: all but the first few are left to `pytest -m slow`.

    None is left out under Pyodide, which has no such run, or when TICK32_SEEDS asks for more.
    """
    marks = () if in_browser or "TICK32_SEEDS" in os.environ else pytest.mark.slow
    values = list(values)
    return [*values[:count], *(pytest.param(value, marks=marks) for value in values[count:])]


def require(tool):
    """The tool's path. Without it a test skips on a user's machine and fails in CI."""
    path = shutil.which(tool)
    if path is None:
        missing(f"{tool} is not installed")
    return path


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def words_of(command):
    """A printed command, as this system's shell would split it."""
    if os.name == "nt":
        return [word.replace('"', "") for word in shlex.split(command, posix=False)]
    return shlex.split(command)
