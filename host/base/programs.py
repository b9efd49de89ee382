"""Whatever the user calls a program, as a Rom: an ELF file, a source or a bundled game."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import roms
from assembler.diagnostics import AssemblyError, unplaced
from assembler.syntax.source import ConfinedFiles, Files, SourceFile, StrPath
from host.base.streams import tell
from vm.base.diagnostics import Diagnostic
from vm.base.errors import OptionError, RomError
from vm.base.spelling import did_you_mean
from vm.machines import machine_named
from vm.machines.description import Description
from vm.machines.tick32 import TICK32
from vm.rom import Rom

if TYPE_CHECKING:
    from assembler.driver import Assembly

Defines = Mapping[str, int | str] | None
OnWarning = Callable[[Diagnostic], object] | None

_ROM_SUFFIXES = (".rom", ".elf", ".o", ".out", ".bin")
_ELF_MAGIC = b"\x7fELF"


def load_rom(
    program: StrPath,
    *,
    include: Iterable[StrPath] = (),
    defines: Defines = None,
    dialect: str | None = None,
    machine: str | None = None,
    on_warning: OnWarning = None,
) -> Rom:
    """Read a ROM or another ELF executable, assemble a source, or build a bundled game.

    `include`, `defines`, `dialect` and `machine` are `-I`, `-D`, `--dialect` and `--machine`.
    `on_warning` is called with each of the assembler's warnings, whose `str` is the full message.
    """
    chosen = _described(machine)
    path = Path(program)
    name = path.name
    if is_bundled(program):
        source = bundled_source(name, machine)
        assembly = assemble_paths([source], source_files(include), defines, "gnu", machine)
        return as_bundled(_finish(assembly, name, on_warning), name)
    if is_elf(path):
        from vm.elf.reader import read_elf_file

        rom = read_elf_file(path, chosen)
        return rom if machine is None else rom.for_machine(chosen)
    assembly = assemble_paths([path], source_files(include), defines, dialect, machine)
    return _finish(assembly, name, on_warning)


def assemble(
    text: str,
    *,
    include: Iterable[StrPath] = (),
    defines: Defines = None,
    dialect: str | None = None,
    machine: str | None = None,
    on_warning: OnWarning = None,
) -> Rom:
    """Assemble `text`. Messages and the line table call it program.s."""
    from assembler.driver import assemble_files

    files = source_files(include)
    source = files.add_text(text, "program.s")
    assembly = assemble_files([source], files, defines or {}, dialect, machine=_described(machine))
    return _finish(assembly, "program", on_warning)


def assemble_confined(
    sources: list[SourceFile],
    files: ConfinedFiles,
    most_bytes: int,
    on_warning: OnWarning = None,
    machine: str | None = None,
    dialect: str | None = None,
) -> Rom:
    """Link sources that are not trusted, and that `files` has opened. The first names the ROM."""
    from assembler.driver import assemble_files

    assembly = assemble_files(sources, files, {}, dialect, most_bytes, _described(machine))
    return _finish(assembly, sources[0].name, on_warning)


def source_files(include: Iterable[StrPath] = ()) -> Files:
    """Where `.include` looks: these folders, then the library."""
    folders = [include] if isinstance(include, str | os.PathLike) else include
    return Files(folders, roms.LIBRARY)


def assemble_paths(
    paths: Iterable[StrPath],
    files: Files,
    defines: Defines = None,
    dialect: str | None = None,
    machine: str | None = None,
) -> "Assembly":
    """Assemble several sources and link them into one ROM."""
    from assembler.driver import assemble_files

    sources = [files.open(path) for path in paths]
    try:
        return assemble_files(sources, files, defines or {}, dialect, machine=_described(machine))
    except AssemblyError:
        if name := next((it.name for it in sources if it.name.endswith((".c", ".cpp"))), None):
            help = "compile it with GCC, as the manual's page on C shows, and name the ELF file"
            raise AssemblyError(
                [unplaced("unusable-file", f"{name} is not assembly", help)]
            ) from None
        raise


def starting_at(rom: Rom, label: str | None) -> Rom:
    """An assembled program that begins at `label`, as `--start` asks."""
    # As in RARS, `main` counts only if there is one. Start-up code may be calling it already.
    is_called = any(section.name == ".start" for section in rom.sections)
    has_main = any(symbol.name == "main" for symbol in rom.symbol_table)
    if label is None or (label == "main" and (is_called or not has_main)):
        return rom
    try:
        symbol = rom.find_symbol(label)
    except OptionError as error:
        raise OptionError(f"cannot start at `{label}`: {error}") from None
    if symbol.kind != "code":
        raise OptionError(f"cannot start at `{label}`: it is not a label in the code")
    return replace(rom, entry=symbol.value)


def print_warning(warning: Diagnostic) -> None:
    """An `on_warning` for commands."""
    tell(f"{warning}\n")


def _described(machine: str | None) -> Description:
    return TICK32 if machine is None else machine_named(machine)


def _finish(assembly: "Assembly", name: str, on_warning: OnWarning) -> Rom:
    if on_warning:
        for warning in assembly.warnings:
            on_warning(warning)
    return replace(assembly.rom, name=name)


def bundled_source(name: str, machine: str | None) -> Path:
    if _described(machine).layout:
        raise OptionError(f"{name} needs the devices of tick32, and cannot run on {machine}")
    return roms.BUNDLED[name][0]


def as_bundled(rom: Rom, name: str) -> Rom:
    """The game called `name`, which gives way to an earlier release for a recording of that."""
    return replace(rom, name=name, find_release=partial(_released, name))


@lru_cache(maxsize=16)  # or each machine of a sweep would read the file again
def _released(name: str, identity: str) -> Rom | None:
    path = roms.RELEASED / f"{Path(name).stem}-{identity}.rom"
    if not os.path.isfile(path):
        return None
    return replace(load_rom(path), name=f"{name} (an earlier release)")


def is_bundled(program: StrPath) -> bool:
    return os.fspath(program) in roms.BUNDLED and not os.path.isfile(program)


def is_elf(path: Path) -> bool:
    """Whether it is one or is named like one, so that a damaged ROM is not read as source."""
    if os.path.isdir(path):
        raise RomError(f"{path} is a folder, not a program")
    if not os.path.exists(path):
        raise RomError(f"there is no file {path}{_suggestion(path)}")
    if path.suffix.lower() in _ROM_SUFFIXES:
        return True
    if not path.is_file():  # looking into a pipe would use up its first bytes
        return False
    try:
        with path.open("rb") as stream:
            return stream.read(len(_ELF_MAGIC)) == _ELF_MAGIC
    except OSError as error:
        raise RomError(f"cannot read {path}: {error.strerror}") from None


def _suggestion(path: Path) -> str:
    try:
        neighbours = os.listdir(path.parent)
    except (OSError, ValueError):
        neighbours = []
    question = did_you_mean(path.name, [*roms.BUNDLED, *neighbours])
    return f"; {question}" if question else ""
