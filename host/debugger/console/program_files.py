"""The files that the program was made from, and whether they have changed since."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from vm.base.errors import OptionError
from vm.machine import Machine


class Booted(NamedTuple):
    machine: Machine
    script_end: int | None
    paths: list[Path]  # of all that was read to make it


class _Version(NamedTuple):
    stamp: tuple[int, int]
    digest: bytes


class ProgramFiles:
    def __init__(self, program: Path, boot: Callable[[], Booted]) -> None:
        self.program, self._boot = program, boot
        self._loaded: dict[Path, _Version] = {}
        self._seen: dict[Path, _Version] = {}
        self._stream: Path | None = None

    def boot(self) -> Booted:
        """Read them all, and make a machine. If that fails, they still count as changed."""
        if self._stream:
            raise OptionError(f"{self._stream} is not an ordinary file, so it cannot be read again")
        booted = self._boot()
        versions = {path: self._version(path) for path in booted.paths}
        self._loaded = {path: version for path, version in versions.items() if version}
        self._stream = next((p for p in booted.paths if p.exists() and not p.is_file()), None)
        return booted

    def changed(self) -> list[Path]:
        """Saving the same text again is no change, and neither is deleting the file."""
        now = {path: self._version(path) or old for path, old in self._loaded.items()}
        return sorted(path for path in now if now[path].digest != self._loaded[path].digest)

    def _version(self, path: Path) -> _Version | None:
        try:
            if not path.is_file():
                return None
            status, seen = path.stat(), self._seen.get(path)
            stamp = (status.st_mtime_ns, status.st_size)
            if seen is None or seen.stamp != stamp:
                with path.open("rb") as stream:
                    seen = _Version(stamp, hashlib.file_digest(stream, "sha256").digest())
        except OSError:
            return None
        self._seen[path] = seen
        return seen
