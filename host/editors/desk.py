"""The files as someone in an editor has them: the disk, with unsaved texts laid over it."""

import os
import stat
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from assembler.syntax.storage import Disk, Entry
from host.base.project import PROJECT_FILE, Project, read_project


class Saved(NamedTuple):
    is_file: bool
    size: int
    version: tuple[int, ...]


Stamp = bytes | Saved | None  # it changes when the file does, or the names in the folder
Stamps = Mapping[Path, Stamp]


class Desk(Disk):
    """It notes the stamp of each file that it is asked about."""

    def __init__(
        self, unsaved: Mapping[Path, bytes] | None = None, roots: Sequence[Path] = ()
    ) -> None:
        """`roots` are the folders that the editor has open."""
        self._identities: dict[Path, Path] = {}
        super().__init__(unsaved)
        self._open_ones = set(map(_stamp_on_disk, self._held))
        self.roots = roots
        self.stamps: dict[Path, Stamp] = {}

    def afresh(self, changed: Mapping[Path, bytes] | None = None) -> "Desk":
        """With no stamps yet."""
        return Desk({**self._held, **(changed or {})}, self.roots)

    def root_of(self, path: Path) -> Path | None:
        return min((root for root in self.roots if path.is_relative_to(root)), default=None)

    def stamp(self, path: Path) -> Stamp:
        if path not in self.stamps:
            # Following links is slow, so it is left out for a file that cannot be an open one.
            saved = _stamp_on_disk(path)
            may_be_open = not saved or saved in self._open_ones or path in self._held
            self.stamps[path] = self._held.get(self.identity(path), saved) if may_be_open else saved
        return self.stamps[path]

    def still_has(self, stamps: Stamps) -> bool:
        return all(self.stamp(path) == stamp for path, stamp in stamps.items())

    def project_in(self, folder: Path) -> Project:
        """What its tick32.toml says. It raises ProjectError."""
        stamp = self.stamp(folder / PROJECT_FILE)
        return read_project(folder, unsaved=stamp if isinstance(stamp, bytes) else None)

    def identity(self, path: Path) -> Path:
        if path not in self._identities:
            self._identities[path] = path if "\0" in str(path) else super().identity(path)
        return self._identities[path]

    def entry(self, path: Path) -> Entry:
        self.stamp(path)
        return super().entry(path)

    def read(self, path: Path, most: int, skip: int = 0) -> bytes:
        if self.entry(path) == "other":  # a pipe would never answer
            raise OSError(0, "it is not an ordinary file")
        return super().read(path, most, skip)


def _stamp_on_disk(path: Path) -> Saved | None:
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    version = (found.st_mtime_ns, found.st_ctime_ns, found.st_ino)
    return Saved(stat.S_ISREG(found.st_mode), found.st_size, version)
