"""A program's source files as an editor knows them: by a path, or else by a number."""

import os
from functools import cached_property
from pathlib import Path, PurePosixPath

import roms
from host.base.source_files import find_source, read_source
from host.debugger.engine.session import Session
from host.editors.dap.launching import Launched
from host.editors.dap.wire import Details, Json, Wire
from vm.base.decoding import normalize_text
from vm.base.diagnostics import Diagnostic
from vm.base.errors import OptionError


def file_json(path: str | Path) -> Json:
    return {"name": os.path.basename(path), "path": os.path.abspath(path)}


def real_name(path: str | Path) -> str:
    """The same for every spelling of one file's path."""
    return os.path.normcase(os.path.realpath(path))


class SourceMap:
    def __init__(self, wire: Wire, session: Session, launched: Launched) -> None:
        self._wire, self._rom, self._launched = wire, session.rom, launched
        self._sources, self.first_column = session.sources, wire.first_column

    def at(self, address: int) -> Json:
        """`source` and `line`, if they are known."""
        line = self._rom.line_at(address)
        if line is None or (source := self._source(line.file)) is None:
            return {}
        return {"source": source, "line": line.line - 1 + self._wire.first_line}

    def of_report(self, report: Diagnostic) -> Json:
        address = report.location and report.location.address
        return {} if address is None else self.at(address)

    def file_of(self, source: Details) -> str:
        """The ROM's name for it."""
        if number := source.amount("sourceReference"):
            if number > len(self._sources.files):
                raise OptionError(f"there is no source number {number}")
            return self._sources.files[number - 1]
        if (file := self._by_path.get(real_name(source.need("path", str)))) is None:
            raise OptionError(f"this file is not a part of {self._rom.name}")
        if not self._holds(self._paths[file], file):
            raise OptionError("this file has changed since the program started; Restart loads it")
        return file

    def edited(self) -> list[str]:
        """The names of the files that have been saved with another text since the launch."""
        own = (file for file in self._paths if not self._rom.is_library(file))
        return [self._paths[it].name for it in own if not self._holds(self._paths[it], it)]

    def text(self, source: Details) -> str:
        file = self.file_of(source)
        return self._rom.sources.get(file) or read_source(file, self._launched.folder)

    def _source(self, file: str) -> Json | None:
        if file in self._paths:
            return file_json(self._paths[file])
        if file not in self._rom.sources:
            return None
        number = self._sources.files.index(file) + 1
        name = PurePosixPath(file).name
        return {"name": name, "sourceReference": number, "origin": f"inside {self._rom.name}"}

    @cached_property
    def _paths(self) -> dict[str, Path]:
        return {file: path for file in self._sources.files if (path := self._find(file))}

    @cached_property
    def _by_path(self) -> dict[str, str]:
        return {real_name(path): file for file, path in self._paths.items()}

    def _find(self, file: str) -> Path | None:
        if file in self._launched.paths:
            return self._launched.paths[file]
        if self._rom.is_library(file):
            path = find_source(PurePosixPath(file).name, roms.LIBRARY)
        else:
            path = find_source(file, self._launched.folder)
        return path if path and self._holds(path, file) else None

    def _holds(self, path: Path, file: str) -> bool:
        """Whether it has the text that the ROM carries, if that carries any."""
        carried = self._rom.sources.get(file)
        return carried is None or carried == normalize_text(read_source(path.name, path.parent))
