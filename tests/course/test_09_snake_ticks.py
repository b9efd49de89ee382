"""The Snake lab notices a lost wake-up and a lost carry."""

from host.course import grading
from tests.course.labs import LabFiles

LAB = LabFiles("snake")


def test_a_game_that_can_sleep_through_a_tick(tmp_path):
    work = LAB.changed(tmp_path, ("    csrci   mstatus, MSTATUS_MIE\n", ""))
    LAB.assert_caught(work, "constant_pace", "slept through the tick")


SLOW = ("STEP_MS,       110", "STEP_MS, 1000")  # so that seven minutes are few steps


def test_a_game_that_freezes_when_the_low_word_overflows(tmp_path):
    work = LAB.changed(tmp_path, SLOW, ("    sw      t1, TIME_HIGH(t0)\n", ""))
    LAB.assert_caught(work, "constant_pace", "low word overflows")


def test_a_game_whose_carry_is_signed(tmp_path):
    work = LAB.changed(tmp_path, SLOW, ("sltu    t2, t1, t2", "slt t2, t1, t2"))
    LAB.assert_caught(work, "constant_pace", "looks negative")


def test_a_game_with_its_own_copy_of_the_deadline_loses_nothing(tmp_path, monkeypatch):
    """It catches up on steps, so the short cut kills it, and it has to be played for real."""
    own = """
        la t0, due; lw t1, 0(t0); lw t2, period; add t1, t1, t2; sw t1, 0(t0); sltu t2, t1, t2
        lw t1, 4(t0); add t1, t1, t2; sw t1, 4(t0); lw t2, 0(t0)
        li t0, MTIMECMP; sw t1, TIME_HIGH(t0); sw t2, TIME_LOW(t0)
    """
    handler = LAB.between("    li      t0, MTIMECMP\n    lw", "    j       handled\non_key")
    due = ("ring:  ", "due: .word STEP_MS * CYCLES_PER_MS, 0\nring:  ")
    eager = ("\nsleep:\n    wfi\n", "\nsleep: lw t0, ticks; bne t0, s6, 1f; wfi; 1:\n")
    monkeypatch.setitem(grading._ENVIRONMENT, "PYTEST_ADDOPTS", "-k test_constant_pace")
    LAB.assert_loses(LAB.changed(tmp_path, SLOW, due, eager, (handler, own)), "")
