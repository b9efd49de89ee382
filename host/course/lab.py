"""A lab: a folder with lab.toml, a handout, starter code and checks."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard

import roms
from assembler.syntax.source import StrPath
from host.base.toml import read_table, unknown_key
from vm.base.errors import OptionError, Tick32Error
from vm.base.spelling import did_you_mean
from vm.machines import machine_named

BUNDLED = roms.FOLDER / "labs"
FORMAT_VERSION = 2  # which added `machine`
SETTINGS = "lab.toml"
HIDDEN = "hidden"


class LabError(Tick32Error):
    """A lab that cannot be found, or that its author has to mend."""


class Choice(NamedTuple):
    required: int  # how many of its checks make full marks
    extra: float  # the points for each further one


@dataclass(frozen=True)
class Lab:
    folder: Path
    title: str
    source: str  # the name of the file that is graded
    seeds: tuple[int, ...]
    hidden_seeds: tuple[int, ...]
    choices: Mapping[str, Choice]
    machine: str = "tick32"

    @property
    def is_bundled(self) -> bool:
        return self.folder.parent == BUNDLED.resolve()

    @property
    def name(self) -> str:
        return self.folder.name.partition("-")[2] if self.is_bundled else self.folder.name

    @property
    def starter(self) -> Path:
        return self.folder / "starter"

    def check_files(self, hidden: bool) -> list[Path]:
        folders = [self.folder, self.folder / HIDDEN] if hidden else [self.folder]
        return [path for folder in folders for path in sorted(folder.glob("test_*.py"))]


def bundled_labs() -> list[Lab]:
    return [load_lab(folder) for folder in _bundled_folders()]


def find_bundled(name: str) -> Lab | None:
    """By its number, its name, or both as in `05-timer`."""
    for folder in _bundled_folders():
        number, _, word = folder.name.partition("-")
        if name.lower() in (folder.name, word, number, number.lstrip("0")):
            return load_lab(folder)
    return None


def find_lab(lab: StrPath | int) -> Lab:
    """A bundled lab, or else the one in that folder.

    A bundled name wins, so that a folder in a submission cannot stand in for it.
    """
    name = str(lab) if isinstance(lab, int) else os.fspath(lab)
    if not isinstance(lab, os.PathLike) and (found := find_bundled(name)):
        return found
    if os.path.isdir(name):
        return load_lab(Path(name))
    hint = did_you_mean(name, [folder.name.partition("-")[2] for folder in _bundled_folders()])
    raise LabError(
        f"there is no lab `{name}`\n"
        f"help: {hint or 'give a number or a name from `vmlab list`, or the folder of a lab'}"
    )


def load_lab(folder: Path) -> Lab:
    path = folder / SETTINGS
    if not os.path.isfile(path):
        raise LabError(f"{folder} is not a lab: it has no {SETTINGS}")
    table = _read(path, ("version", "title", "source", "seeds", "choices", "machine"))
    if "version" not in table:
        raise _wrong(path, "it must begin with `version = 1`")
    title, source = table.get("title"), table.get("source")
    if not isinstance(title, str) or not title.strip():
        raise _wrong(path, 'it needs a title, such as `title = "The timer interrupt"`')
    if not isinstance(source, str) or not source or "/" in source or "\\" in source:
        raise _wrong(path, 'it must name the file that is graded, such as `source = "timer.s"`')
    seeds = _seeds(path, table) or (1,)
    more = folder / HIDDEN / SETTINGS
    hidden = _seeds(more, _read(more, ("version", "seeds"))) if os.path.isfile(more) else ()
    hidden = tuple(seed for seed in hidden if seed not in seeds)
    choices = _choices(path, table)
    return Lab(folder.resolve(), title, source, seeds, hidden, choices, _machine(path, table))


def is_points(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf


def _bundled_folders() -> list[Path]:
    return sorted(path.parent for path in BUNDLED.glob(f"*/{SETTINGS}"))


def _read(path: Path, keys: tuple[str, ...]) -> dict[str, Any]:
    try:
        table = read_table(path.read_bytes())
    except OptionError as error:
        raise _wrong(path, str(error)) from None
    version = table.get("version", 1)
    if type(version) is not int:
        raise _wrong(path, "the version is a plain whole number: write `version = 1`")
    if not 1 <= version <= FORMAT_VERSION:
        raise _wrong(path, f"this Tick32 reads labs up to version {FORMAT_VERSION}, not {version}")
    _refuse_others(path, table, keys)
    return table


def _refuse_others(path: Path, table: Mapping[str, Any], keys: tuple[str, ...]) -> None:
    if problem := unknown_key(table, keys):
        raise _wrong(path, problem)


def _machine(path: Path, table: Mapping[str, Any]) -> str:
    try:
        return machine_named(table.get("machine", Lab.machine)).name
    except OptionError as error:
        raise _wrong(path, str(error)) from None


def _seeds(path: Path, table: Mapping[str, Any]) -> tuple[int, ...]:
    seeds = table.get("seeds", [])
    if not isinstance(seeds, list) or not all(type(n) is int and 0 <= n < 2**32 for n in seeds):
        raise _wrong(path, f"`seeds` is a list of whole numbers from 0 to {2**32 - 1}")
    return tuple(dict.fromkeys(seeds))


def _choices(path: Path, table: Mapping[str, Any]) -> dict[str, Choice]:
    tables = table.get("choices", {})
    if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
        raise _wrong(path, "each choice is a table that begins `[choices.NAME]`")
    choices = {}
    for name, choice in tables.items():
        _refuse_others(path, choice, Choice._fields)
        required, extra = choice.get("required"), choice.get("extra", 0)
        if type(required) is not int or required < 0:
            raise _wrong(path, f"[choices.{name}] needs `required`, a number of checks")
        if not is_points(extra):
            raise _wrong(path, f"`extra` in [choices.{name}] is a number of points, 0 or more")
        choices[name] = Choice(required, extra)
    return choices


def _wrong(path: Path, problem: str) -> LabError:
    return LabError(f"{path}: error: {problem}")
