"""How long `vmlab grade` takes on a class: `python -m tests.benchmarks grading`.

The class is seeded. Most hand in a right or a nearly right timer lab; some hand in the starter,
and one in eight something that does not assemble or never ends.
"""

import csv
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from host.course.lab import find_lab
from vm import engine

STUDENTS = 200
SOLUTION = Path(__file__).parents[1] / "course" / "solutions" / "05-timer" / "timer.s"
SETTINGS = "\n.data\nperiod: .word 0\nbeats: .word 0\nticks: .word 0\n"


def kinds_of_work():
    """By name: its share of the class, and its source."""
    lab, right = find_lab("timer"), SOLUTION.read_text(encoding="utf-8")

    def changed(old, new):
        assert old in right, f"the solution no longer has {old!r}"
        return right.replace(old, new)

    return {
        "right": (100, right),
        "spins": (20, changed("    wfi", "    nop")),
        "ret for mret": (20, changed("    mret", "    ret")),
        "gate closed": (20, changed("MIE_TIMER", "0")),
        "starter": (15, (lab.starter / lab.source).read_text(encoding="utf-8")),
        "typing mistake": (9, changed("    mret", "    mert")),
        "loops": (3, "a: j a" + SETTINGS),
        "sleeps": (3, "wfi" + SETTINGS),
        "faults": (3, "lw a0, 0(zero)" + SETTINGS),
        "prints for ever": (3, "li a7, 1\na: ecall\nj a" + SETTINGS),
        "asks for 255 MiB": (2, right + "\n.bss\n.space 255 << 20"),
        "endless macro": (2, ".macro m\nm\nm\n.endm\nm"),
    }


def main():
    pool = [(kind, text) for kind, (share, text) in kinds_of_work().items() for _ in range(share)]
    random.Random(1).shuffle(pool)
    for observed in (False, True):  # compiling happens once on a computer, and is not timed
        engine.prepare(observed)
    with tempfile.TemporaryDirectory() as scratch:
        folder, output = Path(scratch, "class"), Path(scratch, "grades")
        folder.mkdir()
        for number in range(STUDENTS):
            name = f"student{number}_{1000 + number}_{90000 + number}_timer.s"
            text = f"# {number}\n{pool[number % len(pool)][1]}"
            (folder / name).write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "host.cli.vmlab", "grade", "timer", folder, "-o", output]
        started = time.perf_counter()
        subprocess.run([*command, "-j", "2"], check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - started
        with (output / "grades.csv").open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.DictReader(stream))

    scores = defaultdict(list)
    for row in rows:
        scores[pool[(int(row["id"]) - 1000) % len(pool)][0]].append(row["score"])
    for kind, earned in sorted(scores.items()):
        assert len(set(earned)) == 1, f"equal work got different scores: {kind}"
        print(f"{len(earned):4}  {kind:18} {earned[0]:>2} of {rows[0]['maximum']}")
    print(f"{len(rows)} submissions in {seconds:.1f} s with two workers")
