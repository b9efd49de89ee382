import pytest

from tests.course.labs import LabFiles
from tick32 import Machine, load_keys, load_rom

LAB = LabFiles("keyboard")

ALL = "key_interrupts keeps_registers echo type_ahead full_ring any_moment"
LOOK = "    csrci   mstatus, MSTATUS_MIE        # no key"
FULL = "    beq     t2, t3, ring_full\n"
TAKE = "take_key:\n    csrsi   mstatus, MSTATUS_MIE\n"
READ_SLOT = "    lbu     a0, 0(t2)\n"

# One count of the keys inside, which both sides write.
SHARED_COUNT = [
    ("ring:  ", "inside: .word 0\nring:  "),
    ("    lw      t2, take_count\n    sub     t2, t1, t2\n", "    lw t2, inside\n"),
    (FULL, FULL + "    addi t2, t2, 1\n    sw t2, inside, t3\n"),
    ("    lw      t1, put_count\n    bne     t0, t1,", "    lw t1, inside\n    bnez t1,"),
]
ONE_FEWER = "    lw t1, inside\n    addi t1, t1, -1\n    sw t1, inside, t2\n"

WRONG = {
    "leaves the device shut": ([("    sw      t1, 0(t0)\n", "")], ALL, "KEY_STATUS_ENABLE"),
    "never takes the key": ([("lw      t0, 0(t0) ", "li t0, 65 ")], ALL, "must read KEY_DATA"),
    "forgets a register": ([("    lw      t3, 12(sp)\n", "")], "keeps_registers", "changes t3:"),
    "reads past the end": (
        [("andi    t1, t0, RING_SIZE - 1", "mv t1, t0")],
        "type_ahead full_ring",
        "burst 2",
    ),
    "prints with interrupts off": (
        [(TAKE, "take_key:\n")],
        "type_ahead full_ring",
        "was left off",
    ),
    "overwrites when full": ([(FULL, "")], "full_ring", "oldest 32 should be kept"),
    "holds only 31": ([("t3, RING_SIZE", "t3, RING_SIZE - 1")], "full_ring", "oldest 32"),
    "does not count": ([("    sw      t0, dropped, t1\n", "")], "full_ring", "`dropped` is 0"),
    "spins": ([("    wfi\n", "")], "any_moment", "slept 0%"),
    "looks with interrupts on": ([(LOOK, "#")], "any_moment", "printed 'a', not 'ab'"),
    "shares a count unguarded": (
        [*SHARED_COUNT, (READ_SLOT, READ_SLOT + ONE_FEWER)],
        "any_moment",
        "'ab'",
    ),
    "uses the library": ([(".data\n", '.include "keys.inc"\n.data\n')], ALL, "trap.inc"),
}

WARNED_OF = {
    "frees the slot before it reads it": (
        [(READ_SLOT, ""), ("that slot again\n", "that slot again\n" + READ_SLOT)],
        "full_ring",
        "Read a slot before",
    ),
    "uses a register that it did not save, but only to drop a key": (
        [("sw      t0, dropped, t1", "sw t0, dropped, t4")],
        "keeps_registers",
        "when the ring is full, the handler changes t4",
    ),
    "relies on a register of wait_key's": (
        [("    lw      t1, put_count\n    lw      t2", "lw t2")],
        "keeps_registers",
        "on no other register",
    ),
    "counts dropped keys in a byte": (
        [("sw      t0, dropped", "sb t0, dropped")],
        "full_ring",
        "whole words",
    ),
    "sees no full ring after 256 keys": (
        [("lw      t2, take_count", "lbu t2, take_count")],
        "full_ring",
        "whole words",
    ),
    "counts in a byte": (
        [("sw      t0, take_count", "sb t0, take_count")],
        "type_ahead",
        "whole words",
    ),
}

HONEST = {
    "two pointers, a spare slot, and a wait that takes the key with interrupts off": [
        (
            "ring:       .space RING_SIZE",
            "head: .word ring; tail: .word ring; ring: .space 33; end:",
        ),
        (
            LAB.between("    lw      t1, put_count\n    lw      t2", "ring_full:"),
            """
                    lw t1, head; sb t0, 0(t1); addi t1, t1, 1
                    la t2, end; bne t1, t2, 1f; la t1, ring
            1:      lw t2, tail; beq t1, t2, ring_full; sw t1, head, t2; j key_done
            """,
        ),
        (
            LAB.between("wait_key:\n", ".rodata"),
            """
            nap:    wfi; csrsi mstatus, MSTATUS_MIE
            wait_key: csrci mstatus, MSTATUS_MIE; lw a1, tail; lw a2, head; beq a1, a2, nap
                    addi a2, a1, 1; la a3, end; bne a2, a3, 1f; la a2, ring
            1:      sw a2, tail, a3; lbu a0, 0(a1); csrsi mstatus, MSTATUS_MIE; ret
            """,
        ),
    ],
    "guards a shared count": [
        *SHARED_COUNT,
        (TAKE, "take_key:\n" + ONE_FEWER),
        ("that slot again\n", "that slot again\n    csrsi mstatus, MSTATUS_MIE\n"),
    ],
    "empties the keyboard in one interrupt": [
        ("    li      t0, KEY_DATA\n", "more:\n    li t0, KEY_DATA\n"),
        (
            "key_done:\n",
            "key_done:\nli t0, KEY_STATUS; lw t0, 0(t0); andi t0, t0, 1; bnez t0, more\n",
        ),
    ],
}


def test_example_goes_round():
    m = LAB.example()
    m.run(seconds=1)
    assert m.console == "NESWNESWNE"


def test_burst_ends_as_the_handout_says():
    m = Machine(load_rom(LAB.reference), keys=load_keys(LAB.lab.starter / "burst.keys"))
    assert m.run().reason == "exit"
    assert m.console.endswith("uvwxyz012345\n8 dropped\n")


@pytest.mark.parametrize("name", WRONG)
def test_wrong_solution_loses_its_points(name, tmp_path):
    changes, checks, feedback = WRONG[name]
    LAB.assert_loses(LAB.changed(tmp_path, *changes), checks, feedback)


@pytest.mark.parametrize("name", WARNED_OF)
def test_a_mistake_that_the_handout_warns_of_is_named(name, tmp_path):
    changes, checks, feedback = WARNED_OF[name]
    LAB.assert_caught(LAB.changed(tmp_path, *changes), checks, feedback)


@pytest.mark.parametrize("name", HONEST)
def test_other_honest_solution_loses_nothing(name, tmp_path):
    LAB.assert_loses(LAB.changed(tmp_path, *HONEST[name]), "")


def test_reference_earns_the_handouts_points():
    LAB.assert_points_as_in_handout()


def test_starter_earns_nothing():
    LAB.assert_loses(LAB.starter, ALL, "`mtvec` is still 0")
