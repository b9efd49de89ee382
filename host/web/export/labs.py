"""The public part of a lab, and a trial of whether its checks can do without the rest."""

import ast
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from host.course.cases.case import Case
from host.course.lab import HIDDEN, SETTINGS, Lab, LabError, load_lab
from host.course.workspace import HANDOUT, pictures_of
from host.web.export.destination import is_export
from host.web.export.packs import write_tree
from host.web.export.privacy import why_private
from host.web.folder import FolderContents, Unusable, left_out, read_limited
from host.web.names import is_environment, is_passed_over

# Like `*.keys`. A lone `*` or a regular expression could match every file by chance.
_PATTERN_OF_NAMES = re.compile(r"(?=.*\w\w)[\w.*?-]+")
_ADVICE = (
    "help: everything that the open checks use is public. Move a check that needs a secret into "
    f"{HIDDEN}/, or the file into starter/ under a name that is not like a solution's. A check "
    "must name each file or folder of data in quotes"
)


def public_part(lab: Lab) -> FolderContents:
    """All its files are `binaries`, as they are on the disk."""
    part, waiting = FolderContents(), [lab.folder]
    needed = _needed(lab)
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            if is_passed_over(path.name) or is_export(path) or is_environment(path):
                continue
            name = path.relative_to(lab.folder).as_posix()
            try:
                _require_public(path, lab.folder)
                if not any(path.is_relative_to(it) or it.is_relative_to(path) for it in needed):
                    raise Unusable("neither the handout nor an open check uses it")
                if path.is_dir() and not path.is_symlink():
                    waiting.append(path)
                else:
                    part.binaries[name] = read_limited(path)
            except Unusable as error:
                part.skipped.append(left_out(name + "/" * path.is_dir(), str(error)))
    return part


def _needed(lab: Lab) -> list[Path]:
    """Anything else in the folder, such as a rubric or a class list, is the instructor's own."""
    modules = [path for path in lab.folder.glob("*.py") if path.is_file()]
    named = {name for module in modules for name in _names_in(module)}
    patterns = list(filter(_PATTERN_OF_NAMES.fullmatch, named))
    data = [
        path
        for path in lab.folder.iterdir()
        if path.name in named or any(fnmatchcase(path.name, pattern) for pattern in patterns)
    ]
    usual = [lab.folder / SETTINGS, lab.folder / HANDOUT, lab.starter, *pictures_of(lab)]
    cases = [case for check in lab.checks if not check.hidden for case in check.cases]
    return [*usual, *modules, *data, *(path for case in cases for path in case.paths)]


def _names_in(module: Path) -> Iterator[str]:
    """What it imports from beside itself, and each string as the parts of a path."""
    with suppress(SyntaxError, ValueError):  # the trial tells of that
        for node in ast.walk(ast.parse(module.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield from node.value.split("/")
            elif isinstance(node, ast.ImportFrom) and node.level:
                yield from (node.module or "").split(".")
                yield from (alias.name for alias in node.names)


def _require_public(path: Path, top: Path) -> None:
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(top) or any(map(is_passed_over, real.relative_to(top).parts)):
        raise Unusable("it leads out of sight")
    if reason := why_private(path, top) or why_private(real, top):
        raise Unusable(reason)


def _contents_of_cases(lab: Lab) -> list[Case]:
    cases = (case for check in lab.checks if not check.hidden for case in check.cases)
    return [replace(case, stem=None, paths=()) for case in cases]


def tried_copy(lab: Lab, part: FolderContents, folder: Path) -> tuple[Lab, bool]:
    """The lab as visitors will have it, and whether its starter earns full marks."""
    from host.course.grading import grade_submission

    write_tree(part.binaries, folder)
    try:
        copy = load_lab(folder)
        grade = grade_submission(copy, copy.starter)
    except LabError as error:
        problem = str(error).removeprefix("error: ")
    else:
        messages = [result.message for result in grade.results if not result.passed]
        problem = next((each for each in messages if str(copy.folder) in each), "")
        whole = grade_submission(lab, lab.starter)
        if _contents_of_cases(copy) != _contents_of_cases(lab):
            problem = "some files of its open cases would be left out"
        elif grade.problem and not whole.problem:
            problem = grade.problem
        elif not problem and (grade.score, grade.maximum) != (whole.score, whole.maximum):
            problem = (
                f"its starter would earn {grade.score:g} of {grade.maximum:g}, "
                f"but it earns {whole.score:g} of {whole.maximum:g}"
            )
        if not problem:
            return copy, grade.has_full_marks
    for place in (folder.resolve(), folder):
        problem = problem.replace(str(place), str(lab.folder))
    lines = [f"error: the lab in {lab.folder} does not work as it would be published:", problem]
    raise LabError("\n".join([*lines, *part.skipped, *[_ADVICE] * bool(part.skipped)]))
