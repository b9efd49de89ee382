"""Where files are kept: in memory, or on the disk. Nothing else in the assembler does any I/O."""

import errno
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from vm.base.files import read_at_most

Entry = Literal["file", "folder", "other", None]  # other is a device or a pipe; None is nothing


class Storage:
    """Files that are held in memory. These methods are all that the assembler asks about files."""

    def __init__(self, held: Mapping[Path, bytes] | None = None) -> None:
        self._held = {self.identity(path): data for path, data in (held or {}).items()}

    def identity(self, path: Path) -> Path:
        """The same for every path that leads to one file."""
        return Path(os.path.normpath(path))

    def is_link(self, path: Path) -> bool:
        return False

    def entry(self, path: Path) -> Entry:
        path = self.identity(path)
        if path in self._held:
            return "file"
        return "folder" if any(path in file.parents for file in self._held) else None

    def file_names(self, folder: Path) -> list[str]:
        folder = self.identity(folder)
        return [file.name for file in self._held if file.parent == folder]

    def size(self, path: Path) -> int:
        return len(self._held[self.identity(path)])

    def read(self, path: Path, most: int, skip: int = 0) -> bytes:
        if self.identity(path) not in self._held:
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
        return self._held[self.identity(path)][skip : skip + most]


class Disk(Storage):
    """The real files. Those that are held, such as an editor's unsaved ones, lie over them."""

    def identity(self, path: Path) -> Path:
        return Path(os.path.realpath(path))

    def is_link(self, path: Path) -> bool:
        return path.is_symlink()

    def entry(self, path: Path) -> Entry:
        if os.path.exists(path):
            return "file" if os.path.isfile(path) else "folder" if os.path.isdir(path) else "other"
        with suppress(OSError, ValueError):  # no file can have such a name
            return super().entry(path)
        return None

    def file_names(self, folder: Path) -> list[str]:
        names = []
        with suppress(OSError, ValueError):
            names += super().file_names(folder)
            names += [entry.name for entry in os.scandir(folder) if entry.is_file()]
        return names

    def size(self, path: Path) -> int:
        return super().size(path) if self.identity(path) in self._held else os.path.getsize(path)

    def read(self, path: Path, most: int, skip: int = 0) -> bytes:
        if self.identity(path) in self._held:
            return super().read(path, most, skip)
        with path.open("rb") as stream:
            if skip:
                stream.seek(skip)
            return read_at_most(stream, most)
