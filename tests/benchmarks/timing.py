"""Timing calls and whole processes, side by side."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

REPEATS = 3


class Finished(NamedTuple):
    seconds: float
    printed: str


def need(tool, source):
    if not shutil.which(tool):
        sys.exit(f"{tool} is needed; it comes from {source}")


def seconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def run_process(command, tells=False, **environment):
    """If it `tells`, its result is on standard error too."""
    # An installed package has its bytecode, so the benchmark's must be allowed to have it too.
    inherited = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    done = subprocess.run(
        command, env=inherited | environment, stdin=subprocess.DEVNULL, capture_output=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr.decode()}")
    return Finished(time.perf_counter() - start, (done.stdout + done.stderr * tells).decode())


def medians(trials, repeats=REPEATS):
    """For each name, the median of what its function returns. The functions take turns."""
    results = [{name: trial() for name, trial in trials.items()} for _ in range(repeats)]
    return {name: statistics.median(result[name] for result in results) for name in trials}


def row(name, *cells):
    shown = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"{name:44}" + "".join(f"{cell:>13}" for cell in shown), flush=True)
