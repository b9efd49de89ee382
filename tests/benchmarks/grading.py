"""A class of 200 for `vmlab grade`.

The class is seeded. Most hand in a right or a nearly right timer lab; some hand in the starter,
and one in eight something that does not assemble or never ends.
"""

import random
from pathlib import Path

from host.course.lab import find_lab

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


def write_class(folder):
    pool = [text for share, text in kinds_of_work().values() for _ in range(share)]
    random.Random(1).shuffle(pool)
    folder.mkdir()
    for number, text in enumerate(pool):
        name = f"student{number}_{1000 + number}_{90000 + number}_timer.s"
        (folder / name).write_text(f"# {number}\n{text}", encoding="utf-8")
