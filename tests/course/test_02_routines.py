import pytest

from tests.course.labs import LabFiles
from tick32 import Machine, load_keys, load_rom

LAB = LabFiles("routines")

SAVE_PRODUCT = "    sw      t1, 8(sp)                   # the product\n"
LOAD_PRODUCT = "    lw      t1, 8(sp)\n"
LCM_END = "    div     a0, t1, a0\n    lw      ra, 12(sp)\n    addi    sp, sp, 16\n"
PATHS_START = "paths:\n    beqz    a0, paths_straight\n"
PATHS = LAB.between("paths:\n", "# The rest is given")
BINOMIAL = (
    "li t0, 1; li t1, 0; 1: beq t1, a1, 2f; addi t1, t1, 1; add t2, a0, t1; mul t0, t0, t2; "
    "div t0, t0, t1; j 1b; 2: mv a0, t0; ret\n"
)

WRONG = {
    "gcd returns the wrong register": (
        [("gcd_done:\n", "gcd_done:\n    mv      a0, a1\n")],
        "gcd lcm lcm_of convention stack",
        "gcd(12, 18) should return 6 in a0, but it returned 0",
    ),
    "lcm does not restore ra": (
        [(LCM_END, "    div     a0, t1, a0\n    addi    sp, sp, 16\n")],
        "lcm lcm_of convention stack",
        "saves and restores ra",
    ),
    "lcm does without gcd": (
        [
            (
                "    call    gcd\n" + LOAD_PRODUCT,
                "1:  rem t0, a0, a1; mv a0, a1; mv a1, t0; bnez a1, 1b\n" + LOAD_PRODUCT,
            )
        ],
        "lcm",
        "should call gcd",
    ),
    "lcm_of steps by bytes": (
        [("s2, s2, 4", "s2, s2, 1")],
        "lcm_of convention stack",
        "lcm_of([4, 6, 10], 3) should return 60",
    ),
    "lcm_of always takes one word": (
        [("    li      a0, 1\nlcm_of_next:", "    lw      a0, 0(s2)\nlcm_of_next:")],
        "lcm_of",
        "lcm_of([], 0) should return 1",
    ),
    "an s register is not restored": (
        [("    lw      s2, 8(sp)\n", "")],
        "convention",
        "vmcheck found",
    ),
    "an s register is changed, and the main program no longer looks": (
        [("    lw      s3, 4(sp)\n", ""), ("addi    t0, s\\n, -(MARK + \\n)", "li      t0, 0")],
        "convention",
        "but it changed s3",
    ),
    "a t register is trusted across a call": (
        [(SAVE_PRODUCT, ""), (LOAD_PRODUCT, "")],
        "convention",
        "another gcd",
    ),
    "a value is kept below sp": (
        [(SAVE_PRODUCT, "    sw      t1, -4(sp)\n"), (LOAD_PRODUCT, "    lw      t1, -4(sp)\n")],
        "stack",
        "4 bytes below sp",
    ),
    "the frame is given back too soon": (
        [(LCM_END, "    div     a0, t1, a0\n    addi    sp, sp, 16\n    lw      ra, -4(sp)\n")],
        "stack",
        "below sp",
    ),
    "paths keeps its first result in a t register": (
        [("sw      a0, 0(sp) ", "mv      t0, a0 "), ("lw      t0, 0(sp)\n    add ", "add ")],
        "convention paths",
        "this call of `paths` changes t0",
    ),
    "the recursion never ends": ([(PATHS_START, "paths:\n")], "stack paths", "outgrown"),
}

WARNED_OF = {
    "paths by a loop": ([(PATHS, "paths:\n" + BINOMIAL)], "paths", "must use recursion"),
    "paths by a loop that jumps with call": (
        [
            (
                PATHS,
                "paths: mv t6, ra\n" + BINOMIAL.replace("j 1b", "call 1b").replace("ret", "jr t6"),
            )
        ],
        "paths",
        "must use recursion",
    ),
    "paths saves a byte": ([("sw      a1, 4(sp)", "sb a1, 4(sp)")], "paths", "paths(1, 257)"),
    "paths adds a byte": ([("lw      t0, 0(sp)\n    add ", "lbu t0, 0(sp); add ")], "paths", "924"),
    "lcm_of loads bytes": ([("lw      a1, 0(s2)", "lbu a1, 0(s2)")], "lcm_of", "[300, 7]"),
    "lcm_of keeps its frame when there are no words": (
        [("    mv      s2, a0   ", "bnez a1, 1f; li a0, 1; ret; 1: mv s2, a0")],
        "convention",
        "sp ends 16 bytes lower",
    ),
}

HONEST = {
    "recursion throughout, with tail calls and a helper": [
        (
            LAB.between("gcd:\n", "# The rest is given"),
            """
            gcd:    beq a0, a1, 2f; blt a0, a1, 1f; sub a0, a0, a1; j gcd
            1:      sub a1, a1, a0; j gcd
            2:      ret
            lcm:    addi sp, sp, -16; sw ra, 0(sp); sw a0, 4(sp); sw a1, 8(sp); jal gcd
                    lw t3, 4(sp); lw t4, 8(sp); divu t3, t3, a0; mul a0, t3, t4
                    lw ra, 0(sp); addi sp, sp, 16; ret
            lcm_of: bnez a1, 1f; li a0, 1; ret
            1:      addi sp, sp, -8; sw ra, 0(sp); lw t0, 0(a0); sw t0, 4(sp)
                    addi a0, a0, 4; addi a1, a1, -1; jal lcm_of
                    lw a1, 4(sp); lw ra, 0(sp); addi sp, sp, 8; tail lcm
            paths:  li a2, 0
            count:  beqz a0, 1f; beqz a1, 1f    # adds the ways to a2
                    addi sp, sp, -16; sw ra, 0(sp); sw a0, 4(sp); sw a1, 8(sp)
                    addi a0, a0, -1; jal count; mv a2, a0
                    lw ra, 0(sp); lw a0, 4(sp); lw a1, 8(sp); addi sp, sp, 16
                    addi a1, a1, -1; j count
            1:      addi a0, a2, 1; ret
            """,
        )
    ],
    "gcd by subtraction": [
        ("rem     t0, a0, a1", "mv t0, a0; 1: blt t0, a1, 2f; sub t0, t0, a1; j 1b; 2:")
    ],
    "gcd by recursion": [
        (
            "j       gcd\n",
            "addi sp, sp, -4; sw ra, (sp); call gcd; lw ra, (sp); addi sp, sp, 4\n",
        )
    ],
    "the product in an s register": [
        (SAVE_PRODUCT, "    sw s7, 8(sp); mv s7, t1\n"),
        (LOAD_PRODUCT, "    mv t1, s7; lw s7, 8(sp)\n"),
    ],
}


def test_the_reference_earns_the_points_of_the_handout():
    LAB.assert_points_as_in_handout()


def test_the_starter_runs_and_earns_nothing():
    assert Machine(load_rom(LAB.starter), stdin="1\n2\n3\n4\n").run().reason == "exit"
    LAB.assert_loses(LAB.starter, "gcd lcm lcm_of convention stack paths", "it returned 0")


@pytest.mark.parametrize("name", WRONG)
def test_a_mistake_loses_its_points(name, tmp_path):
    changes, checks, feedback = WRONG[name]
    LAB.assert_loses(LAB.changed(tmp_path, *changes), checks, feedback)


@pytest.mark.parametrize("name", WARNED_OF)
def test_a_mistake_that_the_handout_warns_of_is_named(name, tmp_path):
    changes, checks, feedback = WARNED_OF[name]
    LAB.assert_caught(LAB.changed(tmp_path, *changes), checks, feedback)


@pytest.mark.parametrize("name", HONEST)
def test_another_honest_solution_loses_nothing(name, tmp_path):
    LAB.assert_loses(LAB.changed(tmp_path, *HONEST[name]), "")


def test_the_example_adds_squares():
    m = LAB.example()
    m.run()
    assert m.console == "25"


@pytest.mark.parametrize("interrupts", [0, 1])
def test_the_handout_shows_what_the_reference_prints(interrupts):
    keys = load_keys(LAB.lab.starter / "numbers.keys")
    m = Machine(load_rom(LAB.reference), keys=keys, settings={"interrupts": interrupts})
    m.run()
    assert LAB.blocks("text")[-1] == m.console
