"""When the core is compiled, where it is kept, and Ctrl-C. Each needs a process of its own."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import vm
from tests.vm.programs import start
from vm import engine

SPIN = """
import sys
from vm.machine import Machine
from vm.rom import Rom, Segment
{before}
machine = Machine(Rom(1 << 31, (Segment(1 << 31, bytes([0x6F, 0, 0, 0]), 4),)))
machine.run(cycles={cycles})
print(machine.instructions, "vm.compiler" in sys.modules)
"""


def spin(cycles, before="", folder=None, **environment):
    inherited = {k: v for k, v in os.environ.items() if k not in ("TICK32_JIT", "NUMBA_CACHE_DIR")}
    return subprocess.run(
        [sys.executable, "-c", SPIN.format(cycles=cycles, before=before)],
        env={**inherited, **environment},
        cwd=folder,
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("setting", "cycles", "compiled"),
    [("", 20_000, False), ("", 700_000, True), ("0", 700_000, False), ("1", 10, True)],
)
def test_which_core_runs(setting, cycles, compiled):
    assert spin(cycles, TICK32_JIT=setting).stdout == f"{cycles // 2} {compiled}\n"


def test_the_compiled_core_is_kept():
    spin(10, TICK32_JIT="1")
    again = spin(10, TICK32_JIT="1")
    assert (again.stdout, again.stderr) == ("5 True\n", "")


def test_an_install_with_nowhere_to_write_compiles_and_says_so(tmp_path):
    # A file where each cache folder should be stops even root from writing there.
    shutil.copytree(
        Path(vm.__file__).parent, tmp_path / "vm", ignore=shutil.ignore_patterns("__pycache__")
    )
    blocked = tmp_path / "vm" / "__pycache__"
    blocked.touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(blocked))
    done = spin(10, folder=tmp_path, TICK32_JIT="1", **homes)
    assert done.stdout == "5 True\n"
    assert done.stderr.startswith("tick32: compiling the CPU core")


def test_without_numba_it_runs_uncompiled():
    hide = "sys.modules['numba'] = None"
    assert spin(700_000, hide).stdout == "350000 False\n"
    assert "TICK32_JIT=1 needs Numba" in spin(10, hide, TICK32_JIT="1").stderr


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
