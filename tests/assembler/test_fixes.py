"""Each diagnostic has a code, and each of its fixes removes it and harms no other text."""

import ast
from functools import cache, partial
from pathlib import Path
from typing import get_args

import pytest

import assembler
from assembler.diagnostics import Code
from tests.assembler.gnu import build
from tests.assembler.test_help_is_true import ABOVE, BELOW, rewrites, wrong_lines
from tests.assembler.test_mistakes import EXPECTATION, MISTAKES, diagnose
from tick32 import AssemblyError
from vm.base.diagnostics import Diagnostic, edited


def fixed(text, found):
    (fix,) = found.fixes
    assert {edit.location.file for edit in fix.edits} == {"program.s"}
    return edited(text, fix.edits)


def assert_removed(text, found, dialect):
    def alike(diagnostics):
        same = [other for other in diagnostics if other.message == found.message]
        return sum(other.location.column == found.location.column for other in same)

    mended = fixed(text, found)
    assert alike(diagnose(mended, dialect)) < alike(diagnose(text, dialect)), (text, mended)


@pytest.mark.parametrize("dialect", ["gnu", "rars"])
def test_each_fix_of_a_typical_mistake_removes_it(dialect):
    tried = 0
    for path in MISTAKES:
        text = path.read_text(encoding="utf-8")
        source = EXPECTATION.sub("", text)
        for found in diagnose(source, dialect):
            assert type(found) is Diagnostic and found.code in get_args(Code)
            if found.fixes:
                tried += 1
                assert_removed(source, found, dialect)
            if dialect == "gnu" and "# fix:" in text:
                assert diagnose(fixed(source, found)) == [], path.name
    assert tried > 60


@pytest.mark.parametrize("dialect", ["gnu", "rars"])
@pytest.mark.slow
def test_each_rewrite_of_a_wrong_instruction_assembles_and_each_fix_removes_it(dialect):
    fixes = suggestions = 0
    diagnosed = cache(partial(diagnose, dialect=dialect))  # a fix is mostly the rewrite itself
    for line in wrong_lines(3000, seed=12):
        text = ABOVE + line + BELOW
        for found in diagnosed(text):
            for steps in (series := list(rewrites(found.help))):
                suggestions += 1
                assert diagnosed(ABOVE + "\n".join(steps) + BELOW) == [], (line, steps)
            if found.fixes and series:
                fixes += 1
                assert diagnosed(fixed(text, found)) == [], line
            elif found.fixes:
                assert_removed(text, found, dialect)
    assert min(fixes, suggestions) > 300


@pytest.mark.parametrize("dialect", ["gnu", "rars"])
@pytest.mark.parametrize(
    ("wrong", "code", "right"),
    [
        ("\tadid a0, a0, 1  # up", "unknown-instruction", "\taddi a0, a0, 1  # up"),
        ("loop: j lopo", "undefined-symbol", "loop: j loop"),
        ("csrr a0, mcuase", "unknown-csr", "csrr a0, mcause"),
        ("syscall", "unknown-instruction", "ecall"),
        ("x: andi a0, a0, 4096 # why", "out-of-range", "x: li t0, 4096\n   and a0, a0, t0 # why"),
        ("li a0, 09", "bad-number", "li a0, 9"),
        ("li a0, SCREEN", "undefined-symbol", '.include "machine.inc"\nli a0, SCREEN'),
        ('.include "machin.inc"\nnop', "missing-file", '.include "machine.inc"\nnop'),
        (".data\nmain:\n\n# go\nret", "wrong-section", ".data\n    .text\nmain:\n\n# go\nret"),
        (".byte 1\nx:\nnop", "misaligned", ".byte 1\n    .align 2\nx:\nnop"),
        ("nop ; do nothing", "unknown-instruction", "nop # do nothing"),
    ],
)
def test_an_edit_is_exact(wrong, code, right, dialect):
    (found,) = diagnose(wrong, dialect)
    assert (found.code, fixed(wrong, found)) == (code, right)
    assert diagnose(right, dialect) == []


@pytest.mark.parametrize("dialect", ["gnu", "rars"])
def test_a_number_that_was_read_as_a_comment_is_not_left_behind(dialect):
    text = "lw a0, [sp, #4]  # it"
    assert fixed(text, *diagnose(text, dialect)) == "lw a0, 4(sp)  # it"


def test_a_fix_may_be_in_another_file():
    with pytest.raises(AssemblyError) as caught:
        build("call f", "f: ret")
    ((edit,),) = [fix.edits for fix in caught.value.diagnostics[0].fixes]
    assert (edit.location.file, edited("f: ret", [edit])) == ("b.s", ".globl f\nf: ret")


def test_a_line_of_a_macro_is_fixed_where_it_is_written():
    text = ".macro m\nadid a0, a0, 1\n.endm\nm\nm"
    (found,) = diagnose(text)
    assert fixed(text, found) == text.replace("adid", "addi")


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        (".macro m n\naddi a0, a0, \\n\n.endm\nm 1\nm 5000", "gnu"),
        (".irp to, lopo\nloop: j \\to\n.endr", "gnu"),
        (".macro m\nnop\n.endm\n.data\nm", "gnu"),
        (".macro m(%n)\naddi a0, a0, %n\n.end_macro\nm(1)\nm(5000)", "rars"),
        (".macro m\nloop: j looop\n.end_macro\nm", "rars"),
        (".eqv BIG 5000\naddi a0, a0, BIG", "rars"),
        ("addi a0, /* kept */ a0, 5000", "gnu"),
        ('.data\n.byte 1\n.include "setting.inc"\n.text\nloop: nop\nsetting_word x, lopo', "gnu"),
    ],
)
def test_text_that_was_not_typed_there_gets_help_but_no_edit(text, dialect):
    found = diagnose(text, dialect)
    assert any(diagnostic.help for diagnostic in found)
    assert [diagnostic.fixes for diagnostic in found] == [()] * len(found)


def test_the_library_is_never_edited(tmp_path, monkeypatch):
    (tmp_path / "old.inc").write_text("adid a0, a0, 1\naddi a0, a0, 5000\n.data\nnop")
    monkeypatch.setattr("roms.LIBRARY", tmp_path)
    found = diagnose('.include "old.inc"')
    assert [(bool(diagnostic.help), diagnostic.fixes) for diagnostic in found] == [(True, ())] * 3


def test_every_code_is_in_use():
    strings = [
        node.value
        for path in Path(assembler.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant)
    ]
    assert [code for code in get_args(Code) if strings.count(code) < 2] == []


def test_a_fix_fits_text_as_windows_saves_it():
    text = "\N{BYTE ORDER MARK}main: mov a0,a1\r\n"
    (found,) = diagnose(text)
    assert fixed(text, found) == "\N{BYTE ORDER MARK}main: mv a0, a1\r\n"
