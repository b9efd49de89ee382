"""Unpacking zip files that are not trusted. Nothing lands outside the folder, or as a link."""

import zipfile
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from assembler.source import ConfinedFiles
from host.course.submission import SubmissionError, is_clutter
from vm.memory_map import MIB

MOST_FILES = 2000
MOST_BYTES = 64 * MIB
_NAMES_ARE_UTF8 = 0x800


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def kept_bytes(name: str) -> int:
    """How much of a file is worth copying: a longer one is refused when it is used."""
    return MOST_BYTES if is_zip(name) else ConfinedFiles.MOST_BYTES + 1


def unpack(archive: Path, folder: Path, *, is_one_student: bool = True) -> None:
    """A whole class has no limits, since one student could use them up."""
    try:
        with zipfile.ZipFile(archive) as opened:
            members = [(parts, m) for m in opened.infolist() if (parts := _parts(m))]
            size = sum(min(m.file_size, kept_bytes(m.filename)) for _, m in members)
            if is_one_student and (len(members) > MOST_FILES or size > MOST_BYTES):
                raise SubmissionError(
                    f"{archive.name} holds more than {MOST_FILES} files or {MOST_BYTES // MIB} MiB"
                )
            for parts, member in members:
                _extract(opened, member, folder.joinpath(*parts))
    except SubmissionError:
        raise
    except Exception as error:  # each kind of damage and of compression has its own
        reason = error.strerror if isinstance(error, OSError) else None
        raise SubmissionError(f"cannot unpack {archive.name}: {reason or error}") from None


def _extract(opened: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    if member.flag_bits & 1:
        raise ValueError("it is locked with a password")
    # Python cannot bound what the other methods unpack to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it uses an unusual kind of compression")
    with opened.open(member) as stream:
        data = stream.read(kept_bytes(member.filename))
    # A name that this system cannot hold costs only that file.
    with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
        if member.is_dir():
            path.mkdir(parents=True, exist_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


def _parts(member: zipfile.ZipInfo) -> list[str]:
    """Its path, or nothing if it is clutter or leads out of the folder."""
    name = member.filename
    if not member.flag_bits & _NAMES_ARE_UTF8:  # many tools write UTF-8 and do not say so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    if any(is_clutter(part) or len(part.encode()) > 255 for part in parts):
        return []
    return [part.replace(":", "_") if PureWindowsPath(part).drive else part for part in parts]
