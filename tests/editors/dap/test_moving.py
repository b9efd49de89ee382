"""Running, stepping both ways, and how a run ends."""

import pytest

from tests.editors.dap.client import Failed
from tests.editors.dap.sources import COUNTING, FAULTY, FLOOD, SPIN, TICKING, WITH_MAIN
from tests.host.debugger.programs import CALLS, DOUBLER, ECHO, SQUARES


def test_steps_into_over_and_out(editor, save):
    editor.enter(save(CALLS))
    moves = ["next", "next", "stepIn", "stepOut", "next", "next", "next", "next", "next"]
    assert [editor.go(move)[1] for move in moves] == [9, 10, 17, 11, 12, 13, 9, 10, 11]
    # The `sw` to a label is two instructions.
    assert editor.go("next", granularity="instruction") == ("step", 11)
    assert editor.go("stepIn", granularity="instruction") == ("step", 12)
    assert editor.go("stepBack", granularity="instruction") == ("step", 11)


def test_step_back_undoes_a_step_and_otherwise_goes_into_calls(editor, save):
    editor.start(save(CALLS), [11])
    assert editor.stop() == ("breakpoint", 11)
    assert [editor.go("stepBack")[1] for _ in range(3)] == [18, 17, 10]
    assert editor.go("next") == ("breakpoint", 11)
    assert (editor.go("stepBack"), editor.value("a0")) == (("step", 10), "3")
    assert editor.go("reverseContinue") == ("entry", 7)


def test_a_program_runs_to_its_end_with_its_output_and_code(editor, save):
    editor.start(save("li a0, 42\nli a7, 1\necall\nli a0, 3\nli a7, 93\necall\n"))
    assert (editor.exit_code(), editor.printed()) == (3, "42")
    assert editor.printed("console") == "\nThe program exited with code 3.\n"


def test_one_can_step_back_from_the_end(editor, save):
    editor.start(save(CALLS), stopOnExit=True)
    assert editor.stop() == ("exit", 15)
    assert editor.go("stepBack") == ("step", 15)
    assert editor.go("stepBack") == ("step", 14)
    assert editor.go("continue") == ("exit", 15)
    editor.ask("continue")
    assert editor.exit_code() == 0


def test_the_code_that_calls_main_is_never_stepped_into(editor, save):
    editor.enter(save(WITH_MAIN))
    assert editor.go("stepBack") == ("entry", 2)
    assert [editor.go("next") for _ in range(2)] == [("step", 3), ("exit", 3)]
    assert editor.go("stepBack") == ("step", 3)


@pytest.mark.parametrize("source", [SPIN, FLOOD], ids=["loop", "printing"])
def test_pause_ends_what_is_endless(editor, save, source):
    editor.start(save(source))
    if source == FLOOD:
        editor.wait("output", lambda it: "too fast to show" in it["output"])
    with pytest.raises(Failed, match="pause it first"):
        editor.ask("next")
    assert editor.go("pause")[0] == "pause"
    lines = editor.printed().splitlines()
    assert set(lines) == ({"x" * 2000} if source == FLOOD else set())


def test_long_output_that_ends_is_all_shown(editor, save):
    editor.start(save(COUNTING))
    assert (editor.exit_code(), editor.printed().split()) == (0, [*map(str, range(10_000))])


def test_frames_reach_through_a_handler(editor, save):
    editor.start(save(TICKING), [16])
    editor.stop()
    assert [(it["name"], it["line"]) for it in editor.frames()] == [
        ("leave", 16),
        ("on_timer", 15),
        ("wait (hit by timer)", 12),
        ("_start", 11),
    ]
    assert [it["id"] for it in editor.frames(startFrame=1, levels=2)] == [2, 3]
    assert [editor.values(editor.scopes(n)["Registers"])["s1"] for n in (1, 3)] == ["8", "7"]


def test_a_fault_is_an_exception_with_its_explanation(editor, save):
    editor.start(path := save(FAULTY))
    assert editor.stop() == ("exception", 2)
    assert "0x40000000" in editor.ask("exceptionInfo", threadId=1)["description"]
    report = editor.events("output")[0]
    assert (report["source"]["path"], report["line"]) == (str(path), 2)
    assert editor.go("stepBack") == ("step", 1)
    assert editor.go("continue") == ("exception", 2)
    editor.ask("continue")
    assert editor.exit_code() == 125


@pytest.mark.parametrize("last", ["nop", "jr zero"])
def test_leaving_the_code_marks_the_last_line_that_ran(editor, save, last):
    editor.start(save(f"main: nop\n{last}\n"))
    assert editor.stop() == ("exception", 2)


def test_advice_is_for_an_editor_and_not_a_command_line(editor, save):
    editor.start(save("nop\n"))
    assert '`machine = "rars"` in tick32.toml' in editor.wait("stopped")["text"]
    assert "--machine" not in editor.printed("stderr")


def test_a_fault_can_be_mended(editor, save):
    editor.start(save(FAULTY))
    editor.stop()
    editor.type("t0 = $sp - 4")
    editor.ask("continue")
    assert editor.exit_code() == 0


def test_without_debugging_nothing_stops(editor, save):
    (point,) = editor.start(save(FAULTY), [1], noDebug=True, stopOnEntry=True)
    assert (editor.exit_code(), point["verified"], editor.events("stopped")) == (125, False, [])
    assert "fault" in editor.printed("stderr")


@pytest.mark.parametrize("machine", ["tick32", "rars"])
def test_input_is_typed_in_the_console(editor, save, machine):
    editor.start(save(DOUBLER), machine=machine)
    editor.wait("tick32/status", lambda it: it["state"] == "input")
    assert "waits for input" in editor.printed("console")
    assert editor.ask("completions", text="", column=1)["targets"] == []
    editor.type("21")
    assert (editor.exit_code(), editor.printed()) == (0, "42")


def test_input_is_not_asked_for_again_after_going_back(editor, save):
    editor.enter(save(DOUBLER))
    editor.go("next")
    editor.ask("next")
    editor.wait("tick32/status", lambda it: it["state"] == "input")
    editor.ask("tick32/input", line="5\n")
    assert [editor.stop(), editor.go("stepBack")] == [("step", 3), ("step", 2)]
    assert (editor.go("next"), editor.value("a0")) == (("step", 3), "5")


def test_on_virt_the_console_is_the_uart(editor):
    editor.start(ECHO)
    editor.wait("tick32/status", lambda it: it["takesKeys"])
    editor.type("next")
    assert (editor.exit_code(), editor.printed()) == (0, "NEXT\n")


def test_venus(editor, save):
    editor.start(save("li a0, 1\nli a1, 9\necall\nli a0, 17\necall\n"), [4], machine="venus")
    assert (editor.stop(), editor.printed()) == (("breakpoint", 4), "9")
    assert all(editor.rows(number) for number in editor.scopes().values())
    editor.ask("continue")
    assert editor.exit_code() == 9


def test_the_screen_is_sent_once_it_is_watched_and_takes_keys(editor):
    editor.start(SQUARES.with_name("typewriter.s"))
    editor.wait("tick32/status", lambda it: it["usesScreen"])
    assert editor.events("tick32/screen") == []
    assert len(editor.ask("tick32/watchScreen", on=True)["palette"]) == 16
    editor.ask("tick32/key", stroke="press", key="h")
    assert editor.wait("tick32/screen", lambda it: it["text"].startswith("h_"))["columns"] == 40


def test_sound(editor):
    editor.ask("tick32/watchScreen", on=True)
    editor.start(SQUARES.with_name("melody.s"))
    assert editor.wait("tick32/sound", lambda it: it["notes"])["notes"][0]["hertz"] > 0
