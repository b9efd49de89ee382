"""Loading the program again after an edit."""

import os
import re

import pytest

from host.cli.vmdbg import main
from host.debugger.console.shell import Shell
from tests.host.conftest import Result
from tests.host.debugger.programs import CALLS, SHAPES, built_shapes, shapes_line

BODY = CALLS.splitlines(keepends=True)[8:12]
GROWN = CALLS.replace("total:", "extra: .word 9, 9\ntotal:").replace("_start:\n", "_start:\n nop\n")


@pytest.fixture
def sitting(tmp_path, monkeypatch, capfd):
    """Runs commands. A function among them is called, as an edit between two commands."""
    monkeypatch.chdir(tmp_path)
    run = Shell.run

    def sit(program, *steps):
        def commands():
            for step in steps:
                if callable(step):
                    step()
                else:
                    yield step

        monkeypatch.setattr(Shell, "run", lambda shell, _, batch: run(shell, commands(), batch))
        if "\n" in str(program):
            save(program)()
            program = "p.s"
        return Result(main([str(program), "--batch"]), *capfd.readouterr())

    return sit


def save(text, name="p.s"):
    def write():
        with open(name, "w") as file:
            file.write(text)

    return write


def test_stops_and_displays_follow_their_places(sitting):
    stops = ["break double if $a0 == 2", "break 12", "disable 2", "watch total", "ignore 3 2"]
    stops += ["commands 1", "print extra", "end", "break *again + 4", "delete 4", "display total"]
    result = sitting(CALLS, *stops, save(GROWN), "reload", "i b", "c", "c", "break again")
    assert "Breakpoint 1 is now in double at p.s:19" in result.out
    assert "2   break   n    0     again at p.s:14\n" in result.out
    assert re.findall("total went from .*?,", result.out) == ["total went from 4 to 2,"]
    assert "1: total = 6\nextra = 9\n" in result.out and "Breakpoint 5 in again" in result.out
    assert result.err == ""


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("again:\n", "again:\n nop\n nop\n", "addi    s0, s0, -1"),
        ("    addi    s0, s0, -1\n", " nop\n\taddi s0, s0, -2 # faster\n", "addi s0, s0, -2"),
        ("    addi    s0, s0, -1\n", "", "bnez    s0, again"),
        ("".join(BODY), "".join([BODY[-1], *BODY[:-1]]), "addi    s0, s0, -1"),
    ],
)
def test_a_breakpoint_stays_with_its_lines_text(sitting, old, new, text):
    out = sitting(CALLS, "break 12", save(CALLS.replace(old, new)), "run").out
    assert "Loaded p.s again." in out and text in re.search(r"(?m)^=>.*", out)[0]


def test_a_breakpoint_within_a_line_and_a_watch_through_a_register(sitting):
    steps = [
        "until 11",
        "stepi",
        "break",
        "set $a5 = &table",
        "watch *($a5 + 4)",
        save(GROWN),
        "run",
    ]
    out = sitting(CALLS, *steps).out
    assert re.search(r"Breakpoint 1\nagain at p.s:13(.*\n)+=> 0x\w+ <again\+\d+>: +sw", out)
    poked = GROWN.replace("nop", "li t1, 7\n sw t1, table + 4, t0")
    assert "*($a5 + 4) went from 2 to 7" in sitting(CALLS, *steps[3:5], save(poked), "run").out


def test_a_program_with_errors_leaves_the_old_one(sitting):
    broken = save(CALLS.replace("bnez", "bnze"))
    steps = ["break double", "run", broken, "reload", "run", "continue", save(GROWN), "run"]
    result = sitting(CALLS, *steps)
    assert result.err.count("p.s:13") == result.err.count("The old program is still loaded") == 2
    assert result.out.count("p.s has changed on disk") == 1
    assert re.findall(r"(?m)^double at p.s:(\d+)", result.out) == ["17", "17", "19"]


def test_an_included_file_counts_and_saving_the_same_text_does_not(sitting):
    save(".equ N, 1\n", "n.inc")()
    source = '.include "n.inc"\nli a0, N\nli a7, 93\necall\n'
    steps = [save(source), "run", save(".equ N, 22\n", "n.inc"), "print 1", "run"]
    out = sitting(source, *steps, lambda: os.remove("p.s"), "run").out
    assert re.findall(r"code \d+|n.inc has changed|Loaded", out) == [
        *("code 1", "n.inc has changed", "Loaded", "code 22", "code 22")
    ]


def test_what_has_lost_its_place_is_named(sitting):
    steps = ["watch text", "break double if table", "set $s5 = 1"]
    source = CALLS.replace("text:", "words:").replace("table:", "list:")
    out = sitting(CALLS, *steps, save(source), "reload").out
    assert "Watchpoint 1 is deleted: p.s has no symbol `text`" in out
    assert "Breakpoint 2 stops every time, as its condition fails" in out
    assert "cycle 0 is forgotten" in out


def test_c_is_loaded_again_once_it_is_built_again(sitting, tmp_path):
    edited = SHAPES.read_text().replace("int table[4]", "int more[9] = {1};\n\nint table[4]")

    def edit():
        save(edited, "shapes.c")()
        os.utime("a.elf", (0, 0))

    steps = [f"break {shapes_line('square')} if i == 2", "run", "watch sum", "watch nodes[1].value"]
    steps += [edit, "list", lambda: built_shapes(tmp_path, "-O0", edited), "run", "print i", "i b"]
    out = sitting(built_shapes(tmp_path, "-O0"), *steps).out
    assert "shapes.c is newer than a.elf; build it again." in out
    assert "Watchpoint 2 is deleted: `sum` belonged to a call in the old run" in out
    assert "/* square */" in re.findall(r"(?m)^=>.*", out)[-1] and "\ni = 2\n" in out
    assert out.endswith("nodes[1].value\n")
