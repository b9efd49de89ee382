"""The text of a program's source files: from the ROM itself, or else from the disk."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from host.base.quantities import quoted
from host.base.source_files import find_source, read_source
from vm.base.errors import OptionError
from vm.base.spelling import did_you_mean
from vm.base.text import printable
from vm.rom import Rom


class Sources:
    def __init__(self, rom: Rom, folder: Path) -> None:
        """`folder` holds the program's file."""
        self._rom, self._folder = rom, folder
        self._rows: dict[str, list[str]] = {}

    @cached_property
    def files(self) -> list[str]:
        return sorted({line.file for line in self._rom.lines} | set(self._rom.sources))

    def find(self, name: str) -> str:
        """The file that `name`, or a path that ends with it, stands for."""
        name = name.replace("\\", "/").removeprefix("./")
        if name in self.files:
            return name
        found = [file for file in self.files if file.endswith(f"/{name}")]
        found = found or [file for file in self.files if name.endswith(f"/{file}")]
        if len(found) > 1:
            raise OptionError(f"{quoted(name)} could be {' or '.join(found)}")
        if not found:
            advice = did_you_mean(name, self.files) or "`info sources` lists them"
            raise OptionError(f"{self._rom.name} has no source file {quoted(name)}; {advice}")
        return found[0]

    def keep_text_at(self, address: int) -> None:
        """Read that line's file now, while it is still what the program was built from."""
        if line := self._rom.line_at(address):
            self.rows(line.file)

    def newer_than(self, program: Path) -> list[str]:
        """Of the files that have been shown from the disk, those that were saved after it."""
        newer = []
        for file in self._rows.keys() - self._rom.sources.keys():
            with suppress(OSError):
                path = find_source(file, self._folder)
                if path and path.stat().st_mtime > program.stat().st_mtime:
                    newer.append(file)
        return sorted(newer)

    def rows(self, file: str) -> list[str]:
        """Its lines, fit to print; none if the text cannot be had."""
        if file not in self._rows:
            text = self._rom.sources.get(file) or read_source(file, self._folder)
            rows = text.removesuffix("\n").split("\n") if text else []
            self._rows[file] = [printable(row.expandtabs().rstrip()) for row in rows]
        return self._rows[file]
