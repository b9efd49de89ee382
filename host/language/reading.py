"""A program as it stands in an editor, right or wrong."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

import roms
from assembler import limits
from assembler.analysis import SourceSymbol, analyze
from assembler.driver import with_dialects
from assembler.syntax.lexer import Line
from assembler.syntax.source import Files, SourceFile
from assembler.syntax.storage import Storage
from host.base.programs import starting_at
from host.language.statements import statements_by_row
from host.language.syntax import Syntax, syntax_of
from vm.base.diagnostics import Diagnostic, Edit, Fix, Location
from vm.machines import machine_named
from vm.machines.description import Description
from vm.machines.tick32 import TICK32


@cache
def _library() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in roms.LIBRARY.glob("*.inc")}


class _EditorFiles(Files):
    def _shown(self, path: Path) -> str:
        """An editor has one name for a file, even if it is included as `sub/../name`."""
        return posixpath.normpath(path.as_posix())


class Reading:
    """Each file goes by the name that messages show: its path, or `lib/NAME` in the library."""

    def __init__(
        self,
        sources: Sequence[str],
        held: Mapping[str, bytes] | Files,
        dialect: str | None = None,
        most_bytes: int = limits.IMAGE_BYTES,
        *,
        machine: Description | str = TICK32,
        include: Sequence[str] = (),
        on_work: Callable[[], None] = lambda: None,
    ) -> None:
        """Assemble `sources`. They can include only what is `held`, and the library."""
        if not isinstance(held, Files):
            storage = Storage(_library() | {Path(name): data for name, data in held.items()})
            held = _EditorFiles(include, roms.LIBRARY, storage)
        self.files = files = held
        self.description = machine_named(machine) if isinstance(machine, str) else machine
        self._analysis = found = analyze(
            sources, files, None, dialect, self.description, most_bytes, on_work
        )
        self.diagnostics, self.rom, self.outputs = found.diagnostics, found.rom, found.outputs
        # A ROM names files from the main source's folder.
        self._shown = {name: file.shown for name, file in files.sources.items()}
        self.texts = {file.shown: file.text for file in files.sources.values()}
        self.source_files = {file.shown: file for file in files.sources.values()}
        self._sources, self._dialect = sources, dialect
        self._statements: dict[str, dict[int, list[Line]]] = {}

    @property
    def symbols(self) -> Sequence[SourceSymbol]:
        return self._analysis.symbols

    def start_at(self, label: str | None) -> None:
        if label:
            self.rom = self.rom and starting_at(self.rom, label)
            self.diagnostics = tuple(it for it in self.diagnostics if it.code != "skipped-entry")

    def shown(self, location: Location) -> Location:
        """A place that the ROM gave, with its file named as the editor does."""
        return location._replace(file=self._shown.get(location.file, location.file))

    def as_edited(self, told: Diagnostic) -> Diagnostic:
        """One about a run, with all its places `shown`."""
        return told._replace(
            location=told.location and self.shown(told.location),
            notes=tuple(it._replace(location=self.shown(it.location)) for it in told.notes),
            fixes=tuple(
                Fix(title, tuple(Edit(self.shown(place), text) for place, text in edits))
                for title, edits in told.fixes
            ),
        )

    def name_in_rom(self, file: str) -> str | None:
        return next((name for name, shown in self._shown.items() if shown == file), None)

    def syntax(self, file: str) -> Syntax:
        """An included file has its program's dialect, but the library always has GNU's."""
        if file in self.source_files and not self.source_files[file].is_users:
            return syntax_of("gnu", self.description.name)
        program = file if file in self._sources else next(iter(self._sources), file)
        dialect = with_dialects([SourceFile(program, "")], self._dialect, self.description)[0][1]
        return syntax_of(dialect, self.description.name)

    def statements(self, file: str) -> Mapping[int, Sequence[Line]]:
        """By the number of their line. A line with only a comment has none."""
        if file not in self._statements:
            self._statements[file] = statements_by_row(self.texts.get(file, ""))
        return self._statements[file]
