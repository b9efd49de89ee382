"""Compiled C on Tick32 and its peers.

Each simulator runs each workload as a whole process, and again with no rounds of work; the
difference of the medians is its time. The runs alternate, and must print the same checksum.
"""

import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.timing import medians, need, row, run_process
from tick32 import Machine, load_rom

HERE = Path(__file__).parent
NAMES = ("sorting", "checksums", "matrices", "recursion")
INSTRUCTIONS = 300_000_000
GCC = "riscv64-unknown-elf-gcc"
QEMU = "qemu-system-riscv32 -machine virt -bios none -display none -serial stdio -nic none"

SIMULATORS = {
    "Tick32": lambda elf: ["vmrun", "--headless", elf],
    "Spike": lambda elf: ["spike", "--isa=rv32im", "--priv=m", "-m16", elf],
    "QEMU": lambda elf: [*QEMU.split(), "-device", f"loader,file={elf},cpu-num=0"],
    "QEMU -icount": lambda elf: [*SIMULATORS["QEMU"](elf), "-icount", "shift=0"],
    "Unicorn": lambda elf: [sys.executable, str(HERE / "on_unicorn.py"), elf],
}


def build(name, rounds, folder):
    need(GCC, "Debian's gcc-riscv64-unknown-elf")
    elf = Path(folder) / f"{name}-{rounds}.elf"
    flags = ["-O2", "-march=rv32im", "-mabi=ilp32", "-ffreestanding", "-nostdlib", "-mno-relax"]
    source = HERE / "workloads" / f"{name}.c"
    # Data gets pages of its own, or QEMU would check every store for self-modifying code.
    link = "-Wl,-Ttext=0x80001000,-Tdata=0x80010000,--no-relax,--nmagic,--no-warn-rwx-segments"
    subprocess.run([GCC, *flags, link, f"-DROUNDS={rounds}", source, "-o", elf], check=True)
    return str(elf)


def finished(elf):
    machine = Machine(load_rom(elf))
    machine.run()
    return machine


def trial(simulator, elf, checksum):
    result = run_process(SIMULATORS[simulator](elf), TICK32_JIT="1")
    if result.printed != checksum:
        sys.exit(f"{simulator} printed {result.printed!r} for {elf}, not {checksum!r}")
    return result.seconds


def rates(name, folder):
    """Instructions a second, by simulator."""
    rounds = 10 * INSTRUCTIONS // finished(build(name, 10, folder)).instructions
    full, empty = build(name, rounds, folder), build(name, 0, folder)
    ours = {elf: finished(elf) for elf in (full, empty)}
    time = medians(
        {
            (simulator, elf): partial(trial, simulator, elf, ours[elf].console)
            for simulator in SIMULATORS
            for elf in ours
        }
    )
    count = ours[full].instructions - ours[empty].instructions
    return {name: count / (time[name, full] - time[name, empty]) for name in SIMULATORS}


def main():
    need("spike", "`pip install spike`")
    need("dtc", "Debian's device-tree-compiler")
    need("qemu-system-riscv32", "Debian's qemu-system-misc")
    peers, ratios = list(SIMULATORS)[1:], []
    row("Our speed as a multiple of", *peers, "our MIPS")
    with tempfile.TemporaryDirectory() as folder:
        for name in NAMES:
            rate = rates(name, folder)
            ratios.append([rate["Tick32"] / rate[peer] for peer in peers])
            row(name, *ratios[-1], round(rate["Tick32"] / 1e6))
    row("geometric mean", *map(statistics.geometric_mean, zip(*ratios, strict=True)))
