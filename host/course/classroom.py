"""Grading a whole class, and writing the results."""

import os
import re
import statistics
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from host.cli.common import describe_error
from host.course.archives import is_zip, unpack
from host.course.exports import Handin, find_handins
from host.course.feedback import printable, report, score_line, write_replays
from host.course.grading import grade_nothing
from host.course.handins import grade_handin
from host.course.lab import Lab, LabError
from host.course.results import Grade
from host.course.sheets import Row, csv_bytes, gradescope_bytes
from host.course.submission import REPLAYS, SubmissionError
from host.course.workers import Died, run_jobs
from host.golden.names import file_stem
from vm import engine
from vm.files import write_whole

_CSV = "grades.csv"
_FEEDBACK = "feedback.txt"
_BAR = 30  # characters


def grade_class(lab: Lab, submissions: Path, output: Path, processes: int | None) -> bool:
    """Write the CSV and the feedback into `output`. False if the grader failed on anybody."""
    checks = grade_nothing(lab, "", hidden=True).results  # a broken lab shows now, and once
    with tempfile.TemporaryDirectory(prefix="vmlab-") as scratch:
        handins, strays = _handins(lab, submissions, Path(scratch), output)
        os.makedirs(output, exist_ok=True)
        for observed in (False, True):  # or each worker would compile it
            engine.prepare(observed)
        rows = _grade_all(lab, handins, output, processes or _cores(), Path(scratch))
    write_whole(output / _CSV, csv_bytes(checks, rows))
    _summarize(rows, strays, output)
    return all(row.grade for row in rows)


def grade_for_gradescope(lab: Lab, submission: Path, results: Path) -> None:
    # The instructor named this path, so a link in it is theirs, unless it is the file itself.
    path = submission.resolve() if submission.is_dir() else submission
    grade = grade_handin(lab, Handin("", path=path))
    os.makedirs(results.parent, exist_ok=True)
    write_whole(results, gradescope_bytes(grade))
    print(score_line(grade))


def _handins(lab: Lab, given: Path, scratch: Path, output: Path) -> tuple[list[Handin], list[str]]:
    folder = given
    if given.is_file() and is_zip(given.name):
        folder = scratch / "class" / given.stem
        folder.mkdir(parents=True)
        unpack(given, folder, is_one_student=False)
    elif not given.is_dir():
        return [Handin(given.stem, path=given)], []
    if output.resolve() == folder.resolve():
        raise SubmissionError("the results need a folder of their own: name another with -o")
    handins, strays = find_handins(folder, lab.source, skip=output.resolve())
    if not handins:
        raise SubmissionError(
            f"there are no submissions in {given}\n"
            "help: it should hold a folder, or a .s, .asm or .zip file, for each student"
        )
    return handins, strays


def _grade_all(
    lab: Lab, handins: list[Handin], output: Path, processes: int, scratch: Path
) -> list[Row]:
    rows: dict[int, Row] = {}
    folders = _folder_names(handins)
    _show_progress(0, len(handins))
    with closing(run_jobs(partial(_try_grading, lab, scratch), handins, processes)) as answers:
        for index, answer in answers:
            if isinstance(answer, Grade):
                _write_feedback(lab, answer, output / folders[index])
                rows[index] = Row(handins[index], answer, f"{folders[index]}/{_FEEDBACK}")
            else:
                if isinstance(answer, Died):
                    answer = f"the grader's process ended with status {answer.status}"
                (output / folders[index] / _FEEDBACK).unlink(missing_ok=True)
                rows[index] = Row(handins[index], None, failure=f"NOT GRADED: {answer}")
            _show_progress(len(rows), len(handins))
    return [rows[index] for index in sorted(rows)]


def _try_grading(lab: Lab, scratch: Path, handin: Handin) -> Grade | str:
    """In a worker. Gives the grade, or why there is none."""
    tempfile.tempdir = str(scratch)  # so that a worker that is ended leaves nothing behind
    engine.prepare()
    try:
        return grade_handin(lab, handin)
    except (LabError, OSError) as error:
        return " ".join(describe_error(error).removeprefix("error: ").split())
    except Exception as error:
        return f"{type(error).__name__}: {error}"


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
        name = re.sub(r"[^\w-]+", "_", who)[:60].strip("_-") or "student"
        name = file_stem(name) if name.isascii() else name
        unique, copies = name, 1
        while unique.casefold() in names:
            copies += 1
            unique = f"{name}~{copies}"
        names[unique.casefold()] = unique
    return [f"feedback/{name}" for name in names.values()]


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 60)  # Windows cannot wait for more


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        bar = "#" * (_BAR * done // total)
        end = "\n" if done == total else ""
        print(f"\r[{bar:{_BAR}}] {done} of {total}", end=end, file=sys.stderr, flush=True)
    elif done and done * 10 // total > (done - 1) * 10 // total:
        print(f"{done} of {total}", file=sys.stderr, flush=True)


def _summarize(rows: list[Row], strays: list[str], output: Path) -> None:
    grades = [row.grade for row in rows if row.grade]
    for row in rows:
        if problem := row.grade.problem if row.grade else row.failure:
            first_line = problem.partition("\n")[0]
            print(printable(f"{row.handin.student}: {first_line}"[:200]))
    for name in strays:
        print(printable(f"Left out {name}: it is not a folder, or a .s, .asm or .zip file."))
    if grades:
        median = statistics.median(grade.score for grade in grades)
        print(
            f"Graded {len(grades)} of {len(rows)}: "
            f"{sum(grade.has_full_marks for grade in grades)} with full marks, "
            f"and a median of {median:g} of {grades[0].maximum:g}."
        )
    print(f"Scores are in {output / _CSV}, and feedback in {output / 'feedback'}.")
