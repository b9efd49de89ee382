"""The files that GDB reads for itself, and the command that points it at them."""

import os
import shutil
from contextlib import suppress
from pathlib import Path, PurePath

from vm.base.files import write_whole
from vm.rom import Rom

_GDB_NAMES = ("gdb-multiarch", "riscv64-unknown-elf-gdb", "riscv32-unknown-elf-gdb", "gdb")


def gdb_command(rom: Rom, program: str, folder: Path, address: str) -> list[str]:
    """Save in `folder` whatever GDB needs that may be no file yet: the ELF and the sources."""
    command = [next(filter(shutil.which, _GDB_NAMES), _GDB_NAMES[0]), "-q"]
    if rom.file_bytes is None:
        program = str(folder / f"{PurePath(rom.name).stem}.rom")
        rom.save(program)
    if rom.sources:
        _save_sources(rom, folder / "sources")
        command += ["-d", str(folder / "sources")]
    return [*command, os.path.abspath(program), "-ex", f"target remote {address}"]


def _save_sources(rom: Rom, folder: Path) -> None:
    for name, text in rom.sources.items():
        path = PurePath(name)
        # Nothing may land outside the folder. GDB also looks for a file by its last name alone.
        place = folder / (path.name if path.anchor or ".." in path.parts else path)
        with suppress(OSError, ValueError):  # a name that this system cannot have: GDB will say so
            place.parent.mkdir(parents=True, exist_ok=True)
            write_whole(place, text.encode())
            os.utime(place, (1, 1))  # or GDB would warn that it is newer than the program
