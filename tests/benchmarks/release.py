"""Today's speed against the first release's. Both must give the same results.

That release is installed from this repository's history into build/, the first time.
"""

import csv
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks import grading
from tests.benchmarks.compute import build, rounds_for
from tests.benchmarks.everyday import LAP, TEN_THOUSAND
from tests.benchmarks.probes import PROBES, SNAKE
from tests.benchmarks.timing import medians, row, run_process

COMMIT = "273dc0f"
ROOT = Path(__file__).parents[2]
NEVER_HIT = ("break *0x80080000", "break *0x80080100", "watch *0x80080000", "watch *0x80080100")


def installed_release():
    home = ROOT / "build" / COMMIT
    if not (home / "bin" / "vmrun").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        source = f"git+{ROOT.as_uri()}@{COMMIT}"
        subprocess.run([home / "bin" / "pip", "install", "-q", source], check=True)
    return home / "bin"


def commands(folder):
    (short := folder / "short.s").write_text(TEN_THOUSAND)
    (keys := folder / "laps.keys").write_text(LAP * 1500)
    snake = [SNAKE, "--keys", keys]
    stops = [word for command in (*NEVER_HIT, "continue") for word in ("-ex", command)]

    def compiled_c(name, instructions):
        return build(name, rounds_for(name, instructions, folder), folder)

    return {
        "10,000 instructions from source": ["vmrun", "--headless", short],
        "ten minutes of Snake": ["vmrun", "--headless", *snake, "--for=600s", "--screenshot=-"],
        "`continue` through sorting": ["vmdbg", "--batch", compiled_c("sorting", 10**9), *stops],
        "`continue` through trees": ["vmdbg", "--batch", compiled_c("trees", 10**9), *stops],
        "vmcheck on Snake": ["vmcheck", *snake, "--for=20s", "--json"],
        "a profile of Snake": ["vmrun", "--headless", *snake, "--for=120s", "--profile"],
        "a profile of sorting": ["vmrun", "--headless", compiled_c("sorting", 10**8), "--profile"],
    }


def as_process(command, programs, **environment):
    return run_process([programs / command[0], *command[1:]], tells=True, **environment)


def as_grader(folder, programs, **environment):
    command = ["vmlab", "grade", "timer", folder / "class", "-o", folder / "grades", "-j", "2"]
    seconds, _ = as_process(command, programs, **environment)
    with (folder / "grades" / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
        return seconds, " ".join(row["score"] for row in csv.DictReader(stream))


def as_probe(name, programs, **environment):
    command = ["python", Path(__file__).with_name("probes.py"), name]
    seconds, digest = as_process(command, programs, **environment).printed.split()
    return float(seconds), digest


def compare(name, trial, release):
    results = set()

    def timed(programs, **environment):
        seconds, result = trial(programs, **environment)
        results.add(result)
        return seconds

    sides = {
        "now": partial(timed, Path(sys.executable).parent),
        "then": partial(timed, release, PYTHONPATH=""),
    }
    slowest = max(side() for side in sides.values())  # this fills the release's cache, too
    results.clear()  # as it says so, the first time
    time = medians(sides, 1 if slowest > 10 else 3)
    if len(results) > 1:
        sys.exit(f"the results of {name} differ:\n" + "\n".join(results))
    row(name, time["then"] / time["now"], f"{time['now']:.3f}")


def main(*wanted):
    release = installed_release()
    row(f"Speed as a multiple of {COMMIT}'s", "", "seconds")
    with tempfile.TemporaryDirectory() as folder:
        trials = {name: partial(as_probe, name) for name in PROBES}
        trials |= {name: partial(as_process, c) for name, c in commands(Path(folder)).items()}
        grading.write_class(Path(folder, "class"))
        trials["grading 200 submissions"] = partial(as_grader, Path(folder))
        for name, trial in trials.items():
            if not wanted or any(word in name for word in wanted):
                compare(name, trial, release)
