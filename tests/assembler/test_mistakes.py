"""Each source in mistakes/ has one mistake, and ends with comments that say what it is told.

# error on line 2: TEXT     the only message, which contains TEXT; or `warning`
# note on line 1: TEXT      another place that it shows, in order
# help: TEXT                part of its advice
# fix: CODE                 code in its advice; with these for the line, all is well
# exit: 5                   what the fixed program then exits with
"""

import random
import re
from pathlib import Path

import pytest

from assembler.encode.instructions import MNEMONICS
from tests.assembler.random_programs import BASE_MNEMONICS
from tests.tools import slow_after
from tick32 import AssemblyError, Machine, assemble, load_rom

MISTAKES = sorted((Path(__file__).parent / "mistakes").glob("*.s"))
EXPECTATION = re.compile(r"^# (error|warning|note|help|fix|exit)(?: on line (\d+))?: (.*)\n", re.M)


def diagnose(text, dialect=None):
    found = []
    try:
        assemble(text, dialect=dialect, on_warning=found.append)
    except AssemblyError as error:
        return list(error.diagnostics)
    return found


@pytest.mark.parametrize("path", MISTAKES, ids=lambda path: path.stem)
def test_mistake(path):
    text = path.read_text(encoding="utf-8")
    (severity, line, message), *rest = EXPECTATION.findall(text)
    source = EXPECTATION.sub("", text)

    def expected(kind):
        return [value for key, _, value in rest if key == kind]

    (found,) = diagnose(source)
    assert (found.severity, found.location.line) == (severity, int(line))
    assert message in found.message
    places = [int(number) for key, number, _ in rest if key == "note"]
    assert [note.location.line for note in found.notes] == places
    for note, wanted in zip(found.notes, expected("note"), strict=True):
        assert wanted in note.message
    assert expected("help") or expected("fix")
    for wanted in expected("help"):
        assert wanted in found.help

    if fix := expected("fix"):
        assert ", then ".join(f"`{code}`" for code in fix) in found.help
        rows = source.split("\n")
        rows[int(line) - 1 : int(line)] = fix
        fixed = "\n".join(rows)
        assert diagnose(fixed) == []
        for code in expected("exit"):
            assert Machine(assemble(fixed)).run(cycles=1000).exit_code == int(code)


def test_an_error_in_an_included_macro_shows_the_whole_chain(tmp_path):
    (tmp_path / "inner.inc").write_text(".macro bump n\naddi a0, a0, \\n\n.endm\n")
    (tmp_path / "outer.inc").write_text('.include "inner.inc"\nnop\nbump 5000\n')
    (tmp_path / "main.s").write_text('.include "outer.inc"\n')
    with pytest.raises(AssemblyError) as caught:
        load_rom(tmp_path / "main.s")
    places = re.findall(r"(\w+\.\w+:\d+):\d+: (error|note)", str(caught.value))
    assert places == [("inner.inc:2", "error"), ("outer.inc:3", "note"), ("main.s:1", "note")]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("lw a0 5000(sp)", "then `lw a0, 0(a0)`"),
        ("beq a0 5 main", "`li t0, 5`, then `beq a0, t0, main`"),
        ("csrrw zero, utvec, t0", "`mtvec`"),
        ("uret", "`mret`"),
        ("fadd f0 f1 f2", "`fadd.s`"),
        ("mv a0 fa0", "`fcvt.w.s a0, fa0`"),
        ("ld a0 0(sp)", "RV64"),
    ],
)
def test_the_rars_dialect_gets_the_same_advice(line, advice):
    with pytest.raises(AssemblyError, match=re.escape(advice)):
        assemble(f"main: {line}", dialect="rars")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("lw t0, KEY_DATA", "`li t0, KEY_DATA`, then `lw t0, 0(t0)`"),
        ("lw sp, KEY_DATA", "`lw sp, 0(t0)`"),
        ("lw zero, KEY_DATA", "`lw zero, 0(t0)`"),
        ("lw x10, 5000(a0)", "`lw x10, 0(t0)`"),
        ("sw a0, KEY_DATA", "`sw a0, 0(t0)`"),
    ],
)
def test_a_load_builds_its_address_in_its_destination_if_that_is_safe(line, advice):
    (found,) = diagnose(f'.include "machine.inc"\n{line}')
    assert advice in found.help


@pytest.mark.parametrize(
    ("line", "for_singles", "for_doubles"),
    [
        ("sw fs0, 0(sp)", "fsw fs0, 0(sp)", "fsd fs0, 0(sp)"),
        ("lw fs0, 0(sp)", "flw fs0, 0(sp)", "fld fs0, 0(sp)"),
        ("li fa0, 4.0", "li t0, 4 fcvt.s.w fa0, t0", "li t0, 4 fcvt.d.w fa0, t0"),
        ("li fa0, -4", "li t0, -4 fcvt.s.w fa0, t0", "li t0, -4 fcvt.d.w fa0, t0"),
        ("fld fa0, 1e3", "li t0, 1000 fcvt.d.w fa0, t0", "li t0, 1000 fcvt.d.w fa0, t0"),
        ("li fa0, -0.0", "li t0, 0x80000000 fmv.w.x fa0, t0", None),
        ("li fa0, 0.1", "li t0, 0x3dcccccd fmv.w.x fa0, t0", None),
        ("li fa0, 1e300", None, None),
        ("mv a0, fa0", "fcvt.w.s a0, fa0", "fcvt.w.d a0, fa0"),
        ("add fa0, fa0, fa1", "fadd.s fa0, fa0, fa1", "fadd.d fa0, fa0, fa1"),
        ("bne fa0, fa1, main", *(f"feq.{x} t0, fa0, fa1 beqz t0, main" for x in "sd")),
        ("fadd fa0, fa0, fa1", "fadd.s", "fadd.d"),
        (".word 1.5", ".float", ".double"),
        ("li a0, 1.5", None, None),
        ("fmv.d fa0, zero", "fcvt.d.w fa0, zero", "fcvt.d.w fa0, zero"),
    ],
)
def test_a_rewrite_has_the_size_of_the_floats_around_it(line, for_singles, for_doubles):
    for size, wanted in (("s", for_singles), ("d", for_doubles)):
        (found,) = diagnose(f"main: fneg.{size} ft0, ft0  # not flw, fsw or .float\n{line}")
        written = [" ".join(edit.text.split()) for fix in found.fixes for edit in fix.edits]
        assert written == ([wanted] if wanted else [])
        assert re.search(r"\.d\b|f[ls]d|double", found.help)


@pytest.mark.parametrize("dialect", slow_after(1, ["rars", "gnu"]))
def test_any_operands_give_a_rom_or_a_report(dialect):
    rng = random.Random(4)
    names = [*MNEMONICS, *BASE_MNEMONICS, "mov", "subi", "push", "b", "beqi", ".equ", "main"]
    pieces = (
        "a0 a0 $t1 sp , , , , 5 0 -1 5000 main N mie 4(sp) 5000(a0) ( ) [ ] + : % #4 ; 'a' \"a\""
        " fa0 fa0 , 1.5 rtz"
    )
    refused = 0
    for _ in range(800):
        line = " ".join([rng.choice(names), *rng.choices(pieces.split(), k=rng.randrange(6))])
        try:
            assemble(f".equ N, 3\nmain: {line}", dialect=dialect)
        except AssemblyError:
            refused += 1
    assert 0 < refused < 800
