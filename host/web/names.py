"""Which names of a folder the page may ever see."""

import os
import re
from pathlib import Path

from host.base.project import PROJECT_FILE
from vm.base.text import printable

SOURCE_SUFFIXES = (".s", ".asm", ".inc", ".keys")

_PYTHON_SUFFIXES = (".py", ".pyw", ".pyc", ".pth")
_NOT_ONES_OWN = ("node_modules", "__pycache__")
_SIGNS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
_DRIVE_OR_STREAM = re.compile(":" if os.name == "nt" else "^[A-Za-z]:")


def is_source(name: str) -> bool:
    return name.lower().endswith(SOURCE_SUFFIXES) or name.rpartition("/")[2] == PROJECT_FILE


def is_plain(name: str) -> bool:
    """Whether it is a POSIX path that stays in its folder, and passes nothing hidden."""
    return (
        name == printable(name)
        and "\\" not in name
        and not _DRIVE_OR_STREAM.search(name)
        and not name.lower().rstrip(". ").endswith(_PYTHON_SUFFIXES)  # Windows drops those ends
        and not any(map(is_passed_over, name.split("/")))
    )


def is_passed_over(part: str) -> bool:
    return not part or part.startswith(".") or part.lower() in _NOT_ONES_OWN


def is_environment(folder: Path) -> bool:
    return any(os.path.exists(folder / sign) for sign in _SIGNS_OF_AN_ENVIRONMENT)


def locate(root: Path, name: str) -> Path | None:
    """Where `name` really is, if both it and that place may be seen. `root` is resolved."""
    if not is_plain(name):
        return None
    real = Path(os.path.realpath(root / name))
    if not real.is_relative_to(root):
        return None
    inner = real.relative_to(root)
    if not is_plain(inner.as_posix()):
        return None
    return None if any(is_environment(root / up) for up in inner.parents[:-1]) else real
