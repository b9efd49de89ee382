"""What an editor is told about a program: diagnostics, the ROM, and symbols with their places."""

import gc
import random
import weakref
from pathlib import Path

import pytest

import roms
from assembler.analysis import analyze
from assembler.syntax.source import Files
from assembler.syntax.storage import Disk
from host.base.programs import load_rom, source_files
from tests.assembler.test_mistakes import MISTAKES, diagnose
from tests.assembler.test_no_traceback import invented
from tests.tools import slow_after
from vm.base.diagnostics import Edit, edited
from vm.machines.tick32 import TICK32

RAM = TICK32.at.RAM


def analysis_of(texts, dialect=None, defines=None):
    """Every file but an `.inc` is a source."""
    texts = {"program.s": texts} if isinstance(texts, str) else texts
    held = {Path(name): text.encode(errors="replace") for name, text in texts.items()}
    sources = [name for name in texts if not name.endswith(".inc")]
    return analyze(sources, Files((), roms.LIBRARY, Disk(held)), defines, dialect)


def places(analysis, name):
    """For each symbol of that name: its definition, then its references, as `line:column`."""
    return [
        " ".join(
            str(place).removeprefix("program.s:")
            for place in (symbol.definition, *sorted(symbol.references))
        )
        for symbol in analysis.symbols
        if symbol.name == name
    ]


def values(analysis):
    return {symbol.name: (symbol.kind, symbol.value) for symbol in analysis.symbols}


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("gnu", ".equ SIZE, 2+3\n.macro bump\n.endm\nnop\nloop: li a0, SIZE\nbump\nj loop # loop"),
        ("rars", ".eqv SIZE 2+3\n.macro bump\n.end_macro\nnop\nloop: li a0  SIZE\nbump\nb loop"),
    ],
)
def test_labels_constants_and_macros(dialect, text):
    found = analysis_of(text, dialect)
    assert found.diagnostics == () and found.rom.symbols["loop"] == RAM + 4
    assert values(found) == {
        "SIZE": ("constant", 5),
        "bump": ("macro", None),
        "loop": ("label", RAM + 4),
    }
    assert [places(found, name) for name in ("SIZE", "bump", "loop")] == [
        ["1:6 5:14"],
        ["2:8 6:1"],
        ["5:1 7:3"],
    ]
    assert {place.width for s in found.symbols for place in (s.definition, *s.references)} == {4}


@pytest.mark.parametrize("dialect", ["gnu", "rars"])
@pytest.mark.parametrize(
    ("mistake", "last"),
    [
        ("add a0, a0, (", "unexpected-text"),
        ("j nowhere", "undefined-symbol"),
        ('.include "gone.inc"; bad', "missing-file"),
        ("bad;" * 80, "too-many-errors"),
        ("".join(f"j n{number};" for number in range(80)), "too-many-errors"),
    ],
    ids=lambda value: value[:20],
)
def test_symbols_outlast_errors(dialect, mistake, last):
    text = f"li a0, LATE\n{mistake}\n.equ LATE, 7\nend: j end"
    found = analysis_of(text, dialect)
    assert found.rom is None and found.diagnostics[-1].code == last
    assert list(found.diagnostics) == diagnose(text, dialect)
    assert values(found) == {"LATE": ("constant", 7), "end": ("label", None)}
    assert places(found, "LATE") + places(found, "end") == ["3:6 1:8", "4:1 4:8"]


def test_a_runaway_still_ends():
    found = analysis_of("top: nop\n.macro m\nm\nm\n.endm\nm")
    assert [diagnostic.code for diagnostic in found.diagnostics] == ["over-limit"]
    assert places(found, "top") + places(found, "m") == ["1:1", "2:8 3:1 4:1 6:1"]


def test_a_source_that_cannot_be_read_is_a_diagnostic(tmp_path):
    found = analyze([tmp_path / "gone.s"], Files())
    assert [diagnostic.code for diagnostic in found.diagnostics] == ["unusable-file"]
    assert (found.rom, found.symbols) == (None, ())


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("N = 1\nadid a0, N\n.if 0\nli a0, N\n.endif", "N", ["1:1 2:10 4:8"]),
        ("N = 1\n.macro unused a=N\nli a0, 7 % N\n.endm", "N", ["1:1 2:17 3:12"]),
        (".equ N, 1/0\nli a0, N", "N", ["1:6 2:8"]),
        ("N = 1\nN = N + 1", "N", ["1:1 2:1 2:5"]),
        ('n = 1\n.macro m n\nli a0, \\n\n.endm\nm n=n\n.ascii "n"', "n", ["1:1 5:5"]),
        ("x: .macro m long\nbeq \\long, a1, x\n.endm\nm a0\nm a2", "x", ["1:1 2:16"]),
        (".macro var name\n\\name: .word 0\n.endm\nvar x\nla a0, x", "x", ["4:5 5:8"]),
        (".macro var n\n\\n\\()_end:\n.endm\nvar x\nla a0, x_end", "x_end", ["4:1 5:8"]),
        ("l:\n.macro m\nl\\@: j l\\@\n.endm\nm", "l", ["1:1"]),
        (".macro Go\n.endm\ngo: GO\nj go\n.purgem go", "Go", ["1:8 3:5 5:9"]),
        ("add: add a0, a0, a0\nj add\n.section add", "add", ["1:1 2:3"]),
        ("hi: lui a0, %hi(hi)", "hi", ["1:1 1:17"]),
        (".globl s1\ns1: la s1, s1\nmv a0, s1", "s1", ["2:1 1:8 2:12"]),
        ("1: j 1f\nj 1b\n1: li a0, 1\nj 1b", "1", ["1:1 2:3", "3:1 1:6 4:3"]),
        (".macro m r\n1: beqz \\r, 1b\n.endm\nm a0\nm a1\n1: j 1b", "1", ["2:1 2:13", "6:1 6:6"]),
    ],
)
def test_references(text, name, expected):
    assert places(analysis_of(text), name) == expected


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (".macro m\nx: j x\n.end_macro\nx: m\nm\nj x", "x", ["2:1 2:6", "4:1 6:3"]),
        (".macro m(%s)\nla a0 %s\n.end_macro\ns: m(s)", "s", ["4:1 4:6"]),
        (".macro m\n.end_macro\n.macro m(%a)\n.end_macro\nm\nm(1)", "m", ["1:8 3:8 5:1 6:1"]),
        (".eqv TO x\nx: j TO", "x", ["2:1 1:9"]),
        (".eqv time t0\nli time 1", "time", ["1:6 2:4"]),
        (".data\nx: .word 1\nx x", "x", ["2:1 3:1 3:3"]),
    ],
)
def test_references_in_rars(text, name, expected):
    assert places(analysis_of(text, "rars"), name) == expected


def test_a_name_that_a_macro_pastes_together_is_marked():
    text = ".macro m x\n\\x\\()_end: .word K_\\x, \\x\n.endm\nK_a = 1\na: m a"
    pasted = {symbol.name: symbol.is_pasted for symbol in analysis_of(text).symbols}
    assert pasted == {"m": False, "a": True, "K_a": True, "a_end": True}


def test_a_value_that_varies_is_not_given():
    text = "i = 0\ni = i + 1\nsame = LEVEL\nsame = 3\n.rept 2\n1: nop\n.endr"
    found = values(analysis_of(text, defines={"LEVEL": 3}))
    assert [found[name][1] for name in ("i", "same", "LEVEL", "1")] == [None, 3, 3, None]


def test_each_file_has_its_own_locals_and_shares_the_rest():
    found = analysis_of(
        {
            "a.s": '.include "c.inc"\n.weak f\nf: li a0, N\nloop: j loop\ncall f',
            "b.asm": '.include "c.inc"\n.globl f\nf: li a0 N\nloop: j loop',
            "c.inc": ".equ N, 1",
        }
    )
    assert places(found, "loop") == ["a.s:4:1 a.s:4:9", "b.asm:4:1 b.asm:4:9"]
    assert places(found, "N") == ["c.inc:1:6 a.s:3:11 b.asm:3:10"]
    assert places(found, "f") == ["b.asm:3:1 a.s:2:7 a.s:3:1 a.s:5:6 b.asm:2:8"]


@pytest.mark.parametrize("game", roms.BUNDLED)
def test_renaming_every_symbol_of_a_game_keeps_its_bytes(game):
    main, files = roms.BUNDLED[game][0], source_files()
    found = analyze([main], files)
    assert found.rom.identity == load_rom(game).identity
    # A setting's name is in the ROM as text.
    renamed = [s for s in found.symbols if not s.name.isdecimal() and not s.is_pasted]
    renamed = [s for s in renamed if "setting_word" not in s.definition.text]
    edits = [Edit(p, f"{s.name}_2") for s in renamed for p in (s.definition, *s.references)]
    edits = [edit for edit in edits if edit.text not in ("main_2", "_start_2")]
    held = {
        file.path: edited(file.text, [e for e in edits if e.location.file == file.shown]).encode()
        for file in files.sources.values()
    }
    after = analyze([main], Files((), roms.LIBRARY, Disk(held)))
    assert after.diagnostics == () and after.rom.identity == found.rom.identity
    assert sum(name.endswith("_2") for name in after.rom.symbols) > 100


@pytest.mark.parametrize("dialect", slow_after(1, ["gnu", "rars"]))
def test_the_diagnostics_are_those_of_assembling(dialect):
    rng = random.Random(7)
    texts = [path.read_text(encoding="utf-8") for path in MISTAKES]
    for text in [*texts, *(invented(rng) for _ in range(600))]:
        if "\0" not in text and "\ud800" not in text:  # no file holds these
            found = analysis_of(text, dialect)
            assert [d[:4] for d in found.diagnostics] == [d[:4] for d in diagnose(text, dialect)]


def test_an_analysis_with_errors_does_not_keep_the_one_before_it_alive():
    def after(previous):
        return analysis_of({"main.s": "addi a0"})

    first = after(None)
    second, watched = after(first), weakref.ref(first)
    del first
    gc.collect()
    assert second.diagnostics and watched() is None
