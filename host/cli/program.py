"""The program that a command line names, with what its options and a tick32.toml say of it."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from host.base import programs
from host.base.project import Project, read_project
from host.base.quantities import quoted
from vm.base.errors import OptionError
from vm.machines import machine_named
from vm.rom import Rom

if TYPE_CHECKING:
    from assembler.driver import Assembly


class NamedProgram:
    def __init__(
        self,
        names: Sequence[str],
        options: argparse.Namespace,
        recorded_on: str | None = None,
        ignores_toml: bool = False,
        on_warning: programs.OnWarning = None,
    ) -> None:
        """`recorded_on` and `ignores_toml` are what a key script says."""
        self._names, self._options = names, options
        self._on_warning = on_warning or programs.print_warning
        self._is_bundled = programs.is_bundled(names[0])
        self._folder = folder = Path(names[0]).parent
        self.project = Project() if ignores_toml or self._is_bundled else read_project(folder)
        self._chosen = options.machine or recorded_on  # these win over a ROM's own machine
        self._machine = self._chosen or self.project.machine or Rom.machine.name
        include = (folder / name for name in self.project.include)
        self.files = programs.source_files([*options.include, *include])

    @property
    def readable_folder(self) -> Path:
        """Where the program finds files, unless an option says."""
        return self._folder / self.project.files if self.project.files else Path()

    def load(self) -> Rom:
        first, *others = self._names
        built = [
            name for name in self._names if programs.is_bundled(name) or programs.is_elf(Path(name))
        ]
        if built and others:
            advice = "\nhelp: a program's own arguments go after `--`" * (built[0] != first)
            raise OptionError(f"{built[0]} is not a source, and only sources can be linked{advice}")
        if self._is_bundled:
            source = programs.bundled_source(first, self._machine)
            return programs.as_bundled(self._assembled([source], "gnu").rom, first)
        if built:
            from vm.elf.reader import read_elf_file

            machine = machine_named(self._machine)
            rom = read_elf_file(Path(first), machine)
            return rom.for_machine(machine) if self._chosen else rom
        return self.assemble().rom

    def assemble(self) -> "Assembly":
        """It prints the warnings, unless `on_warning` takes them."""
        paths = list(map(Path, self._names))
        if len(paths) == 1 and paths[0].name in self.project.sources:
            paths = [self._folder / name for name in self.project.sources]
        return self._assembled(paths, self._options.dialect or self.project.dialect)

    def _assembled(self, paths: Sequence[Path], dialect: str | None) -> "Assembly":
        options, start = self._options, self._options.start or self.project.start
        if (dialect or machine_named(self._machine).dialect) != "venus":
            for name, value in options.defines.items():
                if isinstance(value, str):
                    raise OptionError(
                        f"-D {name}: {quoted(value)} is not a whole number of 32 bits"
                    )
        done = programs.assemble_paths(paths, self.files, options.defines, dialect, self._machine)
        for warning in done.warnings:
            if not (start and warning.code == "skipped-entry"):
                self._on_warning(warning)
        rom = replace(done.rom, name=Path(self._names[0]).name)
        return done._replace(rom=programs.starting_at(rom, start))
