"""vmcheck on request."""

import subprocess
import sys
from pathlib import Path

import pytest

import roms
from tests.editors.lsp.client import Client, lines
from tests.tools import words_of

CORPUS = Path(__file__).parents[2] / "host" / "checks" / "corpus"
EXIT = "li a7, 10\necall\n"


def start_check(editor, file):
    return editor.start(
        "workspace/executeCommand", command="tick32.findBugs", arguments=[file.as_uri()]
    )


def said(editor, method):
    return [it["params"] for it in editor.heard if it.get("method") == method]


def test_a_finding_in_an_unsaved_program_lasts_until_an_edit(editor, save):
    part = save("sub/part.s", "nop\n  lw a0, 0(zero)\n")
    editor.put(main := save("main.s", EXIT), text := f'.include "sub/part.s"\n{EXIT}')
    (action,) = editor.about("codeAction", main, range=lines(0, 0), context={"diagnostics": []})
    summary = editor.ask("workspace/executeCommand", **action["command"])
    assert summary.startswith("main.s: 1 finding in ")
    assert said(editor, "window/showMessage") == [{"type": 2, "message": summary}]
    kinds = [it["value"]["kind"] for it in said(editor, "$/progress")]
    assert (kinds[0], kinds[-1]) == ("begin", "end")
    (found,) = editor.problems[part.as_uri()]
    assert (found["source"], found["code"]) == ("vmcheck", "fault")
    assert editor.covered(part, found["range"]) == "lw a0, 0(zero)"
    assert editor.type(part, part.read_text()) == [found]  # opening it is no edit
    editor.put(main, f"\n{text}")
    assert editor.until(part, lambda found: not found) == []


def test_a_program_with_errors_is_not_checked(editor, folder):
    editor.put(main := folder / "main.s", "oops\n")
    assert "has errors" in editor.answer(start_check(editor, main))
    assert "not open" in editor.answer(start_check(editor, folder / "other.s"))


@pytest.mark.parametrize("how", ["edit", "cancel"])
def test_a_long_check_blocks_nothing_and_can_be_stopped(editor, folder, how):
    text = "top: addi a0, a0, 1\nj top\n"
    editor.put(main := folder / "main.s", text)
    check = start_check(editor, main)
    begun = editor.wait(lambda message: message.get("method") == "$/progress")["params"]
    if how == "edit":
        assert editor.at("hover", main, f"‸nop\n{text}")
    else:
        editor.tell("window/workDoneProgress/cancel", token=begun["token"])
    assert "was stopped" in editor.answer(check)
    assert said(editor, "$/progress")[-1]["value"] == {"kind": "end"}


@pytest.mark.slow
def test_it_says_what_vmcheck_says(editor, save):
    save("kit.inc", (CORPUS / "kit.inc").read_bytes())
    race = save("a/race.s", (CORPUS / "lost-update" / "counter.s").read_bytes())
    for path in (race, roms.FOLDER / "examples" / "hello.s"):
        editor.put(path, path.read_text(encoding="utf-8"))
        summary, *gaps = editor.answer(start_check(editor, path)).split("; not covered: ")
        command = [sys.executable, "-m", "host.cli.vmcheck", path, "--witness-dir", race.parent]
        told = subprocess.run(command, input="", capture_output=True, text=True).stdout
        assert told.splitlines()[-1] == summary
        assert told.count("not covered: ") == len(gaps)
    assert "no findings" in summary
    (found,) = editor.problems[race.as_uri()]
    assert found["code"] == "lost-update" and found["relatedInformation"]
    assert Path(words_of(found["message"].partition("see it: ")[2])[-1]).is_file()


@pytest.mark.slow
def test_the_key_scripts_are_gone_after_shutdown(save):
    with Client() as client:
        client.initialize().put(main := save("main.s", ""), "lw a0, 0(zero)\n")
        client.answer(start_check(client, main))
        (found,) = client.problems[main.as_uri()]
        witness = Path(words_of(found["message"].partition("see it: ")[2])[-1])
        assert witness.is_file()
        client.ask("shutdown")
        assert not witness.parent.exists()
