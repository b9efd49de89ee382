"""tick32.toml, which holds the options of the programs beside it. Commands and editors read it."""

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from assembler.dialects import DIALECTS
from host.base.quantities import quoted
from host.base.toml import read_table, unknown_key
from vm.base.errors import OptionError, Tick32Error
from vm.base.files import read_at_most
from vm.base.units import KIB
from vm.bitmap.option import parse_bitmap
from vm.machines import machine_named

PROJECT_FILE = "tick32.toml"
_LARGEST_FILE = 64 * KIB
_ON_THE_COMMAND_LINE = {
    "sources": "name all the sources there",
    "include": "give the folder with `-I`",
    "files": "give the folder with `--files`, which also lets the program save files in it",
}


class ProjectError(Tick32Error):
    """A tick32.toml that cannot be used."""


class Project(NamedTuple):
    """None means that the file does not say. Paths have `/`, and start from the file's folder."""

    machine: str | None = None
    dialect: str | None = None
    sources: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    start: str | None = None
    files: str | None = None
    args: tuple[str, ...] = ()
    bitmap: str | None = None

    def linked_with(self, name: str) -> tuple[str, ...]:
        """All the sources of the program that the file called `name` belongs to."""
        return self.sources if name in self.sources else (name,)


def parse_project(data: bytes, name: str = PROJECT_FILE) -> Project:
    """It needs no disk. Errors call the file `name`."""
    try:
        if len(data) > _LARGEST_FILE:
            raise OptionError(f"it is over the limit of {_LARGEST_FILE // KIB} KiB")
        table = read_table(data)
        if problem := unknown_key(table, Project._fields):
            raise OptionError(problem)
        machine, files = _text(table, "machine", "virt"), _text(table, "files", "data")
        bitmap = _text(table, "bitmap", "64x32@0x10010000")
        return Project(
            machine=machine and machine_named(machine.lower()).name,
            dialect=_dialect(table),
            sources=_paths(table, "sources", '"main.s", "draw.s"'),
            include=_paths(table, "include", '"headers"'),
            start=_text(table, "start", "main"),
            files=files and _inside(files, "files"),
            args=_arguments(table),
            bitmap=bitmap and str(parse_bitmap(bitmap)),
        )
    except OptionError as error:
        raise ProjectError(f"{name}: error: {error}") from None


def read_project(
    folder: Path, *, needs_sources: bool = True, unsaved: bytes | None = None
) -> Project:
    """The file in `folder`, or an editor's text of it. With neither, one that says nothing."""
    path = folder / PROJECT_FILE
    if unsaved is None and not os.path.lexists(path):
        return Project()
    project = parse_project(_saved(path) if unsaved is None else unsaved, str(path))
    _check_links(path, "sources", project.sources)
    for name in project.sources if needs_sources else ():
        if not os.path.isfile(folder / name):
            raise ProjectError(f"{path}: error: `sources` names {quoted(name)}, not a file")
    for key, names in (("include", project.include), ("files", [*filter(None, [project.files])])):
        _check_links(path, key, names)
        if missing := next((name for name in names if not os.path.isdir(folder / name)), None):
            raise ProjectError(f"{path}: error: `{key}` names {quoted(missing)}, not a folder")
    if project.files:
        inner = os.path.relpath(os.path.realpath(folder / project.files), os.path.realpath(folder))
        if any(part.startswith(".") for part in Path(inner).parts):
            raise ProjectError(f"{path}: error: `files` leads to a name that begins with a dot")
    return project


def _saved(path: Path) -> bytes:
    if not os.path.isfile(path):
        raise ProjectError(f"{path}: error: it is not an ordinary file")
    try:
        with path.open("rb") as stream:
            return read_at_most(stream, _LARGEST_FILE + 1)
    except OSError as error:
        raise ProjectError(f"cannot read {path}: {error.strerror}") from None


def _check_links(path: Path, key: str, names: Sequence[str]) -> None:
    home = os.path.realpath(path.parent)
    for name in names:
        if not Path(os.path.realpath(path.parent / name)).is_relative_to(home):
            raise ProjectError(f"{path}: error: {_outside(name, key, ', by a link')}")


def _text(table: dict[str, Any], key: str, example: str) -> str | None:
    value = table.get(key)
    if value is not None and not (isinstance(value, str) and value):
        raise OptionError(f'`{key}` is one name in quotes, such as `{key} = "{example}"`')
    return value


def _dialect(table: dict[str, Any]) -> str | None:
    dialect = _text(table, "dialect", "rars")
    if dialect and dialect.lower() not in DIALECTS:
        known = f"{', '.join(DIALECTS[:-1])} or {DIALECTS[-1]}"
        raise OptionError(f"`dialect` is {known}, not {quoted(dialect)}")
    return dialect and dialect.lower()


def _arguments(table: dict[str, Any]) -> tuple[str, ...]:
    words = table.get("args", [])
    if not (isinstance(words, list) and all(type(word) in (str, int) for word in words)):
        raise OptionError('`args` is a list of words in quotes, such as `args = ["a.txt", "3"]`')
    if any("\0" in str(word) for word in words):
        raise OptionError("a word in `args` cannot hold a 0 byte")
    return tuple(map(str, words))


def _paths(table: dict[str, Any], key: str, example: str) -> tuple[str, ...]:
    value = table.get(key, [])
    names = [value] if isinstance(value, str) else value
    if not (isinstance(names, list) and all(isinstance(name, str) and name for name in names)):
        raise OptionError(f"`{key}` is a list of names in quotes, such as `{key} = [{example}]`")
    return tuple(dict.fromkeys(_inside(name, key) for name in names))


def _inside(name: str, key: str) -> str:
    if any(character < " " for character in name):
        raise OptionError(
            f"{quoted(name)} in `{key}` has a control character; write `/` between folders"
        )
    if "*" in name or "?" in name:
        raise OptionError(f"{quoted(name)} in `{key}` is a pattern; write each name in full")
    path = posixpath.normpath(name.replace("\\", "/"))
    if PureWindowsPath(path).anchor or path.split("/")[0] == "..":
        raise OptionError(_outside(name, key))
    return path


def _outside(name: str, key: str, how: str = "") -> str:
    return (
        f"{quoted(name)} in `{key}` leads outside this file's folder{how}\n"
        f"help: only the command line can do that: {_ON_THE_COMMAND_LINE[key]}"
    )
