"""`vmdbg` as a process: on a pseudo-terminal, and in pipes."""

import os
import subprocess
import sys
import time

import pytest

from tests.host.debugger.programs import CALLS, DOUBLER, ECHO
from tests.host.samples import ROOT

VMDBG = [sys.executable, "-m", "host.cli.vmdbg", "p.s"]


@pytest.fixture
def sit_down(tmp_path):
    pytest.importorskip("termios")
    from tests.host.pseudo_terminal import PseudoTerminal

    terminals = []

    def start(source, *options, **env):
        (tmp_path / "p.s").write_text(source)
        env["PROMPT_TOOLKIT_NO_CPR"] = "1"  # the emulator does not say where its cursor is
        terminals.append(PseudoTerminal([*VMDBG, *options], tmp_path, size=(100, 120), env=env))
        answer(terminals[-1], "", "is at reset")
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.close()


def answer(terminal, keys, expected):
    terminal.send(keys)
    terminal.wait_until(lambda: expected in terminal.text and terminal.text.endswith("(vmdbg)"))


def test_enter_completion_history_and_leaving(sit_down):
    terminal = sit_down(CALLS)
    answer(terminal, "n\r", "p.s:9, cycle 1")
    answer(terminal, "\r", "p.s:10, cycle 2")
    answer(terminal, "tbr\t dou\t\r", "Temporary breakpoint 1 in double")
    answer(terminal, "\x1b[A\r", "Temporary breakpoint 2 in double")
    answer(terminal, "info reg\t mep\t\r", "mepc     0x00000000")
    answer(terminal, "p $cyc\t + tot\t\r", "$cycle + total = 2")
    answer(terminal, "x/2dw table\r", "<table>:")
    answer(terminal, "\r", "<table+8>:")
    answer(terminal, "l 1,2\r", "2 | total")
    answer(terminal, "\r", "4 | text")
    answer(terminal, "nonsense\r", "error: there is no command")
    assert b"\x1b[33m_start" in terminal.received
    terminal.send("\x04")
    assert terminal.finish() == 0
    assert terminal.restored


def test_typing_goes_to_virts_uart_while_it_runs_and_comes_again_after_going_back(sit_down):
    terminal = sit_down(ECHO.read_text(), "--machine", "virt", NO_COLOR="1")
    terminal.send("c\r")
    terminal.wait_until(lambda: terminal.text.endswith("(vmdbg) c") and not terminal.restored)
    terminal.send("qz")
    terminal.wait_until(lambda: "QZ" in terminal.text)
    answer(terminal, "\x03", "Interrupted.")
    answer(terminal, "b send\r", "Breakpoint 1 in send")
    answer(terminal, "rc 2\r", "in the past")
    answer(terminal, "p/c $t3\r", "81 'Q'")
    answer(terminal, "c\r", "t3 81 -> 90")
    terminal.send("\x04")
    assert terminal.finish() == 0 and terminal.restored


def test_ctrl_c_stops_the_machine_and_not_the_debugger(sit_down):
    terminal = sit_down("li a0, '!'\nli a7, 11\necall\nspin: j spin\n", NO_COLOR="1")
    terminal.send("c\r")
    terminal.wait_for("\n!")
    answer(terminal, "\x03", "\nInterrupted.\nspin at p.s:4")
    terminal.send("half a line")
    terminal.wait_for("half a line")
    answer(terminal, "\x03", "half a line\n")
    answer(terminal, "rc\r", "Back at reset")
    assert b"\x1b[33m" not in terminal.received
    terminal.send("q\r")
    assert terminal.finish() == 0


def test_the_program_reads_the_terminal_once(sit_down):
    terminal = sit_down(DOUBLER)
    terminal.send("c\r")
    terminal.wait_for("waits for a line")
    answer(terminal, "\x03", "Interrupted.")
    terminal.send("c\r")
    terminal.wait_until(lambda: terminal.text.count("waits for a line") == 2)
    answer(terminal, "21\r", "\n42\nThe program exited")
    answer(terminal, "rc\r", "Back at reset")
    answer(terminal, "u 4\r", "a0 0 -> 42")


@pytest.mark.parametrize(
    ("options", "given", "status"),
    [(["--batch", "-ex", "c"], "21\n", 0), ([], "c\n21\n", 0), ([], "bad\n\nc\n21", 1)],
)
def test_pipes_carry_commands_and_input_and_no_colour(tmp_path, options, given, status):
    (tmp_path / "p.s").write_text(DOUBLER)
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    result = subprocess.run(
        VMDBG + options, cwd=tmp_path, env=env, input=given, capture_output=True, text=True
    )
    assert result.returncode == status
    assert result.stdout.startswith("42\nThe program exited with code 0")
    assert "\x1b" not in result.stdout + result.stderr


def test_ctrl_c_stops_a_search_of_the_past(sit_down):
    terminal = sit_down("spin: j spin\n", NO_COLOR="1")
    answer(terminal, "run-for 2s\r", "Ran for")
    answer(terminal, "b spin if 0\r", "Breakpoint 1")
    terminal.send("rc\r")
    terminal.wait_for("(vmdbg) rc")
    time.sleep(0.5)  # it prints nothing while it searches
    answer(terminal, "\x03", "\nInterrupted.\nspin at p.s:1")
    terminal.send("q\r")
    assert terminal.finish() == 0


@pytest.mark.parametrize("move", ["continue", "run"])
def test_commands_are_typed_line_by_line_and_ctrl_c_ends_their_loop(sit_down, move):
    terminal = sit_down("nop\nspin: j spin\n", NO_COLOR="1")
    answer(terminal, "break spin\r", "Breakpoint 1")
    terminal.send("commands\r")
    terminal.wait_until(lambda: terminal.text.endswith("`end`.\n>"))
    answer(terminal, f"silent\rprint 6 * 7\r{move}\rend\r", "> end")
    terminal.send("run\r")
    terminal.wait_until(lambda: terminal.text.count("= 42") > 2)
    answer(terminal, "\x03", "Interrupted.")


def test_the_screen_is_in_colour(sit_down):
    terminal = sit_down("li t0, 0xb8000\nli t1, 0x0c41\nsh t1, 0(t0)\nebreak\n")
    answer(terminal, "c\r", "ebreak")
    answer(terminal, "screen\r", " 0|A ")
