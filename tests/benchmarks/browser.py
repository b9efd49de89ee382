"""The machine under Pyodide in Node.js, against itself on the desktop."""

import statistics
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.compute import INSTRUCTIONS, NAMES, build, rounds_for
from tests.benchmarks.probes import CYCLES
from tests.benchmarks.timing import medians, need, row, run_process
from vm.base.units import CLOCK_HZ

ROOT = Path(__file__).parents[2]
PYTHONS = {"browser": [ROOT / ".ci" / "under-pyodide"], "desktop": [sys.executable, "-m"]}


def times(probe):
    digests = set()

    def trial(python):
        seconds, digest = run_process([*python, "tests.benchmarks.probes", probe]).printed.split()
        digests.add(digest)
        return float(seconds)

    time = medians({name: lambda p=python: trial(p) for name, python in PYTHONS.items()}, 3)
    assert len(digests) == 1, f"the results of {probe} differ"
    return time


def main():
    need("node", "nodejs.org")
    polling = times("polling the keyboard")["browser"]
    row("Under Pyodide: polling, times real time", round(CYCLES / CLOCK_HZ / polling))
    shares = []
    # Pyodide sees only the checkout.
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as folder:
        for name in NAMES:
            elf = Path(build(name, rounds_for(name, INSTRUCTIONS, folder), folder))
            time = times(str(elf.relative_to(ROOT)))
            shares.append(time["desktop"] / time["browser"])
            row(f"{name}, of the desktop's speed", shares[-1])
    row("geometric mean", statistics.geometric_mean(shares))
