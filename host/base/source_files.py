"""Finding the source of a program that does not carry it, such as one from GCC."""

from pathlib import Path, PurePosixPath

from vm.base.decoding import decode_text
from vm.base.units import MIB

_MAX_FILE_BYTES = 16 * MIB
_MOST_PARTS = 8


def read_source(file: str, folder: Path) -> str:
    """The text of the file that `find_source` gives, or nothing."""
    path = find_source(file, folder)
    try:
        return decode_text(path.read_bytes()) if path else ""
    except OSError:
        return ""


def find_source(file: str, folder: Path) -> Path | None:
    """A file that the line table names. `folder` holds the program.

    A project that has moved is found by the end of the path, and one with a folder for what it
    builds by looking one level up.
    """
    parts = PurePosixPath(file).parts[-_MOST_PARTS:]
    ends = [Path(*parts[start:]) for start in range(len(parts))]
    moved = (place / end for end in ends for place in (folder, folder / ".."))
    for path in (folder / file, Path(file), *moved):
        try:
            if path.is_file() and path.stat().st_size <= _MAX_FILE_BYTES:
                return path
        except (OSError, ValueError):
            continue
    return None
