"""Launching, restarting, and all that can be wrong with a program or a message."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from host.base.programs import load_rom
from host.cli import vmdbg
from host.editors.dap import adapter
from tests.docs.pages import blocks_of
from tests.editors.dap.client import PATIENCE, Editor, Failed, framed
from tests.editors.dap.sources import SPIN
from tests.host.debugger.programs import CALLS
from tests.tools import missing, require

ROOT = Path(__file__).parents[3]
ADAPTER = [sys.executable, "-m", "host.cli.vmdbg", "--dap"]


def test_the_manuals_configuration(editor, save):
    (shown,) = blocks_of("dap.md", (ROOT / "docs/reference/dap.md").read_text(encoding="utf-8"))
    options = json.loads(shown.text)
    assert options.pop("program") == "${file}"
    editor.start(save("nop\n"), **options)
    assert editor.stop() == ("entry", 1) and editor.value("sp") == "0x7fffeffc"


def test_launch_takes_vmdbgs_options(editor, save):
    save(".equ B, 2\n", "inc/b.inc")
    save(".globl more\nmore: ret\n", "more.s")
    path = save('.include "b.inc"\n.data\nn: .word 0\n.text\nnop\nhere: li a0, A + B\ncall more\n')
    options = {"include": ["inc"], "defines": {"A": 5}, "set": ["n=9"], "sources": ["more.s"]}
    editor.start(path, **options, seed=7, ram="2M", start="here", ex=["break more"], other=1)
    assert editor.stop() == ("breakpoint", 2)
    assert [editor.value(it) for it in ("a0", "n", "*SEED", "sp")] == ["7", "9", "7", "0x80200000"]


def test_arguments_may_look_like_options(editor, save):
    editor.enter(save("nop\n"), machine="rars", args=["--seed", "--", 3])
    assert editor.value("a0") == "3"


def test_no_option_of_vmdbg_is_passed_over_in_silence(editor, save):
    names = {"-I": "include", "-D": "defines"}
    for action in vmdbg._make_parser()._actions:
        for option in {*action.option_strings} - {"-h", "--help", "--version", "--dap"}:
            name = names.get(option, option.lstrip("-"))
            with pytest.raises(Failed, match=f"`{name}`"):
                editor.ask("launch", program=str(save("nop")), **{name: [[]]})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"program": None}, "`program` must name"),
        ({"program": "q.s"}, "there is no file q.s"),
        ({"program": "."}, "is a folder"),
        ({"cwd": "nowhere"}, "not a folder"),
        ({"ram": "lots"}, "argument --ram: "),
        ({"machine": "z80"}, "argument --machine: "),
        ({"keys": "none.keys"}, "none.keys"),
        ({"stopOnEntry": "yes"}, "`stopOnEntry` must be true or false"),
    ],
)
def test_a_wrong_launch_says_why_and_another_can_follow(editor, save, options, words):
    path = save(CALLS)
    with pytest.raises(Failed, match=words):
        editor.ask("launch", **{"program": str(path), **options})
    editor.enter(path)


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("p.s", bytes(range(256)) * 99, "not a text file"),
        ("p.s", b".macro half", "does not assemble"),
        ("p.elf", b"\x7fELF\1", "p.elf"),
    ],
)
def test_a_file_that_is_no_program(editor, save, name, data, words):
    with pytest.raises(Failed, match=words):
        editor.start(save(data, name))


def test_errors_lead_to_their_lines(editor, save):
    path = save("nop\nmov a0, a1\nj nowhere\n")
    with pytest.raises(Failed, match=r"p.s, line 2: .*`mov`.* \(and 1 more"):
        editor.start(path)
    told = editor.events("output")
    assert [(it["source"]["path"], it["line"]) for it in told] == [(str(path), 2), (str(path), 3)]
    assert told[0]["output"].startswith(f"{path}:2:1: error:")


def test_an_included_file_debugs_its_program_however_it_was_saved(editor, save):
    save('machine = "rars"\n', "é f/tick32.toml")
    save('\ufeffcall part\r\n.include "my part.s"\r\n', "é f/main.s")
    editor.start(part := save(b"# caf\xe9\r\npart: nop\r\n", "é f/my part.s"), [2])
    assert editor.stop() == ("breakpoint", 2)
    assert [Path(it["source"]["path"]).name for it in editor.frames()] == [part.name, "main.s"]
    assert "ustatus" in editor.rows(editor.scopes()["CSRs"])


def test_restart_reads_the_edited_source(editor, save):
    editor.start(save("li a0, 1\nnop\nnop\n"), [2])
    editor.stop()
    save("nop\nli a0, 2\nnop\n")
    assert "Restart loads it" in editor.break_at(3)[0]["message"]
    editor.ask("restart")
    assert editor.wait("breakpoint")["breakpoint"]["verified"]
    assert (editor.stop(), editor.value("a0")) == (("breakpoint", 3), "2")
    save("li a0,\n")
    with pytest.raises(Failed, match="does not assemble"):
        editor.ask("restart")
    assert editor.go("stepBack") == ("step", 2)
    assert editor.printed("important").startswith("p.s has changed, but the old program still runs")
    save("nop\nli a0, 3\nnop\n")
    editor.ask("restart")
    assert (editor.stop(), editor.value("a0")) == (("breakpoint", 3), "3")


def test_a_rom_shows_the_source_that_it_carries(editor, save, tmp_path):
    load_rom(save(CALLS)).save(tmp_path / "p.rom")
    save("# another text by now\n")
    editor.enter(tmp_path / "p.rom")
    source = editor.frames()[0]["source"]
    assert editor.ask("source", sourceReference=source["sourceReference"])["content"] == CALLS
    editor.ask("setBreakpoints", source=source, breakpoints=[{"line": 17}])
    assert editor.go("continue") == ("breakpoint", 17)


def test_an_elf_file_without_source_steps_by_instruction(editor, save, tmp_path):
    rom = replace(load_rom(save(CALLS)), sources={}, read_lines=tuple, symbol_table=())
    rom.save(tmp_path / "p.elf")
    editor.enter(tmp_path / "p.elf")
    for move, address in (("next", 4), ("stepIn", 8), ("next", 12), ("reverseContinue", 0)):
        editor.go(move)
        (frame,) = editor.frames()
        assert "source" not in frame and frame["name"] == f"0x{0x80000000 + address:08x}"


def test_lines_may_count_from_0(editor, save):
    editor.ask("initialize", linesStartAt1=False)
    editor.ask("launch", program=str(path := save(CALLS)))
    assert editor.break_at(16, path=path)[0]["line"] == 16
    editor.ask("configurationDone")
    assert (editor.stop()[1], editor.frames()[0]["name"]) == (16, "double")


def test_damaged_messages_are_passed_over(editor):
    for junk in (b"{", b"[]", b"[" * 99_999, b"\xff", b'{"type": "request", "seq": "x"}'):
        editor.write(framed(junk))
    editor.write(b"Content-Length: many\r\n\r\n{}")
    assert editor.ask("threads")["threads"]
    assert editor.printed("console").count("A message was ignored") == 6


NAMES = """
    source breakpoints filters filterOptions frameId variablesReference name value expression text
    column memoryReference offset count data instructionCount instructionOffset startFrame levels
    sourceReference granularity start format stroke key line on context
"""


@pytest.mark.parametrize("is_launched", [False, True])
def test_any_request_with_any_arguments_gets_a_sentence_or_an_answer(editor, save, is_launched):
    if is_launched:
        editor.enter(save(SPIN))
    inner = [dict.fromkeys([*NAMES.split(), "dataId", "filterId"], it) for it in (1, "1", 10**30)]
    odd = [None, -1, 1, 10**30, "", "1", "\ud800\0", [None], {}, *inner, *([it] for it in inner)]
    kinds = "Function", "Instruction", "Data", "Exception", ""
    for command in ("attach", *(f"set{it}Breakpoints" for it in kinds), *adapter._ABOUT_PROGRAM):
        for arguments in (7, *(dict.fromkeys(NAMES.split(), value) for value in odd)):
            try:
                editor.request(command, arguments)
            except Failed as failure:
                assert "could not do that" not in str(failure), (command, arguments)
    editor.ask("terminate")
    editor.wait("terminated")


def test_the_command_ends_with_its_input_even_in_an_endless_command(save):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(ADAPTER, cwd=ROOT, **pipes) as process:
        editor = Editor(process.stdin, process.stdout)
        editor.enter(save(SPIN))
        editor.type("continue")
        process.stdin.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def test_dap_takes_no_other_option(capsys):
    with pytest.raises(SystemExit):
        vmdbg.main(["p.s", "--dap"])
    assert "--dap takes nothing else" in capsys.readouterr().err


@pytest.mark.slow
def test_with_the_client_of_vs_codes_makers(save):
    packages = ROOT / "host" / "vscode" / "node_modules"
    if not (packages / "@vscode" / "debugadapter-testsupport").is_dir():
        missing("run `npm ci` in host/vscode")
    command = shutil.which("vmdbg", path=Path(sys.executable).parent) or require("vmdbg")
    script = Path(__file__).with_name("independent.cjs")
    done = subprocess.run(
        [require("node"), script, command, save(CALLS)],
        env=os.environ | {"NODE_PATH": str(packages)},
        stdout=subprocess.PIPE,
        timeout=PATIENCE,
        check=True,
    )
    assert json.loads(done.stdout) == {
        "frames": ["double", "again"],
        "a0": "3",
        "total": "6",
        "instruction": "add a0, a0, a0",
        "exitCode": 0,
    }
