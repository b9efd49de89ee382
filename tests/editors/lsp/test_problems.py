"""Errors as one types, their fixes, and which program a file is judged in."""

import subprocess
import sys

import pytest

import roms
from tests.editors.lsp.client import lines


def codes(problems):
    return [problem["code"] for problem in problems]


def fixes(editor, file, line=0):
    context = {"diagnostics": [], "only": ["quickfix"]}
    return editor.about("codeAction", file, range=lines(line, line), context=context)


def test_an_error_comes_with_its_fix_and_then_goes(editor, save):
    main = save("main.s", "nop\n")
    (problem,) = editor.type(main, "nop\n\tmov a0, a1\n")
    assert problem["message"] == "unknown instruction `mov`\nhelp: write `mv a0, a1`"
    assert (problem["severity"], editor.covered(main, problem["range"])) == (1, "mov")
    assert fixes(editor, main, 0) == []
    (fix,) = fixes(editor, main, 1)
    assert editor.edited(fix["edit"]) == {"main.s": "nop\n\tmv a0, a1\n"}
    assert editor.type(main, "nop\n\tmv a0, a1\n") == []


def test_a_fix_keeps_the_line_ends(editor, folder):
    (problem,) = editor.type(main := folder / "main.s", ".data\r\nmain: nop\r\n")
    assert problem["severity"] == 2
    mended = editor.edited(fixes(editor, main, 1)[0]["edit"])["main.s"]
    assert mended.count("\n") == mended.count("\r\n") == 3
    assert editor.type(main, mended) == []


def test_closing_takes_the_problems_away(editor, folder):
    main = folder / "main.s"
    assert editor.type(main, "oops\n")
    editor.close(main)
    assert editor.until(main, lambda found: not found) == []


@pytest.mark.parametrize("part", ["part.s", "parts/deep/part.inc", "../common/part.s"])
def test_an_included_file_is_judged_in_its_program(editor, save, part):
    main = save("game/main.s", f'.equ SIZE, 4\ncall draw\n.include "{part}"\n')
    part = save(f"game/{part}", "").resolve()
    assert editor.type(part, "draw: li a0, SIZE\n") == []
    assert editor.type(part, "drew: li a0, SIZE\n") == []
    assert codes(editor.until(main, bool)) == ["undefined-symbol"]


def test_an_unsaved_include_makes_a_file_a_part(editor, save):
    main, part = save("main.s", ".equ SIZE, 4\n"), save("part.s", "")
    editor.put(main, ".equ SIZE, 4\n")
    assert editor.type(part, "li a0, SIZE\n")
    editor.put(main, '.equ SIZE, 4\n.include "part.s"\n')
    assert editor.until(part, lambda found: not found) == []


def test_of_two_programs_the_open_one_counts(editor, save):
    save("a.s", '.equ SIZE, 4\n.include "part.s"\n')
    other = save("b.s", '.include "part.s"\n')
    assert editor.type(part := save("part.s", ""), "li a0, SIZE\n") == []
    editor.put(other, other.read_text())
    assert codes(editor.until(part, bool)) == ["undefined-symbol"]


def test_changes_on_the_disk_are_noticed(editor, save):
    main = save("main.s", "")
    assert codes(editor.type(main, '.include "size.s"\nli a0, SIZE\n'))[0] == "missing-file"
    part = save("size.s", b"# gr\xf6\xdfe\r\n.equ SIZE, 4\r\n/* \xe9 */ oops\r\n")
    (problem,) = editor.until(part, bool)
    assert problem["range"]["start"] == {"line": 2, "character": 8}
    editor.wait(lambda message: message.get("method") == "workspace/inlayHint/refresh")
    assert editor.problems[main.as_uri()] == []


def test_tick32_toml_counts_as_it_changes(editor, save):
    first, *_ = editor.type(main := save("main.s", ""), "li a0, 10\nli a1 5\necall\nbeqz a0 8\n")
    assert '`machine = "venus"` in tick32.toml' in first["message"]
    toml = save("tick32.toml", 'machine = "venus"')
    assert editor.until(main, lambda found: not found) == []
    editor.put(toml, 'machine = "venos"')
    (problem,) = editor.until(main, bool)
    assert problem["message"].startswith("tick32.toml: ") and "venos" in problem["message"]
    assert codes(editor.until(toml, bool)) == ["project"]


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ("machine = virt", 'put text in plain quotes: `machine = "virt"`'),
        ('dialect = "venus"', "the venus dialect is not for tick32"),
        ('start = "nowhere"', "cannot start at `nowhere`"),
        ('sources = ["main.s", "gone.s"]', "`sources` names `gone.s`"),
    ],
)
def test_a_wrong_tick32_toml_is_told_in_the_source(editor, save, toml, words):
    save("tick32.toml", toml)
    (problem,) = editor.type(main := save("main.s", ""), "nop\n")
    assert words in problem["message"] and "--" not in problem["message"]
    assert editor.at("hover", main, "‸nop\n")


def test_linked_sources_and_include_folders(editor, save):
    save("tick32.toml", 'sources = ["main.s", "src/draw.s"]\ninclude = ["headers"]')
    save("main.s", '.globl main, score\n.include "size.s"\nmain: call draw\n.data\nscore: .word 0')
    draw = save("src/draw.s", ".globl draw\ndraw: lw a0, score\n")
    assert editor.type(size := save("headers/size.s", ""), ".equ WHERE, main\n") == []
    assert editor.type(draw, draw.read_text()) == []
    assert editor.at("definition", size, ".equ WHERE, ‸main\n")["uri"].endswith("/main.s")


def test_a_venus_import_is_a_part(editor, save):
    save("tick32.toml", 'machine = "venus"')
    save("utils.s", ".globl exit\nexit: li a0, 10\necall\n")
    main = save("main.s", ".import src/abs.s\n.import utils.s\njal abs\n")
    assert editor.type(part := save("src/abs.s", ""), ".globl abs\nabs: j exit\n") == []
    found = editor.at("definition", main, ".import src/‸abs.s\n.import utils.s\njal abs\n")
    assert found["uri"] == part.as_uri()


@pytest.mark.slow
@pytest.mark.parametrize("toml", ["", 'machine = "rars"', 'machine = "venus"', 'dialect = "rars"'])
@pytest.mark.parametrize("name", ["main.s", "main.asm"])
def test_the_errors_are_those_of_vmasm(editor, save, name, toml):
    text = ".eqv TEN 10\nli a7 TEN\n.rept 2\nnop\n.endr\nb end\nend: ecall\nmov a0, a1\n"
    save("tick32.toml", toml)
    command = [sys.executable, "-m", "host.cli.vmasm", main := save(name, text)]
    told = subprocess.run([*command, "-o", f"{main}.rom"], capture_output=True, text=True).stderr
    wanted = [row.partition(": error: ")[2] for row in told.splitlines() if ": error: " in row]
    found = [it["message"].split("\n")[0] for it in editor.type(main, text) if it["severity"] == 1]
    assert found == wanted != []


def test_a_rars_source_is_known_by_its_name(editor, folder):
    text = ".eqv TEN 10\n.macro done\nli a7 TEN\necall\n.end_macro\ndone\n"
    assert editor.type(folder / "lab.asm", text) == []
    first, *_ = editor.type(folder / "lab.s", text)
    assert '`dialect = "rars"` in tick32.toml' in first["message"]


def test_a_mistake_in_a_librarys_macro_is_shown_at_its_call(editor, folder):
    text = '.include "sound.inc"\nnop\n.data\n  sound_begin 99, 0, 1\n'
    problem, *_ = editor.type(main := folder / "main.s", text)
    assert editor.covered(main, problem["range"]) == "sound_begin"
    assert problem["relatedInformation"][0]["location"]["uri"].endswith("/lib/sound.inc")


def test_a_mistake_in_ones_own_macro_marks_the_line_as_it_is_typed(editor, folder):
    text = ".macro bump long_name\n  addi \\long_name, \\long_name, 1 \n.endm\nbump q\n"
    (problem,) = editor.type(main := folder / "main.s", text)
    assert editor.covered(main, problem["range"]) == "addi \\long_name, \\long_name, 1"
    assert problem["relatedInformation"][0]["location"]["range"]["start"]["line"] == 3


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file://", "git:/a/main.s?%7B%7D", "x"])
def test_a_text_that_is_no_file(editor, save, uri):
    save("size.s", ".equ SIZE, 4")
    assert codes(editor.type(uri, '.include "size.s"\nli a0, SIZE\noops')) == [
        "unknown-instruction"
    ]
    assert editor.at("definition", uri, "top: j ‸top")["uri"] == uri


def test_a_file_of_the_library_has_no_problems(editor):
    for path in (roms.LIBRARY / "machine.inc", roms.LIBRARY / "screen.inc"):
        assert editor.type(path, path.read_text(encoding="utf-8")) == []


def test_a_part_of_a_game(editor):
    path = roms.FOLDER / "snake" / "move.s"
    text = path.read_text(encoding="utf-8")
    (problem,) = editor.type(path, f"{text}call nowhere_at_all\n")
    assert problem["range"]["start"] == {"line": text.count("\n"), "character": 5}
