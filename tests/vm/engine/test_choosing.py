"""When the core is compiled, what happens if it cannot be, and Ctrl-C."""

import os
import signal
import subprocess
import sys
import threading

import pytest

from tests.tools import needs_processes
from tests.vm.programs import start
from vm import engine

pytestmark = needs_processes

SPIN = """
import sys
from vm.machine import Machine
from vm.rom import Rom, Segment
{before}
machine = Machine(Rom(1 << 31, (Segment(1 << 31, bytes([0x6F, 0, 0, 0]), 4),)))
machine.run(cycles={cycles})
print(machine.instructions, "vm.wasm.compile.compiler" in sys.modules)
"""


def spin(cycles, before="", **environment):
    inherited = {k: v for k, v in os.environ.items() if k != "TICK32_JIT"}
    return subprocess.run(
        [sys.executable, "-c", SPIN.format(cycles=cycles, before=before)],
        env={**inherited, **environment},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("setting", "cycles", "compiled"),
    [("", 20_000, False), ("", 700_000, True), ("0", 700_000, False), ("1", 10, True)],
)
def test_which_core_runs(setting, cycles, compiled):
    assert spin(cycles, TICK32_JIT=setting).stdout == f"{cycles // 2} {compiled}\n"


@pytest.mark.parametrize(("seconds", "compiled"), [(1, False), (60, True)])
def test_a_game_that_will_run_for_long_is_compiled_early(seconds, compiled):
    play = f"""
import tick32
frame = "1: li t0, 200; 2: addi t0, t0, -1; bnez t0, 2b; li a0, 20; li a7, 32; ecall; j 1b"
game = Machine(tick32.assemble(frame))
game.board.run({seconds} * 10**7, should_pause=lambda: game.instructions > 25_000)"""
    assert spin(10, play).stdout == f"5 {compiled}\n"


@pytest.mark.parametrize("turns", [1, 9_000_000])
def test_a_run_does_not_wait_for_numpy(tmp_path, turns):
    (source := tmp_path / "short.s").write_text(
        f"li t0, {turns}; 1: addi t0, t0, -1; bnez t0, 1b; li a7, 10; ecall"
    )
    run = f"""
from host.cli.vmrun import main
print(main(["--headless", {str(source)!r}]), "numpy" in sys.modules)"""
    assert spin(10, run).stdout == f"0 False\n5 {turns > 1}\n"


def test_without_wasmtime_it_runs_uncompiled():
    hide = "sys.modules['wasmtime'] = None"
    assert spin(700_000, hide).stdout == "350000 False\n"
    assert "TICK32_JIT=1 needs wasmtime" in spin(10, hide, TICK32_JIT="1").stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_with_little_address_space_it_runs_uncompiled():
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))"
    assert spin(700_000, limit).stdout.startswith("350000")
    assert "cannot get the address space" in spin(10, limit, TICK32_JIT="1").stderr


def test_threads_that_start_together_share_one_host():
    threads = """
from concurrent.futures import ThreadPoolExecutor
from tick32 import assemble
rom = assemble("1: j 1b")
list(ThreadPoolExecutor(4).map(lambda _: Machine(rom).run(seconds=1), range(4)))"""
    done = spin(10, threads, TICK32_JIT="1")
    assert (done.stdout, done.stderr) == ("5 True\n", "")


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv("TICK32_JIT", "yes")
    with pytest.raises(ValueError, match="TICK32_JIT is 'yes'"):
        start("nop").run()


def test_ctrl_c_stops_an_endless_loop_between_instructions(either_core):
    m = start("1: addi s0, s0, 1; j 1b")
    engine.prepare()
    m.run(cycles=30)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        m.run()
    assert m.regs["s0"] == (m.instructions + 1) // 2
    assert m.cycles == m.instructions + m.instructions // 2
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
