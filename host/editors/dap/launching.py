"""From the arguments of `launch` to vmdbg's command line, and to the program that it loads."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from assembler.diagnostics import AssemblyError
from host.base.programs import is_elf
from host.base.quantities import quoted
from host.editors.dap.wire import Details
from host.editors.desk import Desk
from host.editors.programs import programs_holding
from vm.base.diagnostics import Diagnostic
from vm.base.errors import OptionError
from vm.machine import Machine

_SINGLE = ("machine", "seed", "keys", "ram", "misaligned", "files", "bitmap", "dialect", "start")
_REPEATED = {"set": "--set", "include": "-I", "defines": "-D", "ex": "-ex", "x": "-x"}
_NOT_HERE = {"window": "the editor shows the screen", "batch": "the editor ends the session"}


class Launched(NamedTuple):
    machine: Machine
    script_end: int | None
    folder: Path  # holds the program's file
    paths: Mapping[str, Path]  # of the sources that were assembled, by the ROM's names for them
    commands: list[str]  # to run first


# It takes vmdbg's command line, and tells of the assembler's warnings.
Launcher = Callable[[list[str], Callable[[Diagnostic], None]], Launched]


def enter_folder(launch: Details, home: Path) -> str:
    """Make the launch's folder the current one, and give the program's name from there."""
    program, folder = launch.get("program", ""), launch.get("cwd", "")
    if not program or "\0" in program + folder:
        raise OptionError("`program` must name a source, a ROM or an ELF executable")
    if not (home / folder).is_dir():
        raise OptionError(f"`cwd` is {quoted(folder)}, which is not a folder")
    path = home / folder / program
    if path.exists() and not (path.is_file() or path.is_dir()):  # reading it might never end
        raise OptionError(f"{path} is not an ordinary file")
    os.chdir(home / folder)
    if path.is_file() and not launch.given.get("sources") and not is_elf(path):
        path = programs_holding(path, Desk(roots=(Path.cwd(),) if folder else ()))[0].main
    os.chdir(path.parent if path.is_file() and not folder else Path())
    # An editor makes a link of a whole path in a message. A bundled game has only its name.
    return os.path.abspath(path) if path.exists() else program


def command_line(launch: Details, program: str) -> list[str]:
    for name, reason in _NOT_HERE.items():
        if launch.given.get(name):
            raise OptionError(f"`{name}` is for vmdbg in a terminal: {reason}")
    words = [f"--{name}={value}" for name in _SINGLE for value in _values(launch, name)]
    for name, option in _REPEATED.items():
        words += [f"{option}={value}" for value in _values(launch, name)]
    sources = [os.path.abspath(source) for source in _values(launch, "sources")]
    arguments = ["--", *_values(launch, "args")] if launch.given.get("args") else []
    return [*words, "--", program, *sources, *arguments]


def summary_of(error: AssemblyError) -> str:
    """For a dialog box. The console has each error in full."""
    first, *others = (it for it in error.diagnostics if it.severity == "error")
    at = first.location
    place = f"{os.path.basename(at.file)}, line {at.line}: " if at and at.line else ""
    more = f" (and {len(others)} more in the debug console)" if others else ""
    return f"The program does not assemble. {place}{first.message[:200]}{more}"


def _values(launch: Details, name: str) -> list[str]:
    value = launch.given.get(name)
    if isinstance(value, dict) and name in ("set", "defines"):
        return [f"{_word(name, key)}={_word(name, each)}" for key, each in value.items()]
    if isinstance(value, list) and name not in _SINGLE:
        return [_word(name, each) for each in value]
    return [] if value in (None, "") else [_word(name, value)]


def _word(name: str, value: object) -> str:
    if type(value) not in (str, int) or "\0" in str(value):
        raise OptionError(f"`{name}` takes text or a whole number, not {quoted(str(value))}")
    return str(value)
