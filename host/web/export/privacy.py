"""What an export never publishes."""

import os
import re
from pathlib import Path

from host.course.cases.files import CASES
from host.course.classroom import GRADES_FILE
from host.course.lab import HIDDEN, SETTINGS
from host.course.names import is_backup

_LIKE_A_SOLUTION = re.compile(
    r"(?i)(?<!re)sol(ution|ved)|answer|(?<![a-z])(sol|soln|ans)s?(?![a-z])"
)
_FOLDERS_OF_SOLUTIONS = ("solution", "solutions", "answers")
# Also what is made from one.
_LIKE_A_PROGRAM = re.compile(r"(?i)\.(s|asm|inc|c|lst|o|rom|elf|zip|tar|tgz|7z)(?![a-z0-9])")
_LIKE_A_CLASS = re.compile(r"(?i)grades|submissions?|subs(?![a-z.])|hand[-_]?ins?(?![a-z])")
_SOLUTION = "it is named like a solution"


def why_private(path: Path, top: Path) -> str | None:
    """Names count from below the folder `top`. Labs count wherever they are."""
    names = path.relative_to(top).parts
    if any(HIDDEN in name.lower() for name in names):
        return "it is named like something hidden from students"
    if any(map(_LIKE_A_SOLUTION.search, names)):
        return _SOLUTION
    if any(map(is_backup, names)):
        return "it is named like a backup"
    if any(map(_LIKE_A_CLASS.match, names)) or os.path.isfile(path / GRADES_FILE):
        return "it looks like a class's work or grades"
    for lab in (folder for folder in path.parents if os.path.isfile(folder / SETTINGS)):
        part = path.relative_to(lab).parts[0].lower()
        if part == HIDDEN:
            return "it is hidden from students"
        if part == CASES and path.suffix.lower() in (".in", ".out"):  # `sum.s.out` is no program
            continue
        if part != "starter" and _LIKE_A_PROGRAM.search(path.name):
            return "of a lab's programs, only those in starter/ are published"
    return None


def why_private_in_work(path: Path, root: Path) -> str | None:
    """For PATH, which may itself be a solution, or lie among them."""
    if any(name.lower() in _FOLDERS_OF_SOLUTIONS for name in root.parts):
        return _SOLUTION
    return why_private(path, root.parent)
