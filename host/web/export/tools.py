"""The programs that an export calls on: npm and pip to fetch, and Node.js to compile."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from host.web.export.packs import Tree, files_under, write_tree
from vm.base.errors import Tick32Error

_PATIENCE = 600  # seconds
_LINES_SHOWN = 4
_NEEDS_NETWORK = "the first export needs a network; later ones do not"


def fetch_from_npm(package: str, folder: Path) -> None:
    """Into folder/node_modules."""
    command = [_find("npm"), "install", "--prefix", str(folder), "--no-save", "--ignore-scripts"]
    command += ["--no-audit", "--no-fund", "--fetch-retries=0", "--fetch-timeout=60000"]
    _run([*command, "--loglevel=error", package], f"npm could not fetch {package}", _NEEDS_NETWORK)


def fetch_wheels(packages: Iterable[str], platform: str, python: str, folder: Path) -> None:
    pip = [sys.executable, "-P", "-m", "pip"] if find_spec("pip") else [_find("pip")]
    command = [*pip, "download", "--quiet", "--disable-pip-version-check", "--no-deps"]
    command += ["--platform", platform, "--python-version", python, "--only-binary", ":all:"]
    command += ["--retries", "1", "--dest", str(folder), *packages]
    _run(command, "pip could not fetch numpy and pytest for browsers", _NEEDS_NETWORK)


def bytecode_of(tree: Tree, pyodide: Path, optimize: int) -> Tree:
    """By the name of each .py file. Only the Python that will run it can make it."""
    with TemporaryDirectory() as folder:
        write_tree({name: tree[name] for name in tree if name.endswith(".py")}, Path(folder))
        script = Path(__file__).with_name("bytecode.mjs")
        command = [_find("node"), str(script), str(pyodide), folder, str(optimize)]
        _run(command, "Node.js could not run Pyodide", "it takes Node.js 20 or later")
        made = files_under(Path(folder))
    return {name[:-1]: data for name, data in made.items() if name.endswith(".pyc")}


def _find(program: str) -> str:
    if path := shutil.which(program):
        return path
    cure = "run `python -m ensurepip`" if program == "pip" else "install Node.js, which has npm"
    raise Tick32Error(f"an export needs `{program}`, which is not installed\nhelp: {cure}")


def _run(command: list[str], failure: str, advice: str) -> None:
    with TemporaryFile() as log:  # a pipe could be held open by a child of the command
        try:
            status = subprocess.call(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env={**os.environ, "NO_COLOR": "1"},
                timeout=_PATIENCE,
            )
        except subprocess.TimeoutExpired:
            raise Tick32Error(f"{failure} in {_PATIENCE // 60} minutes\nhelp: {advice}") from None
        if status:
            log.seek(0)
            lines = log.read().decode(errors="replace").strip().splitlines()[:_LINES_SHOWN]
            said = "".join(f"  {line[:200]}\n" for line in lines)
            raise Tick32Error(f"error: {failure}\n{said}help: {advice}")
