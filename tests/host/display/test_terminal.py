"""`vmrun` in a real pseudo-terminal."""

import json
import shlex
import signal
import subprocess
import sys
import time

import pytest

from host.base.console import Console
from host.display.terminal.pane import Pane
from tests.host.samples import DRAW, ECHO_INPUT, ECHO_KEYS, FAULT, UNCOMPILED, exit_with, sleep_ms
from tests.tools import require

pytest.importorskip("termios")

from tests.host.pseudo_terminal import PseudoTerminal

VMRUN = [sys.executable, "-m", "host.cli.vmrun"]
IDLE = f"idle:\n{sleep_ms(100)}j idle\n"
ASK = 'la a0, question\nli a7, 4\necall\n.data\nquestion: .asciz "Name? "\n.text\n'
HINT = "F1 help"
UP, DOWN, F1, F2, F5, F12 = "\x1b[A", "\x1b[B", "\x1bOP", "\x1bOQ", "\x1b[15~", "\x1b[24~"


@pytest.fixture
def play(tmp_path):
    terminals = []

    def start(source, *arguments, command=None, compiled=False, env=None, **options):
        env = (env or {}) | ({} if compiled else UNCOMPILED)
        (tmp_path / "p.s").write_text(source)
        command = command or [*VMRUN, "p.s", "--terminal", *arguments]
        terminals.append(PseudoTerminal(command, tmp_path, env=env, **options))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.close()


def assert_replays(launch, folder, program):
    """The run that left run.keys, live.txt and live.json goes the same way headless."""
    results = ("--screenshot", "again.txt", "--report", "again.json")
    launch(program, "--headless", "--keys", "run.keys", *results).communicate(timeout=60)
    assert (folder / "again.txt").read_bytes() == (folder / "live.txt").read_bytes()
    live, again = (json.loads((folder / f"{n}.json").read_text()) for n in ("live", "again"))
    for key in ("cycles", "instructions", "seed", "exit_code"):
        assert again[key] == live[key]


RECORD = ("--record", "run.keys", "--screenshot", "live.txt", "--report", "live.json")


def test_a_game_of_snake_replays_headless(play, launch, tmp_path):
    terminal = play(
        "", command=[*VMRUN, "snake.rom", "--terminal", *RECORD], size=(80, 30), compiled=True
    )
    terminal.wait_for("PRESS SPACE")
    assert "███ █  █ ███" in terminal.text
    terminal.send(" ")
    terminal.wait_for("SCORE")

    def head_row():
        return next((y for y, line in enumerate(terminal.lines) if y and "S" in line[:40]), 0)

    terminal.wait_until(lambda: "ssS" in terminal.text)
    start, sent = head_row(), len(terminal.received)
    terminal.send(DOWN)
    terminal.wait_until(lambda: head_row() > start + 1)
    terminal.send(F2)
    terminal.wait_for("Paused")
    assert len(terminal.received) - sent < 40 * 24, "several moves cost less than one screen"
    seen = terminal.lines[:24]
    terminal.send("\x1b")
    assert terminal.finish() == 0
    assert terminal.restored
    assert seen == terminal.lines[:24] == (tmp_path / "live.txt").read_text().splitlines()
    assert "press down" in (tmp_path / "run.keys").read_text()
    assert_replays(launch, tmp_path, "snake.rom")


@pytest.mark.parametrize(
    ("env", "ink", "paper"),
    [
        ({"COLORTERM": "truecolor"}, "ffff55", "0000aa"),
        ({}, "ffff5f", "0000af"),
        ({"TERM": "linux"}, "brightbrown", "blue"),
        ({"NO_COLOR": "1"}, "default", "default"),
    ],
)
def test_the_last_screen_stays_in_colour(play, env, ink, paper):
    terminal = play(DRAW + exit_with(3), env=env)
    assert terminal.finish() == 3
    assert terminal.restored
    assert terminal.screen.buffer[0][0][:3] == ("A", ink, paper)
    assert (terminal.text, terminal.screen.cursor.y) == ("A", 1)


def test_a_fault_is_reported_below_the_last_screen(play):
    terminal = play(DRAW + sleep_ms(50) + ASK + FAULT, compiled=True)
    assert terminal.finish() == 125
    assert terminal.restored
    assert terminal.lines[:2] == ["A", "Name?"]
    assert "fault: `lw`" in terminal.lines[2]
    assert "--keys" in terminal.text


@pytest.mark.parametrize(
    ("way", "status"),
    [("\x03", 130), ("SIGTERM", 143), ("SIGHUP", 129), ("SIGQUIT", 131)],
)
def test_signals_restore_the_terminal(play, way, status):
    terminal = play(DRAW + IDLE, compiled=True)
    terminal.wait_for(HINT)
    assert not terminal.restored
    if way.startswith("SIG"):
        terminal.process.send_signal(getattr(signal, way))
    else:
        terminal.send(way)
    assert terminal.finish() == status
    assert terminal.restored


def test_an_exception_restores_the_terminal(play):
    broken = "from host.run.controls import Controls; Controls.obey = None"
    main = "from host.cli.vmrun import main; main(['p.s', '--terminal'])"
    terminal = play(DRAW + IDLE, command=[sys.executable, "-c", f"{broken}; {main}"])
    terminal.wait_for(HINT)
    terminal.send(F1)
    assert terminal.finish() == 1
    assert terminal.restored
    assert "TypeError" in terminal.text


def test_a_lost_connection_keeps_the_recording(play, launch, tmp_path):
    terminal = play(DRAW + ECHO_KEYS, *RECORD, compiled=True)
    terminal.wait_for(HINT)
    terminal.send("a")
    terminal.wait_for("97")
    terminal.hang_up()
    terminal.process.wait(30)
    assert_replays(launch, tmp_path, "p.s")


def test_ctrl_z_gives_the_terminal_to_the_shell_and_fg_takes_it_back(play):
    shell = [require("bash"), "--norc", "--noediting", "-b"]
    terminal = play(DRAW + ECHO_KEYS, command=shell, env={"HISTFILE": "/dev/null"}, compiled=True)
    terminal.send(shlex.join([*VMRUN, "p.s", "--terminal"]) + "\n")
    terminal.wait_for(HINT)
    terminal.send("\x1a")
    terminal.wait_for("Stopped")
    assert terminal.restored
    terminal.send("bg\n")
    terminal.wait_until(lambda: terminal.text.count("Stopped") == 2)
    assert terminal.restored
    terminal.send("fg; echo status $?\n")
    terminal.wait_for(HINT)
    assert terminal.lines[0] == "A"
    terminal.send("q")
    terminal.wait_for("status 7")
    assert terminal.restored


def test_a_small_terminal_is_named_until_it_grows(play):
    terminal = play(DRAW + IDLE, size=(80, 24))
    terminal.wait_for("Terminal too small: 80x24, needs 40x25")
    terminal.resize(20, 5)
    terminal.wait_for("20x5")
    terminal.resize(40, 26)
    terminal.wait_until(lambda: terminal.text.split() == ["A", "F1", "help,", "Esc", "closes"])


def test_keys_repeat_and_a_slow_arrow_is_not_escape(play, tmp_path):
    with open(tmp_path / "out", "wb") as out:
        terminal = play(ECHO_KEYS, "--record", "run.keys", stdout=out, stdin=subprocess.DEVNULL)
    terminal.wait_for(HINT)
    for byte in UP:
        terminal.send(byte)
        time.sleep(0.05)
    terminal.send(f"{UP}  \r\x7f\x1b[99;9Z\x1bxéq")
    assert terminal.finish() == 7
    assert (tmp_path / "out").read_bytes() == b"128\n128\n32\n32\n10\n8\n113\n"
    assert "hold" not in (tmp_path / "run.keys").read_text()


def test_the_function_keys_are_the_hosts(play, tmp_path):
    terminal = play(DRAW + ECHO_KEYS)
    terminal.wait_for(HINT)
    terminal.send(F1)
    terminal.wait_for("pause or resume")
    terminal.send("\x1b")
    terminal.wait_until(lambda: "pause or resume" not in terminal.text)
    terminal.send(F12)
    terminal.wait_for("Saved p-1.png")
    terminal.send(F5)
    terminal.wait_for("Reset")
    terminal.send("q")
    assert terminal.finish() == 7
    assert terminal.lines[:3] == ["A", "113", ""]


@pytest.mark.parametrize("size", [(80, 40), (80, 25), (40, 25)])
def test_the_console_is_read_while_the_screen_is_up(play, launch, tmp_path, size):
    terminal = play(ASK + DRAW + ECHO_INPUT + exit_with(0), *RECORD, size=size)
    terminal.wait_for("Name? _")
    terminal.send("Adx\x7fa")
    terminal.wait_for("Name? Ada_")
    assert terminal.lines[0].startswith("A")
    terminal.send("\rZoë\r\x04")
    assert terminal.finish() == 0
    assert terminal.text.split() == ["Name?", "A", "Ada", "Ada", "Zoë", "Zoë"]
    assert_replays(launch, tmp_path, "p.s")


def test_a_flood_of_output_keeps_its_end_and_says_what_was_dropped(monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    console, mebibyte = Console(), 1024 * 1024
    console.divert(Pane("utf-8"))
    for letter in b"abcdefghijklmnopqr":
        console.write(1, bytes([letter]) * mebibyte)
    assert capsys.readouterr() == ("", "")
    console.release()
    out, err = capsys.readouterr()
    assert (len(out), out[::mebibyte]) == (16 * mebibyte, "cdefghijklmnopqr")
    assert err == f"note: {2 * mebibyte} bytes of earlier output were not kept\n"


def test_redirected_input_is_the_console_and_keys_still_come(play, tmp_path):
    (tmp_path / "in").write_text("from a file\n")
    with open(tmp_path / "in") as stdin:
        terminal = play(DRAW + ECHO_INPUT + ECHO_KEYS, stdin=stdin)
    terminal.wait_for("from a file")
    terminal.send("q")
    assert terminal.finish() == 7


def test_a_locale_without_unicode_gets_ascii(play):
    command = [*VMRUN, "snake.rom", "--terminal"]
    terminal = play("", command=command, env={"LC_ALL": "C"}, compiled=True)
    terminal.wait_for("PRESS SPACE")
    terminal.send(F1)
    terminal.wait_for("+=========== Tick32")
    assert terminal.received.isascii()
    assert "?" not in terminal.text


def test_with_no_window_the_terminal_is_used_with_a_note(play):
    terminal = play(DRAW + exit_with(0), command=[*VMRUN, "p.s"])
    assert terminal.finish() == 0
    note, picture = terminal.text.splitlines()
    assert note.startswith("note: playing in the terminal, since there is no display")
    assert picture == "A"


def test_a_dumb_terminal_is_no_fallback(play):
    terminal = play(DRAW, command=[*VMRUN, "p.s"], env={"TERM": "dumb"})
    assert terminal.finish() == 2
    assert "cannot open a window" in terminal.text
    assert "--terminal" in terminal.text
    assert b"\x1b" not in terminal.received


def test_with_no_terminal_the_error_says_so(launch):
    process = launch("--terminal", source=DRAW, start_new_session=True)
    assert process.communicate()[1].startswith(b"error: cannot play in the terminal: there is none")
    assert process.returncode == 2
