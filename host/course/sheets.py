"""Grades for other programs: a CSV for spreadsheets, and Gradescope's results.json."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from host.course.exports import Handin
from host.course.feedback import details, harmless, printable, score_line
from host.course.results import Grade, Result

# Where a spreadsheet would see a formula begin. In some countries `;` begins a cell too.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")
_LONGEST_CELL = 300


class Row(NamedTuple):
    handin: Handin
    grade: Grade | None  # None if the grader failed
    feedback: str = ""  # the file's path, from the CSV
    failure: str = ""


def csv_bytes(checks: Iterable[Result], rows: Iterable[Row]) -> bytes:
    """With the byte order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    titles = [check.title for check in checks]
    header = ["student", "id", "score", "maximum", "late", "file", "notes", "feedback", *titles]
    writer.writerow(map(_as_text, header))
    for handin, grade, feedback, failure in rows:
        problem = (grade.problem if grade else failure).partition("\n")[0]
        notes = ". ".join(filter(None, (problem, handin.note)))
        points = [f"{result.earned:g}" for result in grade.results] if grade else [""] * len(titles)
        totals = [f"{grade.score:g}", f"{grade.maximum:g}"] if grade else ["", ""]
        words = ["late" * handin.late, grade.source if grade else "", notes, feedback]
        cells = [handin.student, handin.id, *totals, *words, *points]
        writer.writerow(map(_as_text, cells))
    return text.getvalue().encode("utf-8-sig")


def gradescope_bytes(grade: Grade) -> bytes:
    results = {
        "score": grade.score,
        "output": "\n\n".join(
            map(harmless, [grade.problem or score_line(grade), *grade.warnings[:5]])
        ),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": [_gradescope_test(grade, result) for result in grade.results],
    }
    return json.dumps(results, indent=2).encode() + b"\n"


def _gradescope_test(grade: Grade, result: Result) -> dict[str, object]:
    test: dict[str, object] = {
        "name": result.title + (" (extra credit)" if result.is_extra else ""),
        "score": result.earned,
        "max_score": result.earned if result.is_extra else result.points,
        "status": "passed" if result.passed else "failed",
        "visibility": "after_published" if result.hidden else "visible",
    }
    if not result.passed:
        # Gradescope has no place for files, so the key scripts go into the text.
        scripts = [f"Save this as replays/{name}:\n{text}" for name, text in result.scripts.items()]
        told = (
            "The program could not be run: see above." if grade.problem else details(grade, result)
        )
        test["output"] = "\n\n".join([told, *scripts])
    return test


def _as_text(cell: str) -> str:
    return _FORMULA.sub(r"\1'", printable(cell[:_LONGEST_CELL]))
