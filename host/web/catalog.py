"""catalog.json: all that the page can open. page/src/catalog.ts has its type."""

import hashlib
import os
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import roms
from host.base.project import PROJECT_FILE, ProjectError, read_project
from host.course.lab import Lab, LabError, bundled_labs, find_lab
from host.course.names import plain_spelling, requests_in
from host.course.workspace import (
    PICTURE_TYPES,
    handout_of,
    lab_of,
    pictures_of,
    require_starter,
    toml_for,
)
from host.language.includes import PROGRAM_SUFFIXES, reached_from
from host.web import limits
from host.web.folder import FolderContents, WorkFolder, read_limited
from host.web.screens import palette_json
from vm.base.text import printable
from vm.machines import MACHINES
from vm.machines.description import Description
from vm.version import VERSION

GAMES = {Path(rom).stem: entry for rom, entry in roms.BUNDLED.items()}

_FIRST_EXAMPLES = ("hello", "colors", "countdown", "typewriter")  # from the simplest


def labs_by_id(named: Iterable[str]) -> dict[str, Lab]:
    """The bundled labs, then those that `--lab` named."""
    labs = {lab.folder.name: lab for lab in bundled_labs()}
    examples = {*GAMES, *(path.stem for path in _example_sources())}
    for lab in map(find_lab, named):
        require_starter(lab)
        if lab not in labs.values():
            _lab_entry("", lab)  # to fail now if it is past the limits
            name = printable(lab.folder.name).replace("\\", "")
            ids = (f"{name}-{number}" if number > 1 else name for number in count(1))
            labs[next(free for free in ids if free not in labs and free not in examples)] = lab
    return labs


def make_catalog(
    form: str, labs: Mapping[str, Lab], folder: object, machine: str = ""
) -> dict[str, Any]:
    """`machine` is for new programs."""
    return {
        "form": form,
        "version": VERSION,
        "machines": list(map(_machine_entry, MACHINES.values())),
        "machine": machine,
        "palette": palette_json(),
        "limits": {
            "fileBytes": limits.FILE_BYTES,
            "projectBytes": limits.PROJECT_BYTES,
            "projectFiles": limits.PROJECT_FILES,
        },
        "examples": list(_examples()),
        "labs": [_lab_entry(name, lab) for name, lab in labs.items()],
        "folder": folder,
    }


def _machine_entry(machine: Description) -> dict[str, Any]:
    return {
        "name": machine.name,
        "hasScreen": machine.has_screen,
        "isSerial": machine.has_serial_input,
        "serviceRegister": machine.service_register,
    }


def folder_entry(
    folder: WorkFolder, labs: Mapping[str, Lab], machine: str = "", *, static: bool
) -> dict[str, Any]:
    contents = folder.read()
    lab = _lab_for(folder, contents, labs, machine)
    title = printable(folder.path.name) or "Folder"
    # Visitors' work is stored by this id, so it must outlast an export from another checkout.
    identity = os.fsencode(title if static else folder.path)
    return {
        "id": hashlib.sha256(identity).hexdigest()[:16],
        "title": title,
        "main": folder.only or _main(folder, contents.files, labs[lab].source if lab else ""),
        "lab": lab,
        "machine": machine or (labs[lab].machine if lab else ""),
        **contents_json(contents if static else FolderContents()),
    }


def contents_json(contents: FolderContents) -> dict[str, Any]:
    binaries = {name: b64encode(data).decode() for name, data in contents.binaries.items()}
    return {"files": contents.files, "binaries": binaries}


def _lab_for(
    folder: WorkFolder, contents: FolderContents, labs: Mapping[str, Lab], machine: str
) -> str | None:
    for name, lab in labs.items():
        if not lab.is_bundled and lab.source in contents.files:
            return name
    with suppress(ProjectError):  # the page tells of that
        machine = machine or read_project(folder.root, needs_sources=False).machine or ""
    with suppress(LabError, OSError):  # a snake.s for RARS is not the work for our lab
        found = lab_of(folder.path, machine)
        return next((name for name, lab in labs.items() if lab.folder == found.folder), None)
    return None


def _main(folder: WorkFolder, files: Mapping[str, str], graded: str) -> str:
    if graded in files:
        return graded
    programs = [name for name in files if name.lower().endswith(PROGRAM_SUFFIXES)]
    reach = {name: reached_from(name, files.get) for name in programs}
    parts = {part for found in reach.values() for part in found[1:]}

    def unlikeliness(name: str) -> tuple[object, ...]:
        is_named_so = Path(name).stem.lower() in ("main", folder.root.name.lower())
        return name in parts, name.count("/"), not is_named_so, -len(reach[name]), name

    return min(programs, key=unlikeliness, default=next(iter(files), ""))


def _example_sources() -> list[Path]:
    places = {name: place for place, name in enumerate(_FIRST_EXAMPLES)}
    paths = (roms.FOLDER / "examples").rglob("*.s")
    return sorted(paths, key=lambda p: (places.get(p.stem, len(places)), len(p.parts), p))


def _examples() -> Iterator[dict[str, Any]]:
    for name, (path, summary) in GAMES.items():
        title, _, about = summary.partition(": ")
        yield _example(name, path, "Games") | {"title": title, "about": _sentence(about)}
    for path in _example_sources():
        entry = _example(path.stem, path, "Examples")
        about = entry["files"][path.name].partition("\n")[0].lstrip("# ")
        about = about.partition(". docs/")[0]  # the page has no such folder
        yield entry | {"title": path.stem.capitalize(), "about": _sentence(about)}


def _example(name: str, main: Path, group: str) -> dict[str, Any]:
    machine = read_project(main.parent).machine or ""
    return {"id": name, "group": group, "main": main.name, **_starting_files(main, machine)}


def _starting_files(path: Path, machine: str) -> dict[str, Any]:
    """A tick32.toml that only names the machine is left out, since that is an option here."""
    entry = contents_json(WorkFolder(path).read())
    if not re.search(r"(?m)^\s*(?!machine\b)\w", entry["files"].get(PROJECT_FILE, "")):
        entry["files"].pop(PROJECT_FILE, None)
    return entry | {"machine": machine}


def _sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:].removesuffix('.')}."


def _lab_entry(name: str, lab: Lab) -> dict[str, Any]:
    entry = _starting_files(lab.starter, lab.machine)
    files, programs = entry["files"], lab.programs
    if lab.dialect or lab.start or len(programs[0]) > 1:
        files.setdefault(PROJECT_FILE, toml_for(lab))
    for data in lab.provided:
        if data not in files:
            entry["binaries"][data] = b64encode(read_limited(lab.starter / data)).decode()
    return {
        "id": name,
        "title": lab.title,
        "main": lab.source,
        "sources": lab.sources,
        "provided": lab.provided,
        "dialect": lab.dialect or "",
        "programs": [{"linked": each, "uses": _used_by(each, files)} for each in programs],
        "programOfCheck": [
            programs.index(c.program or lab.program) for c in lab.checks if not c.hidden
        ],
        "handout": handout_of(lab),
        "pictures": {p.relative_to(lab.folder).as_posix(): _data_url(p) for p in pictures_of(lab)},
        **entry,
    }


def _used_by(program: tuple[str, ...], files: Mapping[str, str]) -> list[str]:
    """Its files, and those that they include or import, as the grader understands the names."""
    used = list(program)
    for name in used:
        wanted = {plain_spelling(request) for _, request in requests_in(files.get(name, ""))}
        used += [file for file in files if plain_spelling(file) in wanted and file not in used]
    return used


def _data_url(picture: Path) -> str:
    kind = PICTURE_TYPES[picture.suffix.lower()]
    return f"data:image/{kind};base64,{b64encode(picture.read_bytes()).decode()}"
