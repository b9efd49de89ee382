"""Compute-bound C on Tick32 and on Spike, side by side: `python -m tests.benchmarks.compute`.

Each simulator runs each workload as a whole process, and again with no rounds of work; the
difference of the medians is its time. The runs alternate, and must print the same checksum.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tick32 import Machine, load_rom

WORKLOADS = Path(__file__).parent / "workloads"
NAMES = ("sorting", "checksums", "matrices", "recursion")
GCC = "riscv64-unknown-elf-gcc"
TOOLS = {GCC: "Debian's gcc-riscv64-unknown-elf", "spike": "pip", "dtc": "device-tree-compiler"}

SIMULATORS = {
    "Tick32": lambda elf: ["vmrun", "--headless", elf],
    "Spike": lambda elf: ["spike", "--isa=rv32im", "--priv=m", "-m16", elf],
}


def build(name, rounds, folder):
    elf = Path(folder) / f"{name}-{rounds}.elf"
    flags = ["-O2", "-march=rv32im", "-mabi=ilp32", "-ffreestanding", "-nostdlib", "-mno-relax"]
    source = WORKLOADS / f"{name}.c"
    link = "-Wl,-Ttext=0x80001000,--no-relax,--nmagic,--no-warn-rwx-segments"
    subprocess.run([GCC, *flags, link, f"-DROUNDS={rounds}", source, "-o", elf], check=True)
    return str(elf)


def timed(command):
    environment = {**os.environ, "TICK32_JIT": "1"}
    start = time.perf_counter()
    done = subprocess.run(
        command, capture_output=True, check=True, env=environment, stdin=subprocess.DEVNULL
    )
    return time.perf_counter() - start, done.stdout


def measure(name, repeats, folder):
    """Millions of instructions a second, by simulator."""
    machine = Machine(load_rom(build(name, 10, folder)))
    machine.run()
    rounds = 10 * 400_000_000 // machine.instructions
    full, empty = build(name, rounds, folder), build(name, 0, folder)
    machine = Machine(load_rom(full))
    machine.run()

    times = {(simulator, elf): [] for simulator in SIMULATORS for elf in (full, empty)}
    for _ in range(repeats):
        for simulator, elf in times:
            seconds, printed = timed(SIMULATORS[simulator](elf))
            times[simulator, elf].append(seconds)
            if elf == full and printed.decode() != machine.console:
                sys.exit(f"{simulator} printed {printed} for {name}, not {machine.console}")
    median = {key: statistics.median(values) for key, values in times.items()}
    return {
        simulator: machine.instructions / 1e6 / (median[simulator, full] - median[simulator, empty])
        for simulator in SIMULATORS
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    for tool, source in TOOLS.items():
        if not shutil.which(tool):
            sys.exit(f"{tool} is needed; it comes from {source}")

    ratios = []
    print(f"{'million instructions/s':24}{'Tick32':>8}{'Spike':>8}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        for name in NAMES:
            rate = measure(name, repeats, folder)
            ratios.append(rate["Tick32"] / rate["Spike"])
            print(f"{name:24}{rate['Tick32']:8.0f}{rate['Spike']:8.0f}{ratios[-1]:8.2f}")
    print(f"{'geometric mean':40}{statistics.geometric_mean(ratios):8.2f}")


if __name__ == "__main__":
    main()
