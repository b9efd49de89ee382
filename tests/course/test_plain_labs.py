"""Labs with no Python: cases in files, checks in lab.toml, provided files, and `vmlab new`."""

import json
import shlex
from pathlib import Path

import pytest

from host.cli import vmlab, vmrun
from host.cli.vmlab import main
from host.course.cases.difference import file_difference, text_difference
from host.course.download import on_disk
from host.course.feedback import report
from host.course.grading import grade_submission
from host.course.handins import grade_handin
from host.course.lab import LabError, load_lab
from host.course.sites import Handin
from host.web.catalog import folder_entry, labs_by_id
from host.web.export.labs import public_part, tried_copy
from host.web.folder import WorkFolder
from tests.course.sample import write, zipped

HEAD = 'version = 3\ntitle = "Twice"\n'
SETTINGS = HEAD + 'source = "f.s"\nprovided = ["main.s", "n.inc"]\nprogram = ["main.s"]\n'
MAIN = "main: li a7, 5\necall\ncall f\nli a7, 1\necall\nli a7, 10\necall\n"
RIGHT, WRONG = '.include "n.inc"\nf: slli a0, a0, N\nret\n', "f: ret\n"
PRINT_AND_EXIT = "li a0, 1\necall\nli a0, 10\necall\n"  # on Venus
TENTH = "with = [{ double = 0.1 }, { double = 0.2 }]\nconvention = true\nreturns = "
FILES = {
    "lab.toml": SETTINGS,
    "starter/main.s": MAIN + '.include "f.s"\n',
    "starter/n.inc": ".equ N, 1\n",
    "starter/f.s": WRONG,
    "cases/a.in": "21\n",
    "cases/a.out": "42\n",
}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lab_with(more=()):
    return load_lab(write(Path("lab"), FILES | dict(more)))


def grade(work, more=()):
    work = {"f.s": work} if isinstance(work, str) else work
    return grade_submission(lab_with(more), write(Path("work"), work), hidden=True)


def with_check(text):
    return {"lab.toml": f'{SETTINGS}[[checks]]\ntitle = "It"\n{text}\n'}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\n", " \r\n").encode("utf-16"),
    ],
)
def test_files_as_editors_save_them(saved):
    texts = FILES | {"cases/a.status": "0\n", "cases/a.args": 'x "y z"\n'}
    more = {name: saved(text) for name, text in texts.items()}
    assert grade(RIGHT, more).has_full_marks
    assert lab_with(more).checks[0].cases[0].args == ("x", "y z")


@pytest.mark.parametrize(
    ("expected", "actual", "told"),
    [
        ("a\nb\n", "a\n", "ends after line 1, but there should be more\n    line 1 | a"),
        ("a\n", "", "is empty\n  expected | a"),
        ("a\n", "a\n\nb", "should end after line 1, but it goes on"),
        ("a b", "a\xa0b", "expected a space there, but yours has U+00A0 no-break space"),
        ("a b", "a  b", "only spaces or line breaks differ"),
        ("Ab", "ab", "only capital and small letters differ"),
        ("日本x", "日本y", "     yours | 日本y\n           |     ^"),
        ("x" * 99 + "a", "x" * 99 + "b", f"column 100\n  expected | ...{'x' * 30}a"),
        ("a", "\x1b[2Ja", "yours | \\x1b[2Ja"),
        ("12345678", "1\x002\x003\x004\x005\x006\x007\x008\x00", "yours has the byte 0"),
    ],
)
def test_the_first_difference(expected, actual, told):
    assert told in text_difference("it", expected.encode(), actual.encode())


def test_a_written_file_is_text_or_exact():
    assert file_difference("f", b"\xef\xbb\xbfa\r\nb", b"a\nb\n") == ""
    told = file_difference("f", b"\1\0\r\n", b"\1\0\n")
    assert "differs at offset 2; it should have 4 bytes, but has 3" in told


@pytest.mark.parametrize(
    ("case", "body", "told"),
    [
        ("with = [1]\nreturns = -2", "ret", "f(1) should return -2 in a0, but it returned 1"),
        ("with = [-1]\nreturns = 0xffffffff", "ret", ""),
        ('with = ["ab"]\nreturns = "b"', "addi a0, a0, 1; ret", ""),
        ('with = [0]\nreturns = "b"', "ret", "should be an address in memory"),
        ("with = [[1, 2]]\nafter = { a0 = [1, 3] }", "ret", "should have 3 at index 1"),
        ('with = [{ text = "a", bytes = 4 }]\nafter = { a0 = "ab" }', "ret", 'yours | "a"'),
        ('with = [{ label = "n" }]\nafter = { n = 0 }', "sw zero, 0(a0); ret", ""),
        (
            "with = [{ float = 0.1 }, [3], { float = 2 }]\nafter = { a0 = [3] }\n"
            "returns = { float = 0.2 }",
            "fmul.s fa0, fa0, fa1; ret",
            "",
        ),
        (TENTH + "{ double = 0.3, within = 1e-9 }", "fadd.d fa0, fa0, fa1; ret", ""),
        (
            TENTH + "{ double = 0.3 }",
            "fadd.d fa0, fa0, fa1; ret",
            "f(0.1, 0.2) should return the double 0.3 in fa0, but it returned 0.30000000000000004",
        ),
        (TENTH + "{ double = 0.3, within = 1 }", "ret", "no instruction for doubles"),
        (TENTH + "{ double = nan }", "fneg.d fa0, fa0; fsqrt.d fa0, fa0; ret", ""),
        (TENTH + "{ float = 0, within = 9 }", "fneg.d fa0, fa0; ret", "but it returned nan"),
        (
            TENTH + "{ double = 0.1 }",
            "fsw fs0, -4(sp); fmv.d fs0, fa0; flw fs0, -4(sp); ret",
            "use `fsd` and `fld`",
        ),
        ("status = 5", "ret", "should exit with the status 5, but it returned"),
        ("status = 5", "li a0, 5; li a7, 93; ecall", ""),
        ("returns = 1", "li a0, 5; li a7, 93; ecall", "did not return: the program exited"),
        ("returns = 1\nseconds = 0.001", "j f", "did not return within 0.001 s"),
        ("returns = 1\nservice_calls = 9", "li a7, 11; ecall; j f", "more than 9 times"),
    ],
)
def test_a_call(case, body, told):
    result = grade(f"f: {body}\n.data\nn: .word 7\n.text", with_check(f'call = "f"\n{case}'))
    assert told in result.results[0].message and result.results[0].passed == (not told)


def test_a_program_may_read_and_print_a_long_input_a_byte_at_a_time():
    echo = "f: li a7, 12\necall\nbltz a0, 1f\nli a7, 11\necall\nj f\n1: ret"
    text = "line\n" * 5200  # past the 50,000 calls that a short input gets
    more = with_check('call = "f"\ncases = "a"') | {"cases/a.in": text, "cases/a.out": text}
    assert grade(echo, more).has_full_marks


def test_a_harness_holds_the_students_routine_to_the_convention():
    result = grade(
        "f: mv s4, a0\nadd a0, s4, s4\nret", with_check('cases = "a"\nconvention = true')
    )
    assert "`f` must leave sp and the s registers" in result.results[0].message


@pytest.mark.parametrize("request_", ["n.inc", "N.INC", "./x/../n.inc", "x/n.inc", "x\\\\n.inc"])
def test_no_spelling_replaces_a_provided_file(request_):
    work = dict.fromkeys(("n.inc", "N.INC", "x/n.inc"), ".equ N, 5\n")
    graded = grade(work | {"f.s": RIGHT.replace("n.inc", request_), "main.s": "ebreak"})
    assert graded.has_full_marks
    assert "your main.s differs from the lab's" in graded.warnings[0]


def test_a_zip_with_another_harness_and_another_name_for_the_source():
    files = {"hw/MAIN.ASM": "li a0, 42; li a7, 1; ecall", "hw/mine.s": WRONG}
    Path("ann.zip").write_bytes(zipped(files))
    graded = grade_handin(lab_with(), Handin("ann", whole=on_disk(Path("ann.zip"))))
    assert (graded.score, graded.source) == (0, "hw/mine.s")
    assert "left out: the lab provides this file" in graded.fates.values()


def test_a_harness_gets_the_library_and_never_a_students_file():
    harness = {"starter/main.s": '.include "machine.inc"\n' + FILES["starter/main.s"]}
    assert grade({"f.s": RIGHT, "machine.inc": "nonsense"}, harness).has_full_marks


@pytest.mark.parametrize("label", ["_start", "main"])
def test_a_student_cannot_take_over_the_start(label):
    linked = {
        "lab.toml": SETTINGS.replace('["main.s"]', '["main.s", "f.s"]'),
        "starter/main.s": MAIN,
    }
    cheat = f".globl f, {label}\nf: ret\n{label}: li a0, 42\nli a7, 1\necall\nli a7, 10\necall"
    assert "the program must start in main.s" in grade(cheat, linked).problem


def test_each_check_can_have_a_harness_that_imports_one_source():
    checks = "".join(
        f'[[checks]]\ntitle = "{n}"\nprogram = ["t/{n}_test.s"]\noutput = "7"\n' for n in "fg"
    )
    settings = f'{HEAD}machine = "venus"\nsources = ["src/f.s", "src/g.s"]\nprovided = ["t"]\n'
    files = {"lab.toml": settings + checks, "starter/src/f.s": "", "starter/src/g.s": ""}
    for n in "fg":
        files[f"starter/t/{n}_test.s"] = f".import ../src/{n}.s\njal {n}\n{PRINT_AND_EXIT}"
    lab = load_lab(write(Path("venus"), files))
    work = write(Path("work"), {"F.S": "oops", "deep/g.s": ".globl g\ng: li a1, 7\nret"})
    first, second = grade_submission(lab, work).results
    assert "\nF.S:1:1: error" in first.message and second.passed


def test_a_provided_file_is_data_whatever_the_student_has():
    reader = "f: la a0, n\nli a1, 0\nli a7, 1024\necall\nla a1, n\nli a2, 2\nli a7, 63\necall\n"
    reader += 'lbu a0, 1(a1)\nret\n.data\nn: .asciz "n.inc"\n.text'
    more = with_check(f'call = "f"\nreturns = {ord("e")}')
    assert grade({"f.s": reader, "n.inc": "xx"}, more).results[0].passed


@pytest.mark.parametrize(
    ("more", "told"),
    [
        ({"lab.toml": SETTINGS.replace("= 3", "= 2")}, "`provided` needs `version = 3`"),
        ({"lab.toml": SETTINGS.replace("n.inc", "m.inc")}, "did you mean `n.inc`"),
        ({"lab.toml": SETTINGS.replace("n.inc", "../lab.toml")}, "not a path inside"),
        ({"lab.toml": SETTINGS.replace("n.inc", "f.s")}, "named like `f.s`"),
        ({"lab.toml": SETTINGS + 'dialect = "mips"'}, "`dialect` is one of"),
        ({"lab.toml": SETTINGS + "[checks]"}, "two brackets"),
        ({"cases/b.in": ""}, "has no b.out"),
        ({"cases/b.txt": ""}, "b.txt: error: it is not a part of a case"),
        ({"cases/a.status": "one"}, "one whole number"),
        ({"cases/a.args": "'"}, "never closed"),
        (with_check(""), "expects nothing"),
        (with_check('cases = "b"'), "has no case `b`"),
        (with_check("returns = 1"), "in the check `It`: `returns` needs a routine"),
        (with_check('call = "f"\nwith = [1.5]'), "`with` is a list"),
        (with_check('call = "f"\nreturns = { float = 1, within = -1 }'), "`returns` is a"),
        (with_check('call = "f"\nwith = [{ float = 1 }]\nafter = { a0 = [1] }'), "no array"),
        (with_check('call = "f"\nwith = [1]\nafter = { a0 = [1] }'), "no array or text"),
        (with_check('forbid = ["li"]'), "not one of the CPU's instructions"),
        (with_check('machine = "rars"'), "above the first table"),
    ],
)
def test_a_broken_lab_is_refused(more, told):
    with pytest.raises(LabError, match=told):
        grade(RIGHT, more)


def test_an_older_lab_keeps_its_folder_of_cases_to_itself():
    older = 'version = 1\ntitle = "Twice"\nsource = "f.s"\n'
    assert lab_with({"lab.toml": older, "cases/data.json": "{}"}).checks == ()


def test_check_remembers_the_lab_and_its_commands_work(monkeypatch, capfd):
    lab_with()
    main(["start", "lab", "work"])
    Path("work").rename("moved")
    monkeypatch.chdir("moved")
    assert main(["check"]) == 1
    command = capfd.readouterr().out.partition("see it:   vmrun")[2].partition("\n")[0]
    assert (vmrun.main(shlex.split(command)), capfd.readouterr().out.strip()) == (0, "21")
    assert folder_entry(WorkFolder(Path()), labs_by_id([]), static=False)["lab"] is None
    monkeypatch.setenv("XDG_STATE_HOME", "another-user")
    assert main(["check"]) == 2


def test_new_takes_outputs_from_the_solution_and_overwrites_nothing_unasked():
    write(Path(), {"main.s": FILES["starter/main.s"], "n.inc": ".equ N, 1", "mine/f.s": RIGHT})
    new = ["new", "lab", "--solution", "mine"]
    assert main([*new, "--provided", "main.s", "n.inc"]) == 0
    write(Path("lab"), {"cases/a.in": "1", "cases/a.out": "3", "hidden/cases/b.in": "4"})
    assert main(new) == 1
    assert [Path("lab", n).read_text() for n in ("cases/a.out", "hidden/cases/b.out")] == ["3", "8"]
    assert (main([*new, "--update"]), Path("lab/cases/a.out").read_text()) == (0, "2")
    assert load_lab(Path("lab")).program == ("main.s",)
    assert not any(b"slli" in p.read_bytes() for p in Path("lab").rglob("*") if p.is_file())


def test_new_refuses_a_solution_that_students_would_get(capsys):
    lab_with({"mine/f.s": RIGHT, "starter/f.s": RIGHT})
    write(Path(), {"f.s": RIGHT})
    assert [main(["new", "lab", "--solution", path]) for path in ("lab/mine", "f.s")] == [2, 2]
    assert capsys.readouterr().err.count("students get") == 2


SECRETS = {"hidden/cases/b.in": "4321", "hidden/cases/b.out": "8642", "hidden/f.s": RIGHT}


def test_an_export_has_the_open_cases_and_nothing_hidden():
    lab = lab_with(SECRETS | {"cases/README": "notes"})
    part = public_part(lab)
    assert sorted(part.binaries) == sorted(FILES)
    assert len(tried_copy(lab, part, Path("copy"))[0].checks) == 1
    lab = lab_with({"cases/answer.in": "1", "cases/answer.out": "2"})
    with pytest.raises(LabError, match="open cases would be left out"):
        tried_copy(lab, public_part(lab), Path("other"))


def test_gradescope_shows_nothing_of_a_hidden_case(capsys):
    lab_with(SECRETS)
    assert main(["grade", "lab", "lab/starter", "--gradescope", "out.json"]) == 0
    results = json.loads(Path("out.json").read_text())
    shown, hidden = results.pop("tests")
    assert "expected | 42" in shown["output"] and hidden["visibility"] == "after_published"
    assert "4321" not in json.dumps([results, shown]) + capsys.readouterr().out


@pytest.mark.parametrize("stray", ["hidden/b.in", "tests/b.in", "b.args"])
def test_a_case_in_the_wrong_folder_is_refused(stray):
    with pytest.raises(LabError, match="a case belongs in the folder"):
        lab_with({stray: "1"})


@pytest.mark.parametrize(
    ("line", "words"),
    [("convention = True", "`convention = true`"), ('forbid = ["neg"]', "becomes `sub`")],
)
def test_a_slip_in_a_rule_is_explained(line, words):
    with pytest.raises(LabError, match=words):
        lab_with(with_check(f'cases = ["a"]\n{line}'))


def test_a_source_that_notepad_has_renamed_is_graded():
    assert grade({"F.s.txt": RIGHT}).has_full_marks


def test_a_pasted_harness_gets_a_note(capsys):
    lab_with()
    assert main(["check", str(write(Path("work"), {"f.s": MAIN + RIGHT})), "--lab", "lab"]) == 1
    assert "the lab adds main.s itself" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("work", "handed_in"),
    [
        ({"main.s": MAIN + RIGHT}, "main.s"),
        ({"main.s": MAIN + RIGHT}, ""),
        ({"main.s": MAIN + RIGHT, "f.s": WRONG}, ""),
        ({"hw/main.s": MAIN + RIGHT, "hw/f.s": ""}, ""),
    ],
)
def test_an_answer_inside_the_harness_is_told_where_it_belongs(work, handed_in):
    lab, path = lab_with(), write(Path("work"), work) / handed_in
    told = report(lab, grade_handin(lab, Handin("ann", whole=on_disk(path))))
    assert "main.s is graded. Move your own code to f.s, and hand in that" in told
    assert "Score: 0 of 1" in told


def test_an_unchanged_harness_gets_no_note():
    assert not grade({"hw/main.s": FILES["starter/main.s"], "hw/f.s": RIGHT}).warnings


def test_a_failed_service_is_told_to_the_instructor_and_the_student(capsys):
    greedy = "li a0, 0x3cc\nli a6, 1\nli a1, 0x7000000\necall\nli a0, 17\nli a1, 26\necall\n"
    files = {"lab.toml": HEAD + 'machine = "venus"\nsource = "f.s"', "cases/a.args": "x"}
    write(Path("lab"), files | {"starter/f.s": "nop"})
    assert main(["new", "lab", "--solution", str(write(Path("mine"), {"f.s": greedy}))]) == 0
    told = capsys.readouterr().out
    assert "the exit status is 26" in told and "no room for a block" in told
    Path("lab/cases/a.status").write_text("0")
    assert main(["check", "mine", "--lab", "lab"]) == 1
    assert "no room for a block" in capsys.readouterr().out


def test_status_0_is_recorded_once_a_lab_uses_statuses():
    files = {"lab.toml": HEAD + 'source = "f.s"', "cases/a.in": "0", "cases/b.in": "3"}
    write(Path("lab"), files | {"starter/f.s": "nop"})
    write(Path("mine"), {"f.s": "li a7, 5\necall\nli a7, 93\necall"})
    assert main(["new", "lab", "--solution", "mine"]) == 0
    assert [Path(f"lab/cases/{name}.status").read_text() for name in "ab"] == ["0\n", "3\n"]


@pytest.mark.parametrize(
    ("work", "is_told"),
    [('.include "main.s"\n' + RIGHT, False), (RIGHT, True), (RIGHT + '.include "main.s"\n', True)],
)
def test_a_harness_that_is_left_out_or_comes_too_late_is_named(work, is_told):
    settings = HEAD + 'machine = "rars"\nsource = "f.s"\nprovided = ["main.s", "n.inc"]\n'
    lab = {"lab.toml": settings, "starter/main.s": MAIN, "starter/f.s": '.include "main.s"\n'}
    graded = grade(work, lab | {"starter/n.inc": ".eqv N 1\n"})
    assert graded.has_full_marks != is_told
    assert any('keep `.include "main.s"` above' in told for told in graded.warnings) == is_told


@pytest.mark.parametrize("has_arguments", [False, True])
def test_a_student_is_not_told_to_run_a_program_without_its_arguments(has_arguments, capsys):
    lab_with({"cases/a.args": "data.bin"} if has_arguments else {})
    assert vmlab.main(["start", "lab", "work"]) == 0
    assert ("vmrun" in capsys.readouterr().out) != has_arguments


@pytest.mark.parametrize(("starter", "is_solved"), [(RIGHT, True), (WRONG, False)])
def test_an_export_notices_a_starter_that_is_the_solution(starter, is_solved):
    lab = lab_with({"starter/f.s": starter})
    assert tried_copy(lab, public_part(lab), Path("copy").absolute())[1] == is_solved


def test_a_routine_is_named_by_its_own_label_and_not_its_loops():
    graded = grade(
        "f:\nagain: li s1, 1\nbeqz s1, again\nret", with_check('call = "f"\nconvention = true')
    )
    assert "`f` must leave" in graded.results[0].message
