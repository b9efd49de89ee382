"""The limits on a program's files, the names that they may have, and how an operation fails."""

import re
from collections.abc import Iterable
from enum import IntEnum

from vm.base.units import MIB

LARGEST_FILE = 16 * MIB
MOST_BYTES = 64 * MIB  # in all that a program has written; and again in all that it was given
MOST_FILES = 1024  # likewise
MOST_OPEN = 32
LONGEST_NAME = 255  # bytes, with its folders

# On Windows `\` and `:` lead to other folders. Every host refuses them, so that runs agree.
_FORBIDDEN = re.compile("[\x00-\x1f\x7f\\\\:\ud800-\udfff]")


class Errno(IntEnum):
    """Linux's numbers, whatever the host."""

    NO_SUCH_FILE = 2
    TOO_LONG_A_LIST = 7
    BAD_HANDLE = 9
    REFUSED = 13
    NOT_A_FOLDER = 20
    IS_A_FOLDER = 21
    INVALID = 22
    TOO_MANY_OPEN = 24
    NOT_A_TERMINAL = 25
    TOO_LARGE = 27
    NO_SPACE = 28
    CANNOT_SEEK = 29
    NAME_TOO_LONG = 36


class FileFailure(Exception):
    """It has changed nothing. The program is told the number, and a person the reason."""

    def __init__(self, errno: Errno, reason: str = "") -> None:
        super().__init__(reason)
        self.errno = errno


def plain_name(name: str | bytes) -> str:
    """The one spelling of a name. The program's folder is its root, so `/a` and `./a` are `a`."""
    text = name.decode(errors="surrogateescape") if isinstance(name, bytes) else name
    if len(text) > LONGEST_NAME or len(text.encode(errors="replace")) > LONGEST_NAME:
        raise FileFailure(Errno.NAME_TOO_LONG, f"a name has at most {LONGEST_NAME} bytes")
    if found := _FORBIDDEN.search(text):
        raise FileFailure(Errno.REFUSED, f"a name cannot hold {found[0]!a}")
    parts = [part for part in text.split("/") if part not in ("", ".")]
    if not parts:
        raise FileFailure(Errno.IS_A_FOLDER if text else Errno.NO_SUCH_FILE, "it names no file")
    if any(part.startswith(".") for part in parts):
        raise FileFailure(Errno.REFUSED, "no part of a name may begin with a dot")
    return "/".join(parts)


def names_a_folder(name: str | bytes) -> bool:
    """As `a/` and `a/.` do, which `plain_name` spells like the file `a`."""
    text = name.decode(errors="replace") if isinstance(name, bytes) else name
    return text.endswith(("/", "/."))


def check_place(name: str, others: Iterable[str]) -> None:
    """A folder exists only as the start of its files' names, and no file can have its name."""
    for other in others:
        if other.startswith(f"{name}/"):
            raise FileFailure(Errno.IS_A_FOLDER, f"it is the folder of {other!r}")
        if name.startswith(f"{other}/"):
            raise FileFailure(Errno.NOT_A_FOLDER, f"{other!r} is a file, not a folder")
