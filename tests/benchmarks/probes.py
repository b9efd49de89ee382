"""Timings inside one process, through public names only, so that any release can run them.

`python probes.py NAME`, or an ELF file for the name, prints the seconds and a digest of the result.
"""

import hashlib
import sys
import time
from pathlib import Path

from tick32 import Machine, assemble, load_rom

# Every release must play the same game.
SNAKE = str(Path(__file__).parents[2] / "roms" / "released" / "snake-aff74db9fe66018a.rom")
CYCLES = 100_000_000
ENDLESS = {
    "polling the keyboard": """
        li t0, KEY_STATUS
    1:  lw t1, (t0); andi t1, t1, 1; beqz t1, 1b""",
    "filling the screen": """
    2:  li t0, SCREEN; addi t2, t0, 2000
    1:  sh t1, (t0); addi t0, t0, 2; bne t0, t2, 1b
        addi t1, t1, 1; j 2b""",
    "a timer interrupt every 200 cycles": """
        la t0, tick; csrw mtvec, t0; li t0, MIE_TIMER; csrw mie, t0; csrsi mstatus, MSTATUS_MIE
    1:  addi a0, a0, 1; xor a1, a1, a0; slli a2, a1, 1; j 1b
    tick: li s0, MTIMECMP; lw t1, (s0); addi t1, t1, 200; sw t1, (s0); mret""",
    "turning interrupts off and on": """
    1:  csrci mstatus, MSTATUS_MIE; addi a0, a0, 1; xor a1, a1, a0; csrsi mstatus, MSTATUS_MIE
        csrr a2, mcycle; j 1b""",
}
NUMBERS = """
    li s0, 1000000
1:  mv a0, s0; li a7, ECALL_PRINT_INT; ecall
    addi s0, s0, -1; bnez s0, 1b
    li a7, ECALL_EXIT; ecall"""


def boot(source):
    return Machine(assemble(f'.include "machine.inc"\n{source}'))


def running(program, cycles):
    machine = Machine(load_rom(program)) if program.endswith(".elf") else boot(program)
    yield
    machine.run(cycles=cycles)
    yield machine


def booting(cycles):
    rom = load_rom(SNAKE)
    yield
    for _ in range(2000):
        machine = Machine(rom)
        if cycles:
            machine.run(cycles=cycles)
    yield machine


def watching_frames():
    machine = Machine(load_rom(SNAKE))
    machine.press("space")
    yield
    for _ in range(5000):
        machine.run(seconds=1 / 60)
        assert machine.screen.text
    yield machine


PROBES = {name: running(source, CYCLES) for name, source in ENDLESS.items()} | {
    "printing a million numbers by ecall": running(NUMBERS, 10_000_000),
    "booting 2,000 machines": booting(0),
    "booting them, and running a frame of each": booting(166_667),
    "running and reading 5,000 frames": watching_frames(),
}

if __name__ == "__main__":
    boot("1: j 1b").run(cycles=2_000_000)  # which loads the compiled core
    next(probe := PROBES.get(sys.argv[1]) or running(sys.argv[1], None))
    start = time.perf_counter()
    machine = next(probe)
    seconds = time.perf_counter() - start
    seen = (machine.cycles, dict(machine.regs), machine.console, machine.screen.text)
    print(seconds, hashlib.sha256(repr(seen).encode()).hexdigest())
