"""File names for goldens: safe and distinct on Linux, macOS and Windows."""

import hashlib
import re
from pathlib import Path

_LONGEST = 80
_UNSAFE = re.compile(r"[^A-Za-z0-9_.,=+\[\]-]+|^[.-]")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def shown(path: str | Path) -> Path:
    """From the current folder, if it lies within."""
    path = Path(path)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def file_stem(name: str) -> str:
    """The name itself if that is safe; else what is left of it, `~` and a hash of the whole."""
    safe = _UNSAFE.sub("_", name)[:_LONGEST]
    if _WINDOWS_DEVICE.match(safe):
        safe = "_" + safe
    # test_key[p] and test_key[P] must be two files, also where letter case does not count.
    parameters = name.partition("[")[2]
    if safe == name and parameters == parameters.lower():
        return name
    return f"{safe}~{hashlib.sha256(name.encode(errors='backslashreplace')).hexdigest()[:8]}"
