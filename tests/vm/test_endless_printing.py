"""A program that prints for ever can be stopped, and keeps only the end of its output."""

import signal
import subprocess
import sys
import tracemalloc

import pytest

from tests.tools import needs_processes, posix_only
from tests.vm.programs import NAMES, start
from vm.console import KEPT_OUTPUT

FILL = """
    la a0, text; li t0, 0x41414141; li t1, 0x40000; add t1, t1, a0; mv t2, a0
1:  sw t0, 0(t2); addi t2, t2, 4; bne t2, t1, 1b
.bss
text: .space 0x40004
.text
"""
PRINTERS = {
    "string": f"{FILL} li a7, 4\n2: ecall; j 2b",
    "write": "li a7, 64; li a1, RAM; li a2, 0x100000\n2: li a0, 1; ecall; j 2b",
    "uart": "li t0, UART; li t1, 65\n2: sb t1, 0(t0); j 2b",
}
each_printer = pytest.mark.parametrize("source", PRINTERS.values(), ids=PRINTERS)


def vmrun(folder, source, *options):
    (folder / "a.s").write_text(NAMES + source)
    command = [sys.executable, "-m", "host.cli.vmrun", folder / "a.s", "--headless", *options]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, **pipes)


@posix_only
@each_printer
@pytest.mark.parametrize(("how", "status"), [("ctrl-c", 130), ("closed pipe", 141)])
def test_it_ends_quietly(tmp_path, source, how, status):
    with vmrun(tmp_path, source) as process:
        try:
            assert len(process.stdout.read(1000)) == 1000
            if how == "ctrl-c":
                process.send_signal(signal.SIGINT)
            else:
                process.stdout.close()
            assert process.wait(timeout=30) == status
            errors = process.stderr.read()
        finally:
            process.kill()
    assert b"Traceback" not in errors if how == "ctrl-c" else errors == b""


@needs_processes
@each_printer
def test_a_limit_ends_it(tmp_path, source):
    machine = start(source)
    while machine.board.output.total <= 10_000:
        machine.run(cycles=20)
    limit = f"{machine.cycles}cycles"
    with vmrun(tmp_path, source, "--limit", limit) as process:
        try:
            printed = len(process.stdout.read(KEPT_OUTPUT))
            assert process.wait(timeout=30) == 124
        finally:
            process.kill()
    assert printed == machine.board.output.total


def test_long_output_takes_one_cycle_like_any_service():
    machine = start("ecall")
    for name, value in {"a7": 64, "a0": 1, "a1": machine.pc, "a2": 100_000}.items():
        machine.regs[name] = value
    machine.step()
    assert (machine.cycles, len(machine.board.output.kept())) == (1, 100_000)


def test_memory_stays_bounded():
    machine = start(PRINTERS["write"])
    tracemalloc.start()
    try:
        machine.run(cycles=800)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert machine.board.output.total > 10 * KEPT_OUTPUT
    assert peak < 2 * KEPT_OUTPUT
