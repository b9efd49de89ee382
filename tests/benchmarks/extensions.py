"""What compressed code and user mode cost, and floats against QEMU. It builds on compute.py."""

import statistics
import sys
import tempfile
from functools import partial
from itertools import pairwise

from tests.benchmarks.compute import NAMES, SIMULATORS, build, rounds_for
from tests.benchmarks.timing import need, row, run_process

INSTRUCTIONS = 1_000_000_000
REPEATS = 5  # the fastest counts, since the differences are smaller than the host's wandering
WITH_FLOATS = ("orbits", "filters", "fractal")
IMAC = ("-march=rv32imac", "-misa-spec=2.2")
IMAFDC = ("-march=rv32imafdc", "-mabi=ilp32d", "-fno-math-errno")

TICK32, QEMU = SIMULATORS["Tick32"], SIMULATORS["QEMU"]


def on_virt(elf):
    return [*TICK32(elf), "--machine", "virt"]


def working_times(name, rounds, ways, folder):
    """Seconds for each way to build and run it, less those of a run that does no work."""
    printed = set()

    def trial(command, count):
        result = run_process(command)
        printed.add((count, result.printed))
        return result.seconds

    trials = {
        (way, count): partial(trial, simulator(build(name, count, folder, flags)), count)
        for way, (flags, simulator) in enumerate(ways)
        for count in (rounds, 0)
    }
    turns = [{key: run() for key, run in trials.items()} for _ in range(REPEATS)]
    time = {key: min(turn[key] for turn in turns) for key in trials}
    if len(printed) != 2:
        sys.exit(f"the checksums of {name} differ: {printed}")
    return [time[way, rounds] - time[way, 0] for way in range(len(ways))]


def main():
    need("qemu-system-riscv32", "Debian's qemu-system-misc")
    ways = [((), TICK32), (IMAC, TICK32), (IMAC, on_virt), ((*IMAC, "-DIN_USER_MODE"), on_virt)]
    table = []
    with tempfile.TemporaryDirectory() as folder:
        row("Speed of each, over the one before", "rv32imac", "on virt", "user mode")
        for name in NAMES:
            times = working_times(name, rounds_for(name, INSTRUCTIONS, folder), ways, folder)
            table.append([before / time for before, time in pairwise(times)])
            row(name, *table[-1])
        row("geometric mean", *map(statistics.geometric_mean, zip(*table, strict=True)))

        row("Our speed with floats, as a multiple of", "QEMU", "our MIPS")
        for name in WITH_FLOATS:
            rounds = rounds_for(name, INSTRUCTIONS, folder, IMAFDC)
            ours, theirs = working_times(name, rounds, [(IMAFDC, TICK32), (IMAFDC, QEMU)], folder)
            row(name, theirs / ours, round(INSTRUCTIONS / ours / 1e6))
