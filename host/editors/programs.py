"""Which program a file on the disk is a part of, and that program as `vmrun` would read it."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import roms
from assembler.diagnostics import AssemblyError, unplaced
from assembler.syntax.source import Files, SourceFile, StrPath
from host.base.project import PROJECT_FILE, Project, ProjectError
from host.editors.desk import Desk, Saved
from host.language.includes import PROGRAM_SUFFIXES, IncludeGraph, Request, requests_in
from host.language.reading import Reading
from host.web.names import is_environment, is_passed_over
from vm.base.decoding import decode_text
from vm.base.diagnostics import Diagnostic, Location
from vm.base.errors import OptionError
from vm.base.units import KIB, MIB
from vm.rom import Rom

SOURCE_BYTES = 2 * MIB  # of one program. More would take too long to follow typing
SMALL_CHARACTERS = 64 * KIB  # there is time between two keys to read such a program again
_PROGRAM_BYTES = 32 * MIB  # once it is assembled
_NEAREST_ENTRIES = 2000  # of any kind, that a search for programs looks at
_NEAREST_BYTES = 16 * MIB


class Origin(NamedTuple):
    """What is assembled together."""

    main: Path  # `vmrun` takes this one. The tick32.toml that counts is beside it
    sources: tuple[Path, ...]


def programs_holding(path: Path, desk: Desk | None = None) -> list[Origin]:
    """The nearest first, and then the largest. A file that none holds is a program itself."""
    path = Path(os.path.abspath(path))
    return Neighbourhood(path.parent, desk or Desk()).holding(path)


class Neighbourhood:
    """The programs in and around a folder, judged by their text alone."""

    def __init__(
        self, folder: Path, desk: Desk, on_work: Callable[[], None] = lambda: None
    ) -> None:
        self._folder, self._desk, self._on_work = folder, desk.afresh(), on_work
        self._top = desk.root_of(folder) or folder.parent
        self._bytes_left = _NEAREST_BYTES
        self.holding = cache(self._holding)
        self._project_in = cache(self._usable_project)
        self._requests = cache(self._requests_in)

    def is_current(self, desk: Desk) -> bool:
        """Typing matters only if it changes what a file includes."""
        for path, then in self._desk.stamps.items():
            if (now := desk.stamp(path)) == then:
                continue
            if (
                not (isinstance(now, bytes) and isinstance(then, bytes))
                or path.name == PROJECT_FILE
            ):
                return False
            if _typed_requests(now) != _typed_requests(then):
                return False
        return True

    def _holding(self, path: Path) -> list[Origin]:
        alone, identity = self._origin(path), self._desk.identity(path)
        parts = {**self._parts, alone: self.parts_of(alone)}
        holders = [origin for origin in parts if identity in parts[origin]]
        whole = [it for it in holders if not any(parts[it] < parts[other] for other in holders)]

        def unlikeliness(origin: Origin) -> tuple[int, int, bool]:
            steps = Path(os.path.relpath(origin.main.parent, path.parent)).parts
            return len(steps), -len(parts[origin]), origin != alone

        return sorted(whole, key=unlikeliness)

    def programs(self) -> list[Origin]:
        """Those that are not parts of others."""
        parts = self._parts
        inner = {
            file
            for origin, files in parts.items()
            for file in files - {self._desk.identity(origin.main)}
        }
        return [origin for origin in parts if self._desk.identity(origin.main) not in inner]

    @cached_property
    def _parts(self) -> dict[Origin, frozenset[Path]]:
        entries = islice(self._entries(), _NEAREST_ENTRIES)
        paths = (Path(entry) for entry in entries if entry.name.lower().endswith(PROGRAM_SUFFIXES))
        origins = map(self._origin, sorted(paths))
        return {origin: self.parts_of(origin) for origin in dict.fromkeys(origins)}

    def _entries(self) -> Iterator[os.DirEntry[str]]:
        """The nearest first. The way up comes before any way down."""
        above = (folder for folder in self._folder.parents if folder.is_relative_to(self._top))
        waiting = deque([self._folder, *above])
        seen = set(waiting)
        while waiting:
            self._desk.stamp(waiting[0])
            with suppress(OSError, ValueError), os.scandir(waiting.popleft()) as entries:
                for entry in entries:
                    yield entry
                    if is_passed_over(entry.name) or not entry.is_dir(follow_symlinks=False):
                        continue
                    if (folder := Path(entry)) not in seen and not is_environment(folder):
                        waiting.append(folder)

    def _origin(self, path: Path) -> Origin:
        folder = path.parent
        sources = tuple(folder / name for name in self._project_in(folder).linked_with(path.name))
        return Origin(next(it for it in sources if it.parent == folder), sources)

    def parts_of(self, origin: Origin) -> frozenset[Path]:
        self._on_work()
        folder = origin.main.parent
        folders = [*(folder / name for name in self._project_in(folder).include), folder, self._top]
        graph = IncludeGraph(self._requests, [it.as_posix() for it in folders])
        names = (name for it in origin.sources for name in graph.reached_from(it.as_posix()))
        return frozenset(self._desk.identity(Path(name)) for name in names)

    def _usable_project(self, folder: Path) -> Project:
        with suppress(ProjectError):  # reading the program tells of that
            return self._desk.project_in(folder)
        return Project()

    def _requests_in(self, name: str) -> tuple[Request, ...] | None:
        self._on_work()
        stamp = self._desk.stamp(path := Path(name))
        if stamp is None or (isinstance(stamp, Saved) and not stamp.is_file):
            return None
        size = len(stamp) if isinstance(stamp, bytes) else stamp.size
        if size > min(SOURCE_BYTES, self._bytes_left):
            return ()
        self._bytes_left -= size
        return _typed_requests(stamp) if isinstance(stamp, bytes) else _saved_requests(path, stamp)


@lru_cache(maxsize=32)
def _typed_requests(data: bytes) -> tuple[Request, ...]:
    return requests_in(decode_text(data))


@lru_cache(maxsize=2 * _NEAREST_ENTRIES)
def _saved_requests(path: Path, stamp: Saved) -> tuple[Request, ...]:
    with suppress(OSError):
        return requests_in(decode_text(path.read_bytes()))
    return ()


class _DeskFiles(Files):
    """Names start from the program's folder. It or the editor's stands for the current folder."""

    def __init__(self, folder: Path, project: Project, desk: Desk) -> None:
        super().__init__([folder / name for name in project.include], roms.LIBRARY, desk)
        self._folder, self._root = folder, desk.root_of(folder) or folder

    def open(self, path: StrPath) -> SourceFile:
        return super().open(self._folder / path)

    def _folders(self, includer: SourceFile) -> Iterator[tuple[Path, str]]:
        *usual, _ = super()._folders(includer)
        yield from (*usual, (self._folder, ""), (self._root, ""))

    def _shown(self, path: Path) -> str:
        return _name_from(self._folder, path)

    def _count(self, size: int, name: str) -> None:
        if self._source_bytes + size > SOURCE_BYTES:
            message = f"{name} takes the source over {SOURCE_BYTES // MIB} MiB"
            help = "that is too much to check as you type; `vmasm` can still check it"
            raise AssemblyError([unplaced("file-too-large", message, help)])
        super()._count(size, name)


def _name_from(folder: Path, path: Path) -> str:
    if path.is_relative_to(roms.LIBRARY):
        return path.name
    name = Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()
    return f"./{name}" if name.startswith("lib/") else name  # or it would be the library's


class DeskReading(Reading):
    """`on_work` is called often, and may raise an exception to give the work up."""

    def __init__(self, origin: Origin, desk: Desk, on_work: Callable[[], None] = lambda: None):
        self.origin, desk, folder = origin, desk.afresh(), origin.main.parent
        self.project, problem = Project(), ""
        try:
            self.project = desk.project_in(folder)
        except ProjectError as error:
            problem = str(error).replace(f"{folder / PROJECT_FILE}: error: ", "")
        project = self.project
        names = [_name_from(folder, path) for path in origin.sources]
        files = _DeskFiles(folder, project, desk)
        machine = project.machine or Rom.machine.name
        try:
            super().__init__(
                names, files, project.dialect, _PROGRAM_BYTES, machine=machine, on_work=on_work
            )
            if self.size <= SMALL_CHARACTERS:
                self.diagnostics = self._analysis.advised()
            self.start_at(project.start)
        except OptionError as error:  # the dialect does not suit the machine, or there is no start
            problem = str(error).replace(": use ", "\nhelp: use ")
            if not files.sources:
                super().__init__(names, files, None, _PROGRAM_BYTES, on_work=on_work)
        self.stamps = desk.stamps
        self.paths = {name: file.path for name, file in self.source_files.items() if file.path}
        self._names = {desk.identity(path): name for name, path in self.paths.items()}
        if problem:  # `vmrun` would stop here, and the other errors may come of this one
            message, _, help = problem.partition("\nhelp: ")
            self.paths[PROJECT_FILE] = folder / PROJECT_FILE
            told = Diagnostic("error", "project", message, Location(PROJECT_FILE), help)
            self.rom, self.diagnostics = None, (told,)

    @property
    def size(self) -> int:
        return sum(map(len, self.texts.values()))

    def is_same_as(self, other: "DeskReading") -> bool:
        """Opening, saving or closing a file changes its stamp, but not this."""
        if self is other or not (self.rom and other.rom):
            return self is other
        mine, others = ((it.texts, it.project, it.rom and it.rom.identity) for it in (self, other))
        return mine == others

    def name_of(self, identity: Path) -> str | None:
        """What this reading calls a file, if it has read it."""
        return self._names.get(identity)
