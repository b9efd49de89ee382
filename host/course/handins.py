"""Grading a student's work in whatever shape a course site delivers it."""

import os
import tempfile
from pathlib import Path

from host.course.archives import is_zip, kept_bytes, unpack
from host.course.exports import Handin
from host.course.grading import grade_nothing, grade_submission
from host.course.lab import Lab
from host.course.results import Grade
from host.course.submission import SubmissionError, files_in, is_clutter, is_source


def grade_handin(lab: Lab, handin: Handin) -> Grade:
    with tempfile.TemporaryDirectory(prefix="vmlab-") as scratch:
        try:
            path = _unpacked(_gathered(handin, Path(scratch, "files")), Path(scratch, "unpacked"))
        except SubmissionError as error:
            return grade_nothing(lab, str(error), hidden=True)
        return grade_submission(lab, path, hidden=True, alone=not path.is_dir())


def _gathered(handin: Handin, folder: Path) -> Path:
    """A path that holds this student's files and nobody else's."""
    if handin.path:
        _refuse_odd(handin.path, handin.path.name)
        return handin.path
    folder.mkdir()
    for name, path in handin.files.items():
        _refuse_odd(path, name)
        if path.is_file() and not is_clutter(name):
            with path.open("rb") as stream:
                (folder / name).write_bytes(stream.read(kept_bytes(name)))
    return folder


def _unpacked(path: Path, folder: Path) -> Path:
    """The contents of its zip file, if there is no source outside one."""
    files = [path / inner for inner in files_in(path)] if path.is_dir() else [path]
    archives = [file for file in files if is_zip(file.name)]
    if not archives or any(is_source(file.name) for file in files):
        return path
    if len(archives) > 1:
        raise SubmissionError(f"there are {len(archives)} zip files; hand in only one")
    _refuse_odd(archives[0], archives[0].name)
    folder.mkdir()
    unpack(archives[0], folder)
    return folder


def _refuse_odd(path: Path, name: str) -> None:
    if path.is_symlink():
        raise SubmissionError(f"{name} is a link to another place\nhelp: hand in the file itself")
    if not os.path.isfile(path) and not os.path.isdir(path):
        raise SubmissionError(f"{name} is not an ordinary file")
