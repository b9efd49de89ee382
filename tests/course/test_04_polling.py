import pytest

from tests.course.labs import LabFiles
from tick32 import Machine, load_keys, load_rom

LAB = LabFiles("polling")

POLL = (
    "    lw      t1, 0(t0)\n    andi    t1, t1, KEY_STATUS_READY\n    beqz    t1, wait_key_poll\n"
)
TAKE = "    li      t0, KEY_DATA\n    lw      a0, 0(t0)\n"
ALL = "wait_key echo_line poll_cycles time_key work_and_echo bursts"

WRONG = {
    "does not wait": (
        [(POLL, "")],
        "wait_key echo_line poll_cycles time_key",
        "wait_key should wait for it",
    ),
    "loads the status only once": (
        [(POLL, "    lw      t1, 0(t0)\n1:  beqz    t1, 1b\n")],
        "wait_key echo_line poll_cycles time_key",
        "again in each round",
    ),
    "takes the key twice": ([(TAKE, TAKE + TAKE)], ALL.replace("time_key ", ""), "just once"),
    "does not print Enter": (
        [
            (
                "echo_line_next:\n    call    wait_key\n",
                "echo_line_next:\n    call    wait_key\n    li t0, KEY_ENTER; beq a0, t0, 1f\n",
            ),
            ("echo_line_next\n", "echo_line_next\n1:\n"),
        ],
        "echo_line",
        "but it printed 'hi there'",
    ),
    "counts instructions, not cycles": (
        [("POLL_CYCLES,   6", "POLL_CYCLES,   3")],
        "poll_cycles",
        "takes more cycles",
    ),
    "copies the cost of another loop": (
        [(POLL, "    li      t0, KEY_STATUS\n" + POLL)],
        "poll_cycles",
        "the loop runs 4 instructions",
    ),
    "returns the clock, not the wait": (
        [("    sub     a0, a0, t0\n", "")],
        "time_key",
        "give or take 200",
    ),
    "waits for a key after each piece": (
        [("    beqz    t1, no_key\n", ""), ("    j       next_key\n", "")],
        "work_and_echo bursts",
        "must not wait for a key",
    ),
    "prints dots without working": (
        [("call    work\n", "li a0, '.'; li a7, ECALL_PRINT_CHAR; ecall\n")],
        "work_and_echo bursts",
        "the work should take",
    ),
    "takes one key for each piece": (
        [("    j       next_key\n", "")],
        "bursts",
        "until none waits",
    ),
}

HONEST = {
    "no frames, since the handout asks for no calling convention": [
        (
            LAB.between("echo_line:\n", "# The rest is given"),
            """
            echo_line: mv s1, ra; li a7, ECALL_PRINT_CHAR
            1:      call wait_key; ecall; li t0, KEY_ENTER; bne a0, t0, 1b; jr s1
            time_key: mv t6, ra; rdcycle t5; call wait_key; rdcycle a0; sub a0, a0, t5; jr t6
            work_and_echo: mv s2, ra; mv t4, a0
            1:      call work
            2:      li t0, KEY_DATA; lw a0, 0(t0); beqz a0, 3f; ecall; j 2b
            3:      addi t4, t4, -1; bnez t4, 1b; jr s2
            """,
        )
    ],
    "one private helper, and no other calls": [
        (
            LAB.between("wait_key:\n", "# The rest is given"),
            """
            wait_key: li t0, KEY_STATUS
            1:      lw a0, 4(t0); beqz a0, 1b; ret
            echo_line: li t0, KEY_STATUS; li t1, KEY_ENTER; li a7, ECALL_PRINT_CHAR
            1:      lw t2, 0(t0); andi t2, t2, 1; beqz t2, 1b
                    lw a0, 4(t0); ecall; bne a0, t1, 1b; ret
            time_key: rdtime t1; li t0, KEY_DATA
            1:      lw t2, 0(t0); beqz t2, 1b; rdtime a0; sub a0, a0, t1; ret
            drain:  li t0, KEY_DATA; lw a0, 0(t0); beqz a0, 1f
                    li a7, ECALL_PRINT_CHAR; ecall; j drain
            1:      ret
            work_and_echo: addi sp, sp, -8; sw ra, 0(sp)
            1:      sw a0, 4(sp); jal work; jal drain; lw a0, 4(sp); addi a0, a0, -1; bgtz a0, 1b
                    lw ra, 0(sp); addi sp, sp, 8; ret
            """,
        )
    ],
    "polls KEY_DATA, in a cheaper loop": [
        (POLL + TAKE, "    lw      a0, 4(t0)\n    beqz    a0, wait_key_poll\n"),
        ("POLL_CYCLES,   6", "POLL_CYCLES,   5"),
    ],
    "times by counting rounds": [
        (
            "    call    wait_key\n    rdcycle a0\n    lw      t0, 8(sp)\n    sub     a0, a0, t0\n",
            "    li a0, 0; li t0, KEY_DATA\n1:  addi a0, a0, 6; lw t1, (t0); beqz t1, 1b\n",
        )
    ],
}


def typed_at(program):
    m = Machine(load_rom(program), keys=load_keys(LAB.lab.starter / "typing.keys"))
    m.run()
    assert m.console.endswith("hello")
    return m


def test_the_reference_earns_the_points_of_the_handout():
    LAB.assert_points_as_in_handout()


def test_the_starter_runs_and_earns_nothing():
    assert Machine(load_rom(LAB.starter)).run().reason == "exit"
    LAB.assert_loses(LAB.starter, ALL, "should wait for it")


@pytest.mark.parametrize("name", WRONG)
def test_a_mistake_loses_its_points(name, tmp_path):
    changes, checks, feedback = WRONG[name]
    LAB.assert_loses(LAB.changed(tmp_path, *changes), checks, feedback)


@pytest.mark.parametrize("name", HONEST)
def test_another_honest_solution_loses_nothing(name, tmp_path):
    LAB.assert_loses(LAB.changed(tmp_path, *HONEST[name]), "")


def test_the_example_counts_its_looks_at_the_clock():
    m = LAB.example()
    m.run()
    assert m.console == "1666668"
    assert "`1666668`" in LAB.handout


def test_the_handout_gives_the_true_costs():
    polling, sleeper = typed_at(LAB.reference), typed_at(LAB.lab.starter / "sleeper.s")
    assert polling.idle_cycles == 0
    assert f"{sleeper.cycles - sleeper.idle_cycles} cycles" in LAB.handout


@pytest.mark.parametrize("picture", ["busy.svg", "asleep.svg"])
def test_the_timelines_are_of_the_runs_that_the_handout_asks_for(picture):
    program = LAB.reference if picture == "busy.svg" else LAB.lab.starter / "sleeper.s"
    title = f"{program.name}: 1 s, {typed_at(program).cycles:,} cycles"
    assert title in (LAB.lab.folder / picture).read_text(encoding="utf-8")
    assert f"]({picture})" in LAB.handout
