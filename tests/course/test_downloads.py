"""No student and no file of a download is lost, and a 0 is always the student's doing."""

import csv
import errno
import io
import json
import os
import random
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

from host.cli.vmlab import main
from host.course import classroom, workers
from tests.course.sample import CHECKS, RIGHT, WRONG, make_lab, write
from tests.host.samples import ROOT
from tests.tools import posix_only

# The grade tells whose file was graded: each student's source holds a number of its own.
MARKED = "import pytest\n" + "".join(
    f"@pytest.mark.points({bit})\n"
    f"def test_{bit}(submission): assert submission.rom.symbols['MARK'] & {bit}\n"
    for bit in (1, 2, 4)
)
NAMES = [
    "Ann Lee",
    "Ann Lee",
    "ann lee",
    ". Suharto",
    "O'Neil, Jr.",
    "José García",
    "山田\u3000太郎",
]
NAMES += [
    "محمد\u200cرضا",
    "CS 240 001",
    "Late",
    "anon",
    "Zoë 𠮷田",
    "Wei 2026",
    "Con",
    "अर्जुन",
    "x" * 90,
]
EXTRAS = ["report.pdf", "why?.txt", "notes 12_345_a.md", "aux.txt", ".hidden", "a_attempt_1.txt"]


class Student(NamedTuple):
    name: str
    number: int
    mark: int
    is_late: bool
    files: dict


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def make_student(rng, name, number, mark, *, is_flat):
    source = rng.choice(["double.s", "double.s", "Double.S", "double.asm", "my 12_345_work.s"])
    files = {source: f"MARK = {mark}\nnop"}
    if source == "double.s" and rng.random() < 0.4:
        files = {
            source: '.include "part-1.inc"\nnop',
            "part-1.inc": f"MARK = {mark}",
            "util.s": "nop",
        }
    files |= dict.fromkeys(rng.sample(EXTRAS, rng.randrange(3)), "x")
    is_zipped = rng.random() < 0.25
    if is_zipped or not is_flat:
        folder = "deep/" * rng.randrange(9)
        files = {folder + name: text for name, text in files.items()}
    if is_zipped:
        files = {"work.zip": zipped(files | {"__MACOSX/._double.s": "x"})}
    return Student(name, number, mark, rng.random() < 0.3, files)


def canvas(rng, students, *, anonymous=False):
    numbers = iter(range(rng.choice([1000, 10**8]), 10**9))
    for s in students:
        id = f"anon_{s.number:04}{rng.choice('aZ7')}" if anonymous else str(s.number)
        name = "" if anonymous else re.sub(r"\W", "", s.name).lower()
        start = "_".join(filter(None, [name, "LATE" * s.is_late, id]))
        old = {"double.s": "MARK = 0\nnop"} if "double.asm" in s.files else {}
        files = {f"{start}_{next(numbers)}_{name}": text for name, text in (old | s.files).items()}
        yield files, (name or id, id, s.is_late)


def moodle(rng, students):
    separator = rng.choice(["/", "_/", "_"])
    for s in students:
        start = f"{s.name}_{s.number}_assignsubmission_"
        files = {f"{start}file{separator}{name}": text for name, text in s.files.items()}
        if s.is_late:
            files[f"{start}onlinetext{separator}onlinetext.html"] = "x"
        yield files, (s.name, str(s.number), False)


def blackboard(rng, students):
    for s in students:
        user = f"{rng.choice('abcdefgh')}{s.number}"
        first, last = (f"Lab 240_101_{user}_attempt_2026-03-0{day}-10-00-00" for day in (1, 2))
        files = {f"{last}_{name}": text for name, text in s.files.items()} | {f"{last}.txt": "x"}
        yield files | ({f"{first}_double.s": "MARK = 0"} if s.is_late else {}), (user, user, False)


def github(rng, students):
    for s in students:
        files = s.files | {".git/HEAD": "x", ".github/double.s": "MARK = 0"}
        start = f"lab-1-submissions/lab-1-u{s.number}"
        yield {f"{start}/{name}": text for name, text in files.items()}, (f"u{s.number}", "", False)


def gradescope(rng, students):
    people = {s.number: [{":name": s.name, ":sid": f"00{s.number}"}] for s in students}
    names = {f"submission_{number}": {":submitters": who} for number, who in people.items()}
    listed = yaml.dump(names, width=20, allow_unicode=rng.random() < 0.5)
    for s in students:
        files = {f"submission_{s.number}/{name}": text for name, text in s.files.items()}
        yield files | {"submission_metadata.yml": listed}, (s.name, f"00{s.number}", False)


def no_site(rng, students):
    pattern = rng.choice(["{name} {number}", "u{number}_cs_240_101_lab1", "cs_240_101_u{number}"])
    for s in students:
        name = pattern.format(**s._asdict())
        if len(s.files) == 1:
            ((file, text),) = s.files.items()
            yield {name + Path(file).suffix: text}, (name, "", False)
        else:
            yield {f"{name}/{file}": text for file, text in s.files.items()}, (name, "", False)


SITES = {
    "canvas": canvas,
    "anonymous": lambda rng, students: canvas(rng, students, anonymous=True),
    **{site.__name__: site for site in (moodle, blackboard, github, gradescope, no_site)},
}


@pytest.fixture(autouse=True)
def _in_this_process(tmp_path, monkeypatch):
    def run_jobs(work, jobs, processes):
        yield from enumerate(map(work, jobs))

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(classroom, "run_jobs", run_jobs)
    monkeypatch.setattr(
        classroom, "_work", lambda lab, _, handin: classroom._try_grading(lab, handin)
    )


def table(name):
    with open(f"out/{name}.csv", encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def grade(files, *, as_zip=True, checks=CHECKS):
    make_lab(Path("lab"), {"test_double.py": checks})
    if as_zip:
        Path("class.zip").write_bytes(files if isinstance(files, bytes) else zipped(files))
    else:
        write(Path("class"), files)
    status = main(["grade", "lab", "class.zip" if as_zip else "class", "-o", "out"])
    return status, {row["student"]: row for row in table("grades")}


def scores(files, **options):
    status, rows = grade(files, **options)
    assert status == ("" in (row["score"] for row in rows.values()))
    return {student: row["score"] for student, row in rows.items()}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("site", SITES)
@pytest.mark.slow
def test_every_student_has_a_row_and_every_file_an_outcome(site, seed):
    rng = random.Random(f"{site} {seed}")
    count, is_flat = rng.randrange(3, 7), site not in ("github", "gradescope")
    people = zip(rng.sample(NAMES, count), rng.sample(range(100, 9999), count), strict=True)
    students = [make_student(rng, *who, 1 + n, is_flat=is_flat) for n, who in enumerate(people)]
    files, expected = {"README.txt": "x", ".DS_Store": "x"}, []
    for student, (own, (name, id, is_late)) in zip(
        students, SITES[site](rng, students), strict=True
    ):
        files |= own
        expected.append((name, id, "late" * is_late, str(student.mark)))
    wrapping = rng.choice(["", "export/", "Downloads/week 1/"])
    files = {wrapping + name: text for name, text in files.items()}

    status, _ = grade(files, as_zip=os.name == "nt" or seed % 2, checks=MARKED)
    rows = table("grades")
    assert status == 0
    assert sorted((r["student"], r["id"], r["late"], r["score"]) for r in rows) == sorted(expected)
    assert len({row["feedback"].casefold() for row in rows}) == count
    outcomes = {row["file"]: row["outcome"] for row in table("files")}
    for name in files:
        assert re.match(
            r"graded|included|unpacked|left out: \w", outcomes[name.removesuffix("/HEAD")]
        )
    assert list(outcomes.values()).count("graded") == count


@pytest.mark.parametrize(
    "names",
    [
        ["Adams_CS_240_001_lab1", "Baker_CS_240_001_lab1"],
        ["adams_cs_240_101_lab1", "baker_cs_240_102_lab1"],
        ["cs_240_101_adams", "cs_240_101_baker"],
        ["cs_240_1001_adams", "cs_240_1002_baker"],
        ["lab_1_20231001_double", "lab_1_20231002_double"],
        ["lab_1_2_adams", "lab_1_3_baker"],
    ],
)
def test_numbers_in_names_do_not_make_two_students_one(names):
    assert scores({f"{names[0]}.s": RIGHT, f"{names[1]}.s": WRONG}) == {
        names[0]: "4",
        names[1]: "1",
    }


def test_two_hand_ins_of_one_name_keep_two_rows():
    grade({"ann.s": RIGHT, "ann/double.s": WRONG})
    found = [(row["score"], "another row" in row["notes"]) for row in table("grades")]
    assert found == [("4", True), ("1", True)]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a/ann/double.s": RIGHT, "a/bob/x/double.s": WRONG, "cy.s": RIGHT}, "a/ann a/bob cy"),
        (
            {"a/ann.s": RIGHT, "a/bob.s": WRONG, "b/cy.s": RIGHT, "b/z.s": RIGHT},
            "a/ann a/bob b/cy b/z",
        ),
        ({"x/ann/double.s": RIGHT, "x/bob/double.s": WRONG, "x/double.s": RIGHT}, "ann bob double"),
        (
            {
                "a.zip": zipped({"ann_11_101_double.s": RIGHT, "bob_12_102_double.s": WRONG}),
                "cy.s": RIGHT,
            },
            "ann bob cy",
        ),
        (
            {"a/an.s": RIGHT, "a/bo.s": WRONG, "b/cy.s": "", "b/di/double.s": ""},
            "a/an a/bo b/cy b/di",
        ),
        ({"a/an_11_101_x.s": RIGHT, "a/bo_12_102_x.s": WRONG, "b/cy_13_103_x.s": ""}, "an bo cy"),
        ({".ann/double.s": RIGHT, ".bob.s": WRONG, ".cache/x": ""}, ".ann .bob"),
    ],
)
def test_a_class_inside_the_download_is_not_one_student(files, expected):
    found = scores(files)
    assert list(found) == expected.split() and list(found.values())[:2] == ["4", "1"]


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ({"double.s": WRONG}, {"double.asm": RIGHT}),
        ({"double.s": WRONG}, {"Double (1)-2.S": RIGHT}),
        ({"double.s": WRONG}, {"double 2-1.s": RIGHT}),
        ({"mine.asm": WRONG}, {"mine.s": RIGHT}),
        ({"double.s": WRONG}, {"work.zip": zipped({"double.s": RIGHT})}),
        ({"work.zip": zipped({"double.s": WRONG})}, {"double.s": RIGHT}),
        ({"work.zip": zipped({"double.s": WRONG})}, {"work-1.zip": zipped({"double.s": RIGHT})}),
    ],
)
def test_the_newest_version_counts_and_there_is_a_note(older, newer):
    uploads = zip((999, 1000), (*older.items(), *newer.items()), strict=True)
    _, rows = grade({f"ann_12_{number}_{name}": text for number, (name, text) in uploads})
    assert rows["ann"]["score"] == "4" and rows["ann"]["notes"]


def test_newer_work_that_was_not_graded_is_never_passed_over_in_silence():
    files = {
        "ann_11_100_double.s": WRONG,
        "ann_11_200_double.zip": zipped({"double.s": RIGHT})[:60],
    }
    files |= {"bob_12_101_double.s": WRONG, "bob_12_201_fixed.s": RIGHT, "cy_13_102_work.7z": "x"}
    status, rows = grade(files)
    assert (status, [row["score"] for row in rows.values()]) == (1, ["", "1", ""])
    assert scores({"di/main.s": RIGHT, "di/data.tar.gz": "x", "ed.s": RIGHT})["di"] == "4"
    assert rows["bob"]["notes"] == "fixed.s was not graded, though it is newer"


def test_a_damaged_member_costs_only_its_own_student_a_score():
    files = {"ann/double.s": RIGHT + "#!#", "bob/double.s": RIGHT, "bob/report.pdf": "#!#"}
    files |= {
        "cy/double.s": '.include "a.inc"',
        "cy/a.inc": RIGHT + "#!#",
        "di.zip": zipped({"a.s": RIGHT})[:60],
    }
    status, rows = grade(zipped(files).replace(b"#!#", b"###"))
    assert (status, [row["score"] for row in rows.values()]) == (1, ["", "4", "", ""])
    assert "NOT GRADED: cannot read ann/double.s: it is damaged" in rows["ann"]["notes"]
    assert "report.pdf" in rows["bob"]["notes"] and "cy/a.inc" in rows["cy"]["notes"]


def test_names_that_a_system_cannot_hold():
    files = {
        "a/double.s": RIGHT,
        "a/DOUBLE.S": WRONG,
        "a/x": "",
        "a/x/y": "",
        f"a/{'é' * 300}.txt": "",
    }
    files |= {
        f"b/{'é' * 300}/double.s": RIGHT,
        "c/what?*./con.s": RIGHT,
        "d/" + "e/" * 40 + "double.s": RIGHT,
    }
    assert scores(files) == dict.fromkeys("abcd", "4")


def check_that(body):
    return f"{CHECKS}\n@pytest.mark.points(1)\ndef test_it(submission):\n    {body}"


@pytest.mark.parametrize(
    "trouble", ["OSError(28, 'No space')", "MemoryError", "ImportError('numpy')"]
)
def test_a_check_that_this_computer_cannot_run_gives_no_score(trouble):
    checks = check_that(f"if 'x' in submission.rom.symbols: raise {trouble}")
    assert scores({"ann.s": RIGHT, "bob.s": RIGHT + "x:"}, checks=checks) == {"ann": "5", "bob": ""}


def test_a_lab_that_lacks_a_file_gives_no_score():
    status, rows = grade({"ann.s": RIGHT}, checks=check_that("submission.boot(keys='gone.keys')"))
    assert (status, rows["ann"]["score"]) == (1, "") and "gone.keys" in rows["ann"]["notes"]


@pytest.mark.parametrize("unreadable", ["bob", "bob/double.s", "bob/a.inc"])
def test_what_the_grader_may_not_read_gives_no_score(monkeypatch, unreadable):
    def guarded(real):
        def call(path, *arguments, **options):
            if Path(path).match(f"class/{unreadable}"):
                raise PermissionError(errno.EACCES, "Permission denied")
            return real(path, *arguments, **options)

        return call

    write(Path("class"), {"ann.s": RIGHT, "bob/double.s": '.include "a.inc"', "bob/a.inc": RIGHT})
    monkeypatch.setattr(os, "listdir", guarded(os.listdir))
    monkeypatch.setattr(Path, "open", guarded(Path.open))
    assert scores({}, as_zip=False) == {"ann": "4", "bob": ""}


def python(*arguments, **options):
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(
        [sys.executable, "-B", *arguments], env=env, capture_output=True, **options
    )


@posix_only
def test_a_full_disk_gives_no_score():
    import resource

    make_lab(Path("lab"))
    bob = zipped({"double.s": RIGHT, "report.pdf": "x" * 50_000})
    write(Path("class"), {"ann.zip": zipped({"double.s": RIGHT}), "bob.zip": bob})
    done = python(
        *["-m", "host.cli.vmlab", "grade", "lab", "class", "-o", "out"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert (done.returncode, [row["score"] for row in table("grades")]) == (1, ["4", ""])
    assert b"bob: NOT GRADED: cannot unpack bob.zip/report.pdf" in done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's count of memory")
@pytest.mark.parametrize(
    "command", ["vmlab grade 1 a.s -o out", "vmlab check a.s --lab 1", "vmasm a.s a.s"]
)
def test_a_refusal_is_cheap(command):
    Path("a.s").write_text("nop\n.data\n.space 250000000\n")
    measure = "import resource, subprocess, sys; subprocess.run([sys.executable, *sys.argv[1:]]); "
    measure += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    done = python("-c", measure, "-m", *f"host.cli.{command}".split())
    assert b"over the limit" in done.stdout + done.stderr
    assert int(done.stdout.split()[-1]) < 150 * 1024


def test_the_scores_so_far_are_kept_when_grading_is_stopped(monkeypatch):
    def run_jobs(work, jobs, processes):
        yield 0, work(jobs[0])
        yield 1, workers.Died(-9)
        raise KeyboardInterrupt

    monkeypatch.setattr(classroom, "run_jobs", run_jobs)
    status, rows = grade({"a.s": RIGHT, "b.s": RIGHT, "c.s": RIGHT})
    assert (status, [row["score"] for row in rows.values()]) == (130, ["4", "", ""])
    assert rows["c"]["notes"] == "NOT GRADED: grading was stopped"


def test_feedback_that_cannot_be_written_stops_nobody():
    write(Path("out"), {"feedback/a": "in the way"})
    status, rows = grade({"a.s": RIGHT, "b.s": RIGHT})
    assert (status, [row["score"] for row in rows.values()]) == (1, ["4", "4"])
    assert "NO FEEDBACK" in rows["a"]["notes"] and Path("out", rows["b"]["feedback"]).exists()


def test_gradescopes_list_of_names():
    names = "submission_1:\n  :submitters:\n  - :name: !binary |-\n      Wm/Dqw==\n    :sid: 007\n"
    names += "submission_2:\n  :submitters:\n  - :name: Gone\n"
    files = {"submission_1/double.s": RIGHT, "submission_3/double.s": WRONG}
    status, rows = grade(files | {"submission_metadata.yml": names})
    found = [(student, row["id"], row["score"]) for student, row in rows.items()]
    assert (status, found) == (
        1,
        [("Gone", "", ""), ("submission_3", "", "1"), ("Zoë", "007", "4")],
    )
    status, rows = grade(files | {"submission_metadata.yml": "a: [b"})
    assert status == 0 and "cannot read submission_metadata.yml" in rows["submission_1"]["notes"]


def test_hidden_points_do_not_show_on_gradescope(capsys):
    option = "import pytest\n@pytest.mark.points({}, choice='c')\ndef test_{}(): assert {}"
    settings = 'version = 1\ntitle = "T"\nsource = "double.s"\n[choices.c]\nrequired = 1\nextra = 1'
    write(Path("work"), {"double.s": RIGHT})
    seen = []
    for passes in (True, False):
        checks = {"test_double.py": option.format(2, "shown", True), "lab.toml": settings}
        make_lab(Path(f"lab{passes}"), checks | {"hidden/test_h.py": option.format(5, "h", passes)})
        assert main(["grade", f"lab{passes}", "work", "--gradescope", "r.json"]) == 0
        results = json.loads(Path("r.json").read_bytes())
        assert results["score"] == (6 if passes else 2)
        shown = [test for test in results["tests"] if test["visibility"] == "visible"]
        seen.append((results["output"], shown, capsys.readouterr().out))
    assert seen[0] == seen[1] and "2 of 2" in seen[0][0]


def test_gradescope_gets_no_score_when_the_grader_fails():
    make_lab(Path("lab"), {"test_double.py": check_that("raise OSError(28, 'Disk full')")})
    write(Path(), {"work/double.s": RIGHT, "r.json": '{"score": 0}'})
    assert main(["grade", "lab", "work", "--gradescope", "r.json"]) == 1
    results = json.loads(Path("r.json").read_bytes())
    assert "score" not in results and "NOT GRADED" in results["output"]


def test_the_order_inside_a_zip_says_nothing_of_which_file_is_newer():
    _, rows = grade({"ann_11_100_work.zip": zipped({"double.s": RIGHT, "example.s": WRONG})})
    assert rows["ann"]["score"] == "4" and "newer" not in rows["ann"]["notes"]
