"""The programs that have been read, each kept until one of its files changes."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import roms
from host.editors.desk import Stamps
from host.editors.lsp.documents import Document, Documents
from host.editors.lsp.worker import WorkerThread
from host.editors.programs import SMALL_CHARACTERS, DeskReading, Neighbourhood, Origin
from host.language.navigation import Outlined, outline
from vm.base.units import MIB

_SEARCHED_CHARACTERS = 4 * MIB  # of the programs that are not open


class Opened(NamedTuple):
    """A document as a part of its program."""

    documents: Documents
    document: Document
    reading: DeskReading
    name: str


class _Outline(NamedTuple):
    stamps: Stamps
    size: int
    symbols: list[tuple[Path, Outlined]]


class Shelf:
    """Only the worker uses it."""

    def __init__(self, worker: WorkerThread) -> None:
        self._worker, self.on_work = worker, worker.on_work
        self._readings: dict[Origin, DeskReading] = {}
        self._with_symbols: dict[Origin, DeskReading] = {}
        self._nearby: dict[tuple[Path, Path | None], Neighbourhood] = {}
        self._outlines: dict[Origin, _Outline] = {}

    def origins(self, documents: Documents, path: Path) -> list[Origin]:
        """Of the programs that hold a file, those that are open come first."""
        desk, path = documents.desk, Path(os.path.normpath(path))
        identity = desk.identity(path)
        if identity.is_relative_to(desk.identity(roms.LIBRARY)):
            users = [
                origin
                for origin, reading in self._readings.items()
                if origin.main in documents.unsaved and reading.name_of(identity)
            ]
            return sorted(users, key=lambda it: it.main == path) or [Origin(path, (path,))]
        found = self._around(documents, path.parent).holding(path)
        return sorted(found, key=lambda origin: origin.main not in documents.unsaved)

    def reading(self, documents: Documents, origin: Origin) -> DeskReading:
        known = self._readings.get(origin)
        if not known or not documents.desk.still_has(known.stamps):
            known = self._readings[origin] = DeskReading(origin, documents.desk, self.on_work)
        return known

    def opened(self, documents: Documents, document: Document) -> Opened:
        self._worker.turn_to(document.uri)
        reading = self.reading(documents, self.origins(documents, document.path)[0])
        return _in_reading(documents, document, reading)

    def lately(self, documents: Documents, document: Document) -> Opened:
        """With symbols, and soon: a large program's may be a few keys old."""
        older = self._with_symbols.get(self.origins(documents, document.path)[0])
        if older and older.size > SMALL_CHARACTERS:
            return _in_reading(documents, document, older)
        return self.opened(documents, document)

    def unread(self, documents: Documents, reading: DeskReading) -> dict[str, str]:
        """By name, the texts that its program includes in a skipped `.if`, or after a bad error."""
        parts = self._around(documents, reading.origin.main.parent).parts_of(reading.origin)
        return {it.name: documents.at(it).text.text for it in parts if not reading.name_of(it)}

    def find_symbols(self) -> None:
        """Before they are asked for."""
        for origin, reading in self._readings.items():
            if reading.symbols:
                self._with_symbols[origin] = reading

    def keep_only(self, origins: Iterable[Origin]) -> None:
        for origin in self._readings.keys() - origins:
            del self._readings[origin]
            self._with_symbols.pop(origin, None)

    def all_symbols(self, documents: Documents) -> Iterator[tuple[Path, Outlined]]:
        """Of the open programs, and then of others in the editor's folders."""
        desk, room = documents.desk, _SEARCHED_CHARACTERS
        origins = [self.origins(documents, it.path)[0] for it in documents.opened.values()]
        for root in documents.roots:
            origins += self._around(documents, root).programs()
        for origin in dict.fromkeys(origins):
            known = self._outlines.get(origin)
            if not known or not desk.still_has(known.stamps):
                known = self._outlines[origin] = self._outline(documents, origin)
            yield from known.symbols
            if (room := room - known.size) < 0:
                return

    def _around(self, documents: Documents, folder: Path) -> Neighbourhood:
        key = (folder, documents.desk.root_of(folder))
        if key not in self._nearby or not self._nearby[key].is_current(documents.desk):
            self._nearby[key] = Neighbourhood(folder, documents.desk, self.on_work)
        return self._nearby[key]

    def _outline(self, documents: Documents, origin: Origin) -> _Outline:
        if origin in self._readings:
            reading = self.reading(documents, origin)
        else:
            reading = DeskReading(origin, documents.desk, self.on_work)
        own = [it for it in outline(reading) if reading.source_files[it.place.file].is_users]
        symbols = [(reading.paths[it.place.file], it) for it in own]
        return _Outline(reading.stamps, reading.size, symbols)


def _in_reading(documents: Documents, document: Document, reading: DeskReading) -> Opened:
    name = reading.name_of(documents.desk.identity(document.path))
    return Opened(documents, document, reading, name or "")
