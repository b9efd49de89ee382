import pytest

from tests.course.labs import LabFiles
from tick32 import Machine, check, load_rom

LAB = LabFiles("syscalls")

ALL = "user_mode calls keeps_registers other_traps protection pointers"
SERVING = "calls keeps_registers other_traps pointers"
SWAP = "    csrrw   sp, mscratch, sp\n"
ENTER, LEAVE = "on_trap:\n" + SWAP, SWAP + "    mret"
CODE, DATA = "(PMP_TOR | PMP_X) << 8", "(PMP_TOR | PMP_R | PMP_W) << 24"
ROOM = "    sub     t0, t0, a0  "
TOO_LONG = "    bgtu    a1, t0, refuse\n"

WRONG = {
    "stays in machine mode": ([("csrc    mstatus", "csrs mstatus")], ALL, "in machine mode"),
    "lends its own stack": ([("    la      sp, task_stack_top\n", "")], "user_mode", "sp="),
    "does not step mepc": ([("    addi    t0, t0, 4\n", "")], SERVING, "add 4"),
    "ends with ret": ([(LEAVE, SWAP + "ret")], "calls", "End it with `mret`"),
    "waits for mcause 11": ([("t1, MCAUSE_USER_ECALL", "t1, 11")], "calls", "has mcause 8"),
    "exits by ecall": ([("sys_exit:\n", "sys_exit: ecall\n")], "calls", "`ecall` of its own"),
    "returns no length": ([("2:  mv      a0, a1", "2:")], "calls keeps_registers pointers", "21"),
    "stops at a 0 byte": (
        [("    sb      t2, UART", "beqz t2, 2f; sb t2, UART")],
        "calls",
        "not a 0 byte",
    ),
    "always exits with 0": ([("sys_exit:\n", "sys_exit: li a0, 0\n")], "calls", "code was 0"),
    "forgets a register": ([("    lw      t2, 8(sp)\n", "")], "keeps_registers", "t2 was"),
    "pushes on the task's stack": (
        [(ENTER, "on_trap:\n"), (LEAVE, "mret")],
        "keeps_registers",
        "overwrote its own password",
    ),
    "leaks its stack": ([("    addi    sp, sp, 16\n", "")], "keeps_registers", "Pop all"),
    "never sets mscratch": ([("    csrw    mscratch, sp ", "")], SERVING, "put there before"),
    "swaps only once": ([(LEAVE, "csrr sp, mscratch; mret")], "keeps_registers", "in the second"),
    "takes every trap for a call": (
        [("    bne     t0, t1, stop_task\n", "")],
        "other_traps",
        "should jump to `stop_task`",
    ),
    "does not divide by 4": (
        [("    srli    t0, t0, 2\n    csrw    pmpaddr0", "csrw pmpaddr0")],
        ALL,
        "divided by 4",
    ),
    "grants from address 0": ([(CODE, f"PMP_TOR | PMP_R | {CODE}")], "protection", "could load"),
    "lets the code be changed": (
        [(CODE, "(PMP_TOR | PMP_R | PMP_W | PMP_X) << 8")],
        "protection",
        "could store to task_code.",
    ),
    "lets the data run": ([(DATA, f"{DATA} | PMP_X << 24")], "protection", "task_stack"),
    "checks only the start": ([(TOO_LONG, "")], "pointers", "The last byte"),
    "checks only the end": ([("    bltu    a0, t0, refuse\n", "")], "pointers", "password"),
    "adds the length": (
        [(ROOM, "add t1, a0, a1"), (TOO_LONG, "bgtu t1, t0, refuse\n")],
        "pointers",
        "wraps around",
    ),
    "compares with a sign": ([(TOO_LONG, "bgt a1, t0, refuse\n")], "pointers", "no sign"),
    "refuses the last byte": ([(TOO_LONG, "bgeu a1, t0, refuse\n")], "pointers", "task's own"),
}
# These also show that a mistake costs no points elsewhere.
GRADED_IN_FULL = {"does not step mepc", "does not divide by 4", "checks only the start"}

HONEST = {
    "lets the task read its code": [(CODE, "(PMP_TOR | PMP_R | PMP_X) << 8")],
    "only parks sp in mscratch": [
        (ENTER, "on_trap: csrw mscratch, sp; la sp, kernel_stack_top\n"),
        (LEAVE, "csrr sp, mscratch; mret"),
    ],
    "looks for the carry": [
        (ROOM, "add t1, a0, a1"),
        (TOO_LONG, "bltu t1, a0, refuse; bgtu t1, t0, refuse\n"),
    ],
}


def test_the_handouts_example_says_hi():
    m = LAB.example()
    assert (m.run(seconds=1).exit_code, m.console) == (0, "Hi")


def test_the_deeds_end_as_the_handout_says():
    rom = load_rom(LAB.reference, machine="virt")
    stopped = [f"task stopped: mcause {cause}\n" for cause in (5, 7, 1, 2)]
    for deed, printed in enumerate(["Hello from the task!\n", *stopped, ""]):
        m = Machine(rom, settings={"deed": deed})
        m.run(seconds=1)
        assert m.console == printed
    assert "vmcheck kernel.s" in LAB.handout and check(rom) == []


@pytest.mark.parametrize("name", WRONG)
def test_wrong_solution_loses_its_points(name, tmp_path):
    changes, checks, feedback = WRONG[name]
    judge = LAB.assert_loses if name in GRADED_IN_FULL else LAB.assert_caught
    judge(LAB.changed(tmp_path, *changes), checks, feedback)


@pytest.mark.parametrize("name", HONEST)
def test_other_honest_solution_loses_nothing(name, tmp_path):
    LAB.assert_loses(LAB.changed(tmp_path, *HONEST[name]), "")


def test_reference_earns_the_handouts_points():
    LAB.assert_points_as_in_handout()


def test_starter_earns_nothing():
    LAB.assert_loses(LAB.starter, ALL, "in machine mode")
