"""Small programs for testing the host, and a way to start the real command."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

# Opening a display compiles two cores, which a test of the display alone need not wait for.
UNCOMPILED = {"TICK32_JIT": "0"}

EXIT = "li a7, 93\necall\n"
SPIN = "spin: j spin\n"
SLEEP_FOR_EVER = "nap: wfi\nj nap\n"
FAULT = "lw a0, 0(zero)\n"
DRAW = "li t0, 0xB8000\nli t1, 0x1E41\nsh t1, 0(t0)\n"  # a yellow A on blue, top left
PRINT_SEED = "li t0, 0xFFFF0030\nlw a0, 0(t0)\nli a7, 36\necall\n"
ECHO_INPUT = """
        li s0, -1
more:   li a7, 12
        ecall
        beq a0, s0, done
        li a7, 11
        ecall
        j more
done:   li a0, 0
"""
# Prints each key's code, and exits with 7 at `q`. It sleeps between keys.
ECHO_KEYS = """
        li s0, 0xFFFF0000
        li t0, 2
        sw t0, 0(s0)
        li t0, 0x800
        csrw mie, t0
next:   wfi
        lw s1, 4(s0)
        mv a0, s1
        li a7, 1
        ecall
        li a0, 10
        li a7, 11
        ecall
        li t0, 113
        bne s1, t0, next
        li a0, 7
        li a7, 93
        ecall
"""


def exit_with(code):
    return f"li a0, {code}\n{EXIT}"


def sleep_ms(milliseconds):
    return f"li a0, {milliseconds}\nli a7, 32\necall\n"


def start_vmrun(*arguments, cwd, env=None, python_options=(), **options):
    """`vmrun` as a process with pipes. It has no display unless `env` gives one."""
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    environment |= {"PYTHONPATH": str(ROOT), "TMPDIR": str(cwd), **(env or {})}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, *python_options, "-m", "host.cli.vmrun", *map(str, arguments)]
    return subprocess.Popen(command, cwd=cwd, env=environment, **pipes | options)
