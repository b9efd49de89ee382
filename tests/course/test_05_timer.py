import pytest

from tests.course.labs import LabFiles

LAB = LabFiles("timer")

ALL = "first_interrupt counts_beats keeps_registers no_drift carry sleeps"
LATER = ALL.removeprefix("first_interrupt ")
LOOK = "    csrci   mstatus, MSTATUS_MIE        # no tick"
OLD_DEADLINE = "    lw      t1, TIME_LOW(t0)\n"
OPEN = "    csrs    mie, t0\n"

WRONG = {
    "leaves mie shut": ([(OPEN, "")], ALL, "MIE_TIMER of `mie` is not set"),
    "sets no first deadline": ([("    sw      a0, TIME_LOW(t0)\n", "")], ALL, "at reset it is 0"),
    "has one period built in": (
        [("lw      t0, period", "li t0, 5000000"), ("lw      t2, period", "li t2, 5000000")],
        ALL,
        "with period=",
    ),
    "never moves the deadline": (
        [("    sw      t1, TIME_LOW(t0)\n", "")],
        LATER,
        "again and again",
    ),
    "returns with ret": (
        [("    mret", "    ret")],
        "counts_beats keeps_registers carry sleeps",
        "wrong-return",
    ),
    "forgets a register": ([("    lw      t2, 8(sp)\n", "")], "keeps_registers", "t2 was 0x"),
    "adds the period to the clock": (
        [(OLD_DEADLINE, "    csrr t1, time\n")],
        "no_drift",
        "old deadline, not to the clock",
    ),
    "has no carry in the handler": ([("sltu    t2, t1, t2", "li t2, 0")], "carry", "period=6007"),
    "has no carry at the start": ([("sltu    t0, a0, t0", "li t0, 0")], "carry", "period=20011"),
    "spins": ([("    wfi\n", "")], "sleeps", "not 0%"),
    "looks with interrupts on": ([(LOOK, "#")], "sleeps", "lost-wakeup"),
    "uses the library": ([(".data\n", '.include "trap.inc"\n.data\n')], ALL, "trap.inc"),
}

HONEST = {
    "keeps a register in mscratch": [
        ("sw      t2, 8(sp)", "csrw mscratch, t2"),
        ("lw      t2, 8(sp)", "csrr t2, mscratch"),
    ],
    "calls its handler trap_handler": [
        ("t0, on_timer", "t0, trap_handler"),
        ("on_timer:", "trap_handler:"),
    ],
    "parks the low word first": [
        (OLD_DEADLINE, OLD_DEADLINE + "    li t2, -1\n    sw t2, TIME_LOW(t0)\n")
    ],
}


def test_example_counts_for_one_second():
    m = LAB.example()
    assert m.run(seconds=1.01).reason == "exit"
    assert int(m.console) > 1_000_000
    assert m.interrupts["timer"] == 1


@pytest.mark.parametrize("name", WRONG)
def test_wrong_solution_loses_its_points(name, tmp_path):
    changes, checks, feedback = WRONG[name]
    LAB.assert_loses(LAB.changed(tmp_path, *changes), checks, feedback)


@pytest.mark.parametrize("name", HONEST)
def test_other_honest_solution_loses_nothing(name, tmp_path):
    LAB.assert_loses(LAB.changed(tmp_path, *HONEST[name]), "")


def test_reference_earns_the_handouts_points():
    LAB.assert_points_as_in_handout()


def test_starter_earns_nothing():
    LAB.assert_loses(LAB.starter, ALL, "`mtvec` is still 0")
