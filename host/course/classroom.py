"""Grading a whole class, and writing the results."""

import os
import re
import statistics
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from host.base.outputs import output_of, write_outputs
from host.base.streams import tell
from host.course import sheets
from host.course.download import on_disk
from host.course.exports import find_handins
from host.course.feedback import report, write_replays
from host.course.grading import describe_obstacle, grade_nothing
from host.course.handins import grade_handin
from host.course.lab import Lab
from host.course.results import Grade
from host.course.sheets import Row
from host.course.sites import Handin, LeftOut
from host.course.submission import CLUTTER, REPLAYS, SubmissionError
from host.course.workers import Died, run_jobs
from host.golden.names import file_stem
from vm.base.errors import Tick32Error
from vm.base.files import write_whole
from vm.base.text import printable

GRADES_FILE, _FILES, _FEEDBACK = "grades.csv", "files.csv", "feedback.txt"
_NOT_GRADED = "NOT GRADED"
_JOINERS = "\u200c\u200d"
_BAR = 30  # characters


def grade_class(lab: Lab, submissions: Path, output: Path, processes: int | None) -> bool:
    """Write the CSVs and the feedback into `output`. False if the grader failed on anybody."""
    checks = grade_nothing(lab, "", hidden=True).results  # a broken lab shows now, and once
    handins, nobodys = _handins(lab, submissions, output)
    os.makedirs(output, exist_ok=True)
    stopped = [
        Row(handin, None, failure=f"{_NOT_GRADED}: grading was stopped") for handin in handins
    ]
    rows = stopped.copy()
    try:
        for index, row in _grade_all(lab, handins, output, processes or _cores()):
            rows[index] = row
    finally:
        if rows != stopped:  # whatever ended the grading, the scores so far are kept
            grades = output_of(str(output / GRADES_FILE), lambda: sheets.grades_csv(checks, rows))
            files = output_of(str(output / _FILES), lambda: sheets.files_csv(rows, nobodys))
            write_outputs([grades, files])
    _summarize(rows, nobodys, output)
    return not any(row.failure for row in rows)


def grade_for_gradescope(lab: Lab, submission: Path, results: Path) -> bool:
    grade_nothing(lab, "", hidden=True)
    # The instructor named this path, so a link in it is theirs, unless it is the file itself.
    path = submission.resolve() if submission.is_dir() else submission
    grade = _try_grading(lab, Handin("", whole=on_disk(path)))
    os.makedirs(results.parent, exist_ok=True)
    if isinstance(grade, str):
        write_whole(results, sheets.gradescope_failure_json(f"{_NOT_GRADED}: {grade}"))
        print(printable(f"{_NOT_GRADED}: {grade}"))
        return False
    write_whole(results, sheets.gradescope_json(lab, grade))
    print(sheets.visible_score_line(lab, grade))
    return True


def _handins(lab: Lab, given: Path, output: Path) -> tuple[list[Handin], LeftOut]:
    if output.resolve() == given.resolve():
        raise SubmissionError("the results need a folder of their own: name another with -o")
    handins, nobodys = find_handins(given, lab, skip=output.resolve())
    if not handins:
        raise SubmissionError(
            f"there are no submissions in {given}\n"
            "help: it should hold a folder, or a .s, .asm or .zip file, for each student"
        )
    return handins, nobodys


def _grade_all(
    lab: Lab, handins: list[Handin], output: Path, processes: int
) -> Iterator[tuple[int, Row]]:
    folders = _folder_names(handins)
    _show_progress(0, len(handins))
    with (
        tempfile.TemporaryDirectory(prefix="vmlab-", ignore_cleanup_errors=True) as scratch,
        closing(run_jobs(partial(_work, lab, scratch), handins, processes)) as answers,
    ):
        for done, (index, answer) in enumerate(answers, 1):
            yield index, _row(lab, handins[index], answer, output, folders[index])
            _show_progress(done, len(handins))


def _work(lab: Lab, scratch: str, handin: Handin) -> Grade | str:
    tempfile.tempdir = scratch  # so that a worker that is ended leaves nothing behind
    return _try_grading(lab, handin)


def _try_grading(lab: Lab, handin: Handin) -> Grade | str:
    """The grade, or why there is none."""
    try:
        return grade_handin(lab, handin)
    except Exception as error:
        return describe_obstacle(error)


def _row(lab: Lab, handin: Handin, answer: Grade | str | Died, output: Path, folder: str) -> Row:
    with suppress(OSError):  # what an earlier grading said must not pass for this one's
        (output / folder / _FEEDBACK).unlink()
    if isinstance(answer, Died):
        answer = f"the grader's process ended with status {answer.status}"
    if isinstance(answer, str):
        return Row(handin, None, failure=f"{_NOT_GRADED}: {answer}")
    try:
        _write_feedback(lab, answer, output / folder)
    except (OSError, Tick32Error) as error:
        return Row(handin, answer, failure=f"NO FEEDBACK: {describe_obstacle(error)}")
    return Row(handin, answer, f"{folder}/{_FEEDBACK}")


def _write_feedback(lab: Lab, grade: Grade, folder: Path) -> None:
    os.makedirs(folder, exist_ok=True)
    for stale in folder.glob(f"{REPLAYS}/*.keys"):
        stale.unlink()
    write_replays(grade, folder)
    text = report(lab, grade)
    if any(result.scripts for result in grade.results):
        text += f"\nTo use the commands above, copy the folder `{REPLAYS}` into your own.\n"
    write_whole(folder / _FEEDBACK, text.encode())


def _folder_names(handins: list[Handin]) -> list[str]:
    """Readable, safe on every system, and distinct also where letter case does not count."""
    names: dict[str, str] = {}
    for handin in handins:
        who = " ".join(dict.fromkeys(filter(None, (handin.student, handin.id))))
        name = re.sub("_+", "_", "".join(map(_in_a_folder_name, who)))[:60].strip("_-") or "student"
        name = file_stem(name) if name.isascii() else name
        unique, copies = name, 1
        while unique.casefold() in names:
            copies += 1
            unique = f"{name}~{copies}"
        names[unique.casefold()] = unique
    return [f"feedback/{name}" for name in names.values()]


def _in_a_folder_name(character: str) -> str:
    """Letters, digits, and the marks and joiners that many scripts spell with."""
    is_kept = unicodedata.category(character)[0] in "LMN" or character in f"-{_JOINERS}"
    return character if is_kept else "_"


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 60)  # Windows cannot wait for more


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        bar = "#" * (_BAR * done // total)
        end = "\n" if done == total else "\r"
        tell(f"[{bar:{_BAR}}] {done} of {total}", end=end)
    elif done and done * 10 // total > (done - 1) * 10 // total:
        tell(f"{done} of {total}")


def _summarize(rows: list[Row], nobodys: LeftOut, output: Path) -> None:
    lines = [f"{row.handin.student}: {'. '.join(row.notes)}"[:300] for row in rows if row.notes]
    lines += [f"Left out {entry.place}: {why}." for entry, why in nobodys if why != CLUTTER]
    grades = [row.grade for row in rows if row.grade]
    tally = f"Graded {len(grades)} of {len(rows)}"
    if grades:
        full = sum(grade.has_full_marks for grade in grades)
        median = statistics.median(grade.score for grade in grades)
        tally += f": {full} with full marks, and a median of {median:g} of {grades[0].maximum:g}"
    lines.append(f"{tally}.")
    lines.append(f"Scores are in {output / GRADES_FILE}, and feedback in {output / 'feedback'}.")
    lines.append(f"{output / _FILES} says what became of each file.")
    print(*map(printable, lines), sep="\n")
