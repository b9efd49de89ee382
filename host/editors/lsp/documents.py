"""What an editor has open at one moment, and places in it."""

import os
import posixpath
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from lsprotocol import types
from pygls.uris import to_fs_path

from host.editors.desk import Desk
from host.editors.lsp.text import EditorText
from host.editors.programs import SOURCE_BYTES, DeskReading
from vm.base.decoding import decode_text
from vm.base.diagnostics import Edit, Location
from vm.base.text import printable


class Document(NamedTuple):
    uri: str
    path: Path
    version: int
    text: EditorText


def real_path(uri: str) -> Path | None:
    try:
        name = to_fs_path(uri)
    except ValueError:
        return None
    return Path(os.path.abspath(name)) if name and "\0" not in name else None


def path_for(uri: str, roots: Sequence[Path]) -> Path:
    """A text that is no file, such as an untitled one, is taken to lie in the editor's folder."""
    scheme, _, rest = uri.partition(":")
    name = printable(f"({scheme}) {posixpath.basename(unquote(rest.partition('?')[0]))}")
    return real_path(uri) or next(iter(roots), Path.home()) / name.replace("/", " ")[-100:]


class Documents:
    """It never changes, so the worker can use it while the next edit comes in."""

    def __init__(
        self, opened: Mapping[str, Document], roots: Sequence[Path], encoding: str
    ) -> None:
        """`opened` is by URI, and ends with the one that was changed last."""
        self.opened, self.roots, self._encoding = opened, roots, encoding
        self._closed: dict[Path, Document] = {}

    @cached_property
    def unsaved(self) -> dict[Path, bytes]:
        return {
            document.path: document.text.text[: SOURCE_BYTES + 1].encode(errors="replace")
            for document in self.opened.values()
        }

    @cached_property
    def desk(self) -> Desk:
        return Desk(self.unsaved, self.roots)

    @cached_property
    def _by_identity(self) -> dict[Path, Document]:
        return {self.desk.identity(document.path): document for document in self.opened.values()}

    def called(self, reading: DeskReading, name: str) -> Document:
        """A file of the reading, open or not. For a name that is none, the main source."""
        return self.at(reading.paths.get(name, reading.origin.main))

    def location(self, reading: DeskReading, place: Location) -> types.Location:
        if place.file not in reading.paths:
            return self.location_in(reading.origin.main, Location(""))
        return self.location_in(reading.paths[place.file], place)

    def location_in(self, path: Path, place: Location) -> types.Location:
        document = self.at(path)
        return types.Location(document.uri, document.text.range(place))

    def at(self, path: Path) -> Document:
        if document := self._by_identity.get(self.desk.identity(path)):
            return document
        if path not in self._closed:
            data = b""
            with suppress(OSError):
                data = self.desk.read(path, SOURCE_BYTES)
            text = EditorText(decode_text(data), self._encoding)  # editors drop a BOM too
            self._closed[path] = Document(Path(os.path.normpath(path)).as_uri(), path, -1, text)
        return self._closed[path]

    def changes(
        self, reading: DeskReading, edits: Sequence[Edit]
    ) -> dict[str, list[types.TextEdit]]:
        changes: dict[str, list[types.TextEdit]] = {}
        for (file, line, column, width, *_), new in edits:
            uri, _, _, text = self.called(reading, file)
            edit = types.TextEdit(text.span(line, column, width), new.replace("\n", text.line_end))
            changes.setdefault(uri, []).append(edit)
        return changes
