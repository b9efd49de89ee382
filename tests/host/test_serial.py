"""`vmrun` as the terminal of virt: typed keys, pipes, recordings and goldens."""

import json
import shlex
import signal
import subprocess
import sys

import pytest

import roms
from host.base import piped
from host.cli import vmcheck, vmdbg
from tests.host.samples import SLEEP_FOR_EVER
from tests.tools import require
from vm.events import bytes_sent_by, key_code, key_name, key_sending

pytest.importorskip("termios")

import os
import termios

from tests.host.pseudo_terminal import PseudoTerminal

VMRUN = [sys.executable, "-m", "host.cli.vmrun", "p.s"]
# Prints `>`, then each byte as two letters from A to P. It exits with 7 at `q`.
_ECHO = """
        li s0, 0x10000000
        {set_up}
        li t0, '>'
        sb t0, 0(s0)
next:   lbu t0, 5(s0)
        andi t0, t0, 1
        bnez t0, got
        {wait}
        j next
got:    lbu a0, 0(s0)
        srli t0, a0, 4
        addi t0, t0, 'A'
        sb t0, 0(s0)
        andi t0, a0, 15
        addi t0, t0, 'A'
        sb t0, 0(s0)
        li t0, 'q'
        bne a0, t0, next
        li t0, 0x100000
        li t1, 0x73333
        sw t1, 0(t0)
"""
POLLS = _ECHO.format(set_up="", wait="")
SLEEPS = _ECHO.format(
    set_up="""
        li t1, 1
        sb t1, 1(s0)            # the UART interrupts for input
        li t0, 0x0C000028
        sw t1, 0(t0)            # its priority
        li t0, 0x0C002000
        li t1, 1 << 10
        sw t1, 0(t0)            # its enable
        li t0, 0x800
        csrw mie, t0
        li s1, 0x0C200004
    """,
    wait="lw t0, 0(s1)\nsw t0, 0(s1)\nwfi",
)
both_kinds = pytest.mark.parametrize("source", [POLLS, SLEEPS], ids=["polls", "sleeps"])


def echo_of(data):
    return ">" + "".join(chr(65 + byte // 16) + chr(65 + byte % 16) for byte in data)


@pytest.fixture(autouse=True)
def _on_virt(tmp_path):
    (tmp_path / "tick32.toml").write_text('machine = "virt"')


@pytest.fixture
def at_terminal(tmp_path):
    terminals = []

    def start(source, command):
        (tmp_path / "p.s").write_text(source)
        terminals.append(PseudoTerminal(command, tmp_path))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.close()


@pytest.fixture
def stdin(capfd):
    """Makes this process's standard input a pipe, and gives its other end."""
    saved, (reading, writing) = os.dup(0), os.pipe()
    os.dup2(reading, 0)
    with open(writing, "wb", buffering=0) as pipe:
        yield pipe
    os.dup2(saved, 0)
    os.close(saved)
    os.close(reading)


def wait_for_listening(terminal):
    terminal.wait_until(lambda: not termios.tcgetattr(terminal._master)[3] & termios.ECHO)


def test_every_byte_has_a_key_that_a_script_can_spell():
    for byte in range(256):
        assert bytes_sent_by(key_code(key_name(key_sending(byte)), True)) == bytes([byte])


@both_kinds
def test_typed_bytes_arrive_unechoed_and_replay_exactly(at_terminal, vmrun, tmp_path, source):
    terminal = at_terminal(source, [*VMRUN, "--record", "r.keys", "--report", "live.json"])
    wait_for_listening(terminal)
    terminal.send("a")
    terminal.wait_for(echo_of(b"a"))
    pasted = "\r\n\x7f\b\x1b\x1b[A\x04\x13\0é…" + "paste " * 50 + "q"
    terminal.send(pasted)
    assert terminal.finish() == 7 and terminal.restored
    expected = echo_of(f"a{pasted}".encode())
    assert terminal.received.decode() == expected
    assert vmrun("p.s --headless --keys r.keys --report again.json") == (7, expected, "")
    assert (tmp_path / "again.json").read_text() == (tmp_path / "live.json").read_text()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_terminal_is_restored_however_the_run_ends(at_terminal, number):
    terminal = at_terminal(SLEEPS, [*VMRUN, "--headless"])
    wait_for_listening(terminal)
    terminal.send("\x03") if number == signal.SIGINT else terminal.process.send_signal(number)
    assert terminal.finish() == 128 + number and terminal.restored


def test_ctrl_z_gives_the_terminal_back_and_fg_takes_it_again(at_terminal):
    line = f"{shlex.join(VMRUN)}; echo stopped; read; fg; echo status $?"
    terminal = at_terminal(SLEEPS, [require("bash"), "-mc", line])
    wait_for_listening(terminal)
    terminal.send("\x1a")
    terminal.wait_for("stopped")
    assert terminal.restored
    terminal.send("\n")
    wait_for_listening(terminal)
    terminal.send("q")
    terminal.wait_for("status 7")


@both_kinds
def test_a_pipe_that_ends_runs_as_its_recording_does(vmrun, stdin, tmp_path, source):
    data = bytes(range(256)).replace(b"q", b"") + b"q"
    stdin.write(data)
    stdin.close()
    assert vmrun("--report piped.json", source) == (7, echo_of(data), "")
    script = 'input "' + "".join(f"\\x{byte:02x}" for byte in data) + '"'
    assert vmrun("p.s --report again.json", keys=script).status == 7
    assert (tmp_path / "again.json").read_text() == (tmp_path / "piped.json").read_text()


def test_a_recording_holds_what_was_piped(vmrun, stdin):
    stdin.write(b"hi q")
    stdin.close()
    assert (
        vmrun("--record r.keys", SLEEPS) == vmrun("p.s --keys r.keys") == (7, echo_of(b"hi q"), "")
    )


def test_after_the_end_of_input_a_sleep_is_reported(vmrun, stdin):
    stdin.write(b"x")
    stdin.close()
    assert vmrun("--headless", SLEEPS)[:2] == (125, echo_of(b"x"))


def test_an_open_pipe_hangs_only_a_program_that_waits_for_it(vmrun, stdin, monkeypatch):
    monkeypatch.setattr(piped, "_QUIET_SECONDS", 0.01)
    assert vmrun("", "main: li a0, 3\nret").status == 3
    assert vmrun("", SLEEP_FOR_EVER).status == 125
    assert vmrun("--headless --for 50ms", SLEEPS) == (0, ">", "")


def test_a_pipe_that_stays_open_is_a_conversation(launch):
    process = launch("--headless", source=SLEEPS, stdin=subprocess.PIPE)
    assert process.stdout.read(1) == b">"
    for byte in b"hiq":
        process.stdin.write(bytes([byte]))
        process.stdin.flush()
        assert process.stdout.read(2).decode() == echo_of([byte])[1:]
    assert process.wait(30) == 7


def test_endless_input_is_read_only_as_it_is_needed(launch):
    with subprocess.Popen([require("yes")], stdout=subprocess.PIPE) as yes:
        process = launch("--headless", "--for", "1ms", source=POLLS, stdin=yes.stdout)
        assert process.communicate(timeout=30)[0].decode().startswith(echo_of(b"y\ny\n"))
        process = launch("p.s", "--record", "r.keys", stdin=yes.stdout)
        assert b"over the limit of 16 MiB" in process.communicate(timeout=30)[1]
        yes.kill()


@pytest.mark.parametrize(
    ("main", "options", "expected"),
    [(vmcheck.main, [], "7"), (vmdbg.main, ["--batch", "-ex", "continue"], echo_of(b"q"))],
)
def test_other_commands_read_a_pipe_too(stdin, tmp_path, capfd, main, options, expected):
    (tmp_path / "p.s").write_text(POLLS)
    stdin.write(b"q")
    stdin.close()
    assert main([str(tmp_path / "p.s"), *options]) == 0
    assert expected in capfd.readouterr().out


@pytest.mark.parametrize("option", ["--screenshot -", "--gif a.gif", "--scale 2"])
def test_an_option_for_the_screen_is_refused(vmrun, option):
    status, _, error = vmrun(option, POLLS)
    assert status == 2 and f"{option.split()[0]} needs a screen" in error


def test_expect_compares_the_console(vmrun, tmp_path):
    (tmp_path / "right.txt").write_bytes(b">GB \r\n\r\n")
    (tmp_path / "wrong.txt").write_text(">GC\n")
    keys = "1ms press a\n2ms end"
    assert vmrun("--headless --expect right.txt", POLLS, keys).status == 0
    status, _, report = vmrun("--headless --expect wrong.txt --report r.json", POLLS, keys)
    assert status == 1 and "from line 1" in report and "->GC\n+>GB" in report
    assert json.loads((tmp_path / "r.json").read_text())["seed"] == 1


@pytest.mark.parametrize(
    "source",
    [
        "la t0, 1f; csrw mtvec, t0; 1: nop; slli zero, zero, 31; ebreak; srai zero, zero, 7",
        "li t0, 0x10000000; 1: lbu t1, 5(t0); andi t1, t1, 1; beqz t1, 1b",
    ],
)
def test_a_program_that_spins_for_want_of_virt_is_told_once_as_it_runs(vmrun, source):
    result = vmrun("--headless --for 2s --machine tick32", source)
    assert result.status == 0 and result.err.count("`--machine virt`") == 1


def test_piped_input_has_its_marks_on_the_timeline(vmrun, stdin, tmp_path):
    stdin.write(b"ab\n")
    stdin.close()
    echo = (roms.FOLDER / "examples/virt/echo.s").read_text("utf-8")
    assert vmrun("--headless --timeline t.json", echo).out == "AB\n"
    assert '"input"' in (tmp_path / "t.json").read_text("utf-8")
