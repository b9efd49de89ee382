"""Grading a student's work in whatever shape it comes, and saying what became of each file."""

import errno
import re
import stat
import sys
import tempfile
from pathlib import Path, PurePosixPath

from assembler.syntax.source import ConfinedFiles
from host.course.download import MOST_ZIP_BYTES, MOST_ZIPS_DEEP, Entry, UnreadableError
from host.course.grading import grade_nothing, grade_submission
from host.course.lab import Lab
from host.course.names import is_clutter, is_source, plain_spelling
from host.course.results import Grade
from host.course.sites import Handin, Named
from host.course.submission import (
    CLUTTER,
    SubmissionError,
    is_hidden,
    is_named_like,
    is_other_archive,
    is_work,
)
from vm.base.units import MIB

MOST_FILES = 2000
_MOST_NOTES = 5
_KEPT_BYTES = ConfinedFiles.MOST_BYTES + 1  # a longer file is refused when it is used
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\\\x00-\x1f]|[. ]\Z|^(?i:con|prn|aux|nul|com\d|lpt\d)(?= *(\.|\Z))'
)
# The system cannot hold that name, or holds it already in another case. Not a full disk.
_NAME_ERRORS = (
    errno.EEXIST,
    errno.ENOTDIR,
    errno.EISDIR,
    errno.ENAMETOOLONG,
    errno.EILSEQ,
    errno.EINVAL,
)


def grade_handin(lab: Lab, handin: Handin) -> Grade:
    """A 0 is the student's doing. For any other obstacle this raises."""
    if handin.failure:
        raise UnreadableError(handin.failure)
    work = _Work(lab, handin)
    with tempfile.TemporaryDirectory(prefix="vmlab-", ignore_cleanup_errors=True) as scratch:
        try:
            grade = work.grade(Path(scratch))
        except SubmissionError as error:
            grade = grade_nothing(lab, str(error), hidden=True)
    work.account_for(grade)
    return grade


class _Work:
    def __init__(self, lab: Lab, handin: Handin) -> None:
        self._lab, self._handin = lab, handin
        self._files, self._is_in_order = handin.all_files(), handin.is_in_order
        self._fates: dict[str, str] = {}  # by place in the download
        self._notes: list[str] = []
        self._missing: list[str] = []  # why a file that may have mattered was not there

    def grade(self, scratch: Path) -> Grade:
        whole = self._handin.whole
        is_in_place = whole is not None and whole.is_on_disk
        if not (whole and whole.is_folder):
            for name, entry in self._files:
                _refuse_odd(name, entry)
        for _ in range(MOST_ZIPS_DEEP):
            if archive := self._zip_to_open():
                self._open(archive)
                is_in_place = False
        names = [name for name, _ in self._usable()]
        other = next(filter(is_other_archive, names), None)
        if other and not any(map(is_source, names)):
            raise UnreadableError(f"{other} is not a zip file; unpack it, and grade again")
        if whole and is_in_place:
            for _, entry in self._files:
                entry.check_listed()
            return self._grade(whole.path, alone=not whole.is_folder)
        self._copy_to(scratch)
        grade = self._grade(scratch, alone=False)
        if grade.problem and self._missing:
            raise UnreadableError(self._missing[0])
        return grade

    def _grade(self, path: Path, alone: bool) -> Grade:
        return grade_submission(self._lab, path, hidden=True, alone=alone)

    def account_for(self, grade: Grade) -> None:
        """Fill in its `fates`, and add a note on any other file that might be the real work."""
        names = [_safe(name) for name, _ in self._files]
        main = names.index(grade.main_file) if grade.main_file in names else None
        used = {entry.place for name, entry in self._files if _safe(name) in grade.files_read}
        stem = PurePosixPath(self._lab.source).stem.lower()
        provided = set(map(plain_spelling, self._lab.provided))
        for index, (name, entry) in enumerate(self._files):
            if entry.place in self._fates:
                continue
            if entry.place in used or index == main:
                is_main = main is not None and entry is self._files[main][1]
                is_main |= _safe(name) in grade.handed_in and _safe(name) != grade.main_file
                self._fates[entry.place] = "graded" if is_main else "included"
                continue
            if plain_spelling(name) in provided:
                self._fates[entry.place] = "left out: the lab provides this file"
                continue
            self._fates[entry.place] = f"left out: {_why_unused(name, grade)}"
            if main is not None and is_work(name) and not (is_hidden(name) or _has_clutter(name)):
                is_newer = self._is_in_order and index > main
                is_nearer = name.count("/") < grade.main_file.count("/")
                if is_newer or is_nearer or stem in name.lower() or not is_source(name):
                    self._note_passed_over(name, is_newer)
        grade.fates, grade.notes = self._fates, [*grade.notes, *self._notes[:_MOST_NOTES]]

    def _usable(self) -> Named:
        """Hidden files count only if there is no other work."""
        files = [(name, entry) for name, entry in self._files if not _has_clutter(name)]
        shown = [(name, entry) for name, entry in files if not is_hidden(name)]
        return shown if any(is_source(name) or e.is_zip for name, e in shown) else files

    def _zip_to_open(self) -> Entry | None:
        """The one that holds the work, if no source outside it does."""
        provided = set(map(plain_spelling, self._lab.provided))
        own = [file for file in self._usable() if plain_spelling(file[0]) not in provided]
        works = [(name, entry) for name, entry in own if is_source(name) or entry.is_zip]
        archives = [entry for _, entry in works if entry.is_zip]
        if not archives:
            return None
        if len(archives) == len(works):
            if len(archives) > 1 and not self._handin.is_in_order:
                raise SubmissionError(f"there are {len(archives)} zip files; hand in only one")
            return archives[-1]
        is_newest = self._handin.is_in_order and archives[-1] is works[-1][1]
        if is_newest or not self._has_wanted(works):
            return archives[-1] if self._holds_wanted(archives[-1]) else None
        return None

    def _has_wanted(self, files: Named) -> bool:
        return any(is_named_like(name, wanted) for name, _ in files for wanted in self._lab.sources)

    def _holds_wanted(self, archive: Entry) -> bool:
        try:
            _refuse_odd(archive.name, archive)
            return self._has_wanted(list(archive.opened().files()))
        except SubmissionError:
            return False

    def _open(self, archive: Entry) -> None:
        _refuse_odd(archive.name, archive)
        is_past_archive = False
        for name, entry in self._files:
            is_past_archive |= entry is archive
            reason = CLUTTER if _has_clutter(name) else f"the work is in {archive.name}"
            self._fates[entry.place] = "unpacked" if entry is archive else f"left out: {reason}"
            if entry is not archive and (is_source(name) or entry.is_zip) and reason != CLUTTER:
                self._note_passed_over(name, self._is_in_order and is_past_archive)
        self._files, self._is_in_order = list(archive.opened().files()), False
        kept = [min(e.size, MOST_ZIP_BYTES if e.is_zip else _KEPT_BYTES) for _, e in self._usable()]
        if len(kept) > MOST_FILES or sum(kept) > MOST_ZIP_BYTES:
            raise SubmissionError(
                f"{archive.name} holds more than {MOST_FILES} files or {MOST_ZIP_BYTES // MIB} MiB"
            )

    def _copy_to(self, folder: Path) -> None:
        # Of two that share a name on this system, the lab's own name wins, and then the later.
        files = self._usable()[::-1]
        wanted = [PurePosixPath(name).name for name in self._lab.sources]
        files.sort(key=lambda file: PurePosixPath(file[0]).name not in wanted)
        for name, entry in files:
            try:
                _create(folder, _safe(name), entry.read(_KEPT_BYTES))
            except UnreadableError as error:
                if is_source(name):
                    raise
                self._missing.append(str(error))
                self._leave_out(entry, str(error))
            except OSError as error:
                failure = f"cannot unpack {entry.place}: {error.strerror}"
                if error.errno not in _NAME_ERRORS:
                    raise UnreadableError(failure) from None
                is_twin = error.errno == errno.EEXIST
                if not is_twin and is_source(name):
                    self._missing.append(failure)
                if sum(other is entry for _, other in files) == 1 and not self._has_twin(entry):
                    reason = "another file has its name" if is_twin else str(error.strerror)
                    self._leave_out(entry, reason)

    def _has_twin(self, entry: Entry) -> bool:
        """A zip file can hold one path twice. The later counts, as when it is unpacked."""
        return any(e.place == entry.place and e is not entry for _, e in self._files)

    def _note_passed_over(self, name: str, is_newer: bool) -> None:
        self._notes.append(f"{name} was not graded" + ", though it is newer" * is_newer)

    def _leave_out(self, entry: Entry, reason: str) -> None:
        self._fates[entry.place] = f"left out: {reason}"
        self._notes.append(reason if entry.place in reason else f"{entry.name}: {reason}")


def _why_unused(name: str, grade: Grade) -> str:
    if _has_clutter(name):
        return CLUTTER
    if not is_work(name):
        return "it is not a source, and none includes it"
    if not grade.main_file:
        return grade.problem.partition("\n")[0]
    return f"{grade.main_file} was graded, and does not use it"


def _create(folder: Path, name: str, data: bytes) -> None:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as stream:
        stream.write(data)


def _safe(name: str) -> str:
    """A path that stays in its folder, and that this system can hold."""
    return "/".join(map(_safe_part, name.split("/")))


def _safe_part(part: str) -> str:
    if sys.platform == "win32":
        part = _NOT_ON_WINDOWS.sub("_", part)
    # A part has at most 255 bytes. Its end is kept, since that tells what kind of file it is.
    end = part.encode(errors="surrogatepass")[-255:]
    return part if len(end) < 255 else end.decode(errors="ignore")


def _has_clutter(name: str) -> bool:
    return any(map(is_clutter, name.split("/")))


def _refuse_odd(name: str, entry: Entry) -> None:
    if entry.is_on_disk and entry.path.is_symlink():
        raise SubmissionError(f"{name} is a link to another place\nhelp: hand in the file itself")
    if entry.is_on_disk and not (entry.is_folder or stat.S_ISREG(entry.path.stat().st_mode)):
        raise SubmissionError(f"{name} is not an ordinary file")
