"""A program as it stands in an editor, right or wrong."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import roms
from assembler import limits
from assembler.analysis import analyze
from assembler.syntax.source import Files
from assembler.syntax.storage import Storage
from vm.base.diagnostics import Location


@cache
def _library() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in roms.LIBRARY.glob("*.inc")}


class Reading:
    """Each file goes by the name that messages show: its path, or `lib/NAME` in the library."""

    def __init__(
        self,
        sources: Sequence[str],
        held: Mapping[str, bytes],
        dialect: str | None = None,
        most_bytes: int = limits.IMAGE_BYTES,
    ) -> None:
        """Assemble `sources`. They can include only what is `held`, and the library."""
        storage = Storage(_library() | {Path(name): data for name, data in held.items()})
        self.files = files = Files(library=roms.LIBRARY, storage=storage)
        found = analyze(sources, files, dialect=dialect, most_bytes=most_bytes)
        self.diagnostics, self.rom, self.symbols, self.outputs = found
        # A ROM names files from the main source's folder.
        self._shown = {name: file.shown for name, file in files.sources.items()}
        self.texts = {file.shown: file.text for file in files.sources.values()}

    def shown(self, location: Location) -> Location:
        """A place that the ROM gave, with its file named as the editor does."""
        return location._replace(file=self._shown.get(location.file, location.file))

    def name_in_rom(self, file: str) -> str | None:
        return next((name for name, shown in self._shown.items() if shown == file), None)
