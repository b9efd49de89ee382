"""Programs that lean on devices, against our own rate on compiled C."""

import statistics
import tempfile
from functools import partial

from tests.benchmarks.compute import NAMES, build
from tests.benchmarks.timing import medians, row, seconds
from tick32 import Machine, assemble, load_rom
from vm import engine

WORKLOADS = {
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
    "printing through the UART": """
        li t0, UART; li a0, 'x'
    1:  lbu t1, 5(t0); andi t1, t1, 0x20; beqz t1, 1b
        sb a0, (t0); j 1b""",
    "printing by ecall": "li a7, ECALL_PRINT_CHAR; li a0, 'x'\n1: ecall; j 1b",
}


def rate(machine):
    before, spent = machine.instructions, 0
    while spent < 0.1:
        spent += seconds(machine.board.run, machine.cycles + 10_000 + machine.cycles // 8)
    return (machine.instructions - before) / spent


def main():
    engine.prepare()
    with tempfile.TemporaryDirectory() as folder:
        roms = {name: load_rom(build(name, 100_000, folder)) for name in NAMES}
    roms |= {name: assemble(f'.include "machine.inc"\n{text}') for name, text in WORKLOADS.items()}
    rates = medians({name: partial(rate, Machine(rom)) for name, rom in roms.items()})
    compute = statistics.geometric_mean(rates[name] for name in NAMES)
    row("Instructions a second", "of compute", "MIPS")
    for name in WORKLOADS:
        row(name, rates[name] / compute, rates[name] / 1e6)
