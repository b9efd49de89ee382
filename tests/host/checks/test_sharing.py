"""Hand-overs, locks, CSRs and devices: each bug, its advice followed, and what looks like it."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from host.checks.races import find_races, work
from host.checks.scenario import Scenario
from host.cli import vmcheck
from tests.host.checks.test_races import add, blamed, build, races, replayed
from tick32 import Machine, assemble
from vm.events import Event, KeyScript

LAB = Path(__file__).parents[2] / "course" / "solutions" / "06-keyboard" / "keyboard.s"
BOX = {"data": "full: .word 0\nslot: .word 0\nout: .word 0"}
FILL = "lw s9, full; bnez s9, 2f; addi s7, s7, 1; sw s7, slot, s10; sw s7, full, s10\n2:"
EMPTY = "lw s9, full; beqz s9, 2f; lw s9, slot; add s7, s7, s9; sw zero, full, s10\n2:"
TAKE = "1: lw t0, full; beqz t0, 1b\n{}\nadd s1, s1, s0; j 1b"
GIVE = "li t2, 1\n1: lw t0, full; bnez t0, 1b; addi s0, s0, 1\n{}\nj 1b"
MASK = "li s9, 8; csrs mie, s9"

# A kind, a main program, that program after the advice, words of the advice, a handler, options.
FAULTY = {
    "freed, then read": (
        "hand-over",
        TAKE.format("sw zero, full, t0 # here\nlw s0, slot"),
        TAKE.format("lw s0, slot; sw zero, full, t0"),
        *("only then store `full`", FILL, BOX),
    ),
    "freed in a critical section, read after it": (
        "hand-over",
        TAKE.format("csrci mstatus, 8\nsw zero, full, t0 # here\ncsrsi mstatus, 8; lw s0, slot"),
        TAKE.format("lw s0, slot; csrci mstatus, 8; sw zero, full, t0; csrsi mstatus, 8"),
        *("from the slot first", FILL, BOX),
    ),
    "published, then filled": (
        "hand-over",
        GIVE.format("sw t2, full, t0 # here\nsw s0, slot, t0"),
        GIVE.format("sw s0, slot, t0; sw t2, full, t0"),
        *("fill the whole slot first", EMPTY, BOX),
    ),
    "a pointer that is published before it is set": (
        "hand-over",
        "li t2, 1; la t1, out\nsw t2, full, t0 # here\nsw t1, slot, t0\n1: wfi; j 1b",
        "li t2, 1; la t1, out; sw t1, slot, t0; sw t2, full, t0\n1: wfi; j 1b",
        "fill the whole slot first",
        "lw s9, full; beqz s9, 2f; lw s9, slot; sw s9, (s9); sw zero, full, s10\n2:",
        BOX,
    ),
    "mie is saved and put back": (
        "lost-update",
        "li t1, 0x800; csrrc s0, mie, t1; nop\ncsrw mie, s0 # here",
        "li t1, 0x800; csrrc s0, mie, t1; nop; and s0, s0, t1; csrs mie, s0",
        *("`csrs` to set them", MASK, {"mie": 0x880}),
    ),
    "a count in mscratch": (
        "lost-update",
        "csrr t0, mscratch; addi t0, t0, 1\ncsrw mscratch, t0 # here",
        "csrci mstatus, 8; csrr t0, mscratch; addi t0, t0, 1; csrw mscratch, t0; csrsi mstatus, 8",
        "turn interrupts off",
        "csrr s9, mscratch; addi s9, s9, 16; csrw mscratch, s9",
        {},
    ),
    "the deadline is put off": (
        "lost-update",
        "li t1, MTIMECMP; lw t0, (t1); addi t0, t0, 500\nsw t0, (t1) # here",
        "li t1, MTIMECMP; csrci mstatus, 8; lw t0, (t1); addi t0, t0, 500; sw t0, (t1)",
        *("turn interrupts off", "", {}),
    ),
    "a lock that the handler may keep": (
        "lost-update",
        "li t2, 1; la t1, full\n1: lw t0, (t1); bnez t0, 1b\nsw t2, (t1) # here",
        "li t2, 1; la t1, full\n1: amoswap.w t0, t2, (t1); bnez t0, 1b",
        "A handler must never wait",
        "lw s9, full; bnez s9, 2f; li s9, 1; sw s9, full, s10\n2:",
        BOX,
    ),
}

CORRECT = {
    "a handler may publish first, as nothing stops it": (
        TAKE.format("lw s0, slot; sw zero, full, t0"),
        "lw s9, full; bnez s9, 2f; addi s7, s7, 1; sw s7, full, s10; sw s7, slot, s10\n2:",
        BOX,
    ),
    "a flag that is cleared before the latest value is read": (
        TAKE.format("sw zero, full, t0; lw s0, slot"),
        "addi s7, s7, 1; sw s7, slot, s10; li s9, 1; sw s9, full, s10",
        BOX,
    ),
    "a switch, and then a setting": (
        "li t2, 1; sw t2, full, t0; li t2, 5; sw t2, slot, t0\n1: wfi; j 1b",
        "lw s9, full; beqz s9, 2f; lw s9, slot; add s7, s7, s9\n2:",
        BOX,
    ),
    "the newest value is sent with no wait": (
        "li t2, 1\n1: addi s0, s0, 1; sw s0, slot, t0; sw t2, full, t0; j 1b",
        EMPTY,
        BOX,
    ),
    "a request, and a wait for its answer": (
        "li t2, 1\n1: sw zero, slot, t0; sw t2, full, t0\n2: lw t0, slot; beqz t0, 2b; j 1b",
        "lw s9, full; beqz s9, 2f; sw zero, full, s10; li s9, 1; sw s9, slot, s10\n2:",
        BOX,
    ),
    "both set a flag that is not set": (
        "li t2, 1\n1: lw t0, full; bnez t0, 2f; sw t2, full, t0\n2: sw t2, out, t0; j 1b",
        "lw s9, full; bnez s9, 2f; li s9, 1; sw s9, full, s10\n2:",
        BOX,
    ),
    "a lock that the handler gives back before it returns": (
        "li t2, 1\n1: lw t0, full; bnez t0, 1b; sw t2, full, t0\n"
        "lw t0, slot; addi t0, t0, 1; sw t0, slot, t1; sw zero, full, t0; j 1b",
        "lw s9, full; bnez s9, 2f; li s9, 1; sw s9, full, s10\n"
        + add("slot")
        + "sw zero, full, s10\n2:",
        BOX,
    ),
    "interrupts are turned off by way of a register": (
        "1: csrr t0, mstatus; andi t0, t0, -9; csrw mstatus, t0; csrsi mstatus, 8; j 1b",
        "csrr s9, mstatus; csrw mstatus, s9",
        {},
    ),
    "a bit of mie that is set whatever it was": (
        "csrr t0, mie; andi t0, t0, -9; csrw mie, t0",
        MASK,
        {},
    ),
    "a deadline that is read and set afresh": (
        "li t1, MTIMECMP; lw s0, (t1); li t0, 90000; sw t0, (t1)",
        "",
        {},
    ),
    "high, low, high, and then sleep": (
        "la t1, n\n1: lw s1, 4(t1); lw s0, (t1); lw t0, 4(t1); bne t0, s1, 1b\n"
        "sw s0, 8(t1); sw s1, 12(t1); wfi; j 1b",
        add("n") + "bnez s9, 2f\n" + add("n+4") + "2:",
        {"data": "n: .word -3, 0, 0, 0"},
    ),
    "a slot of the stack that a later routine saves into": (
        "1: addi sp, sp, -16; mv s0, sp; sw s0, n, t0; lw s1, 4(s0); addi t0, sp, 16; mv sp, t0\n"
        "call keep; j 1b\nkeep: addi sp, sp, -16; sw s1, 4(sp); addi sp, sp, 16; ret",
        "addi s7, s7, 1; mv s9, sp; sw s7, -12(s9)",
        {},
    ),
}
END = 50_000


@pytest.mark.parametrize("name", FAULTY)
def test_found_and_mended_by_its_advice(name):
    kind, main, mended, advice, handler, options = FAULTY[name]
    rom = build(main, handler, **options)
    bugs = races(rom, end=END)
    assert blamed(rom, bugs) == [(kind, "here")]
    assert advice in bugs[0].fix
    assert races(build(mended, handler, **options), end=END) == []


@pytest.mark.parametrize("name", CORRECT)
def test_silent(name):
    main, handler, options = CORRECT[name]
    assert [bug.message for bug in races(build(main, handler, **options), end=END)] == []


def test_the_witness_fills_a_ring_whose_slot_is_freed_too_soon():
    text, read = LAB.read_text("utf-8"), "    lbu     a0, 0(t2)\n"
    before, _, after = text.partition(read)
    rom = assemble(before + after.replace("    ret\n", f"{read}    ret\n", 1))
    script = KeyScript((Event(500, "press", ord("x")),), settings={"job_cycles": 10})
    (bug,) = find_races(Scenario(rom, script, END), lambda *_: None).bugs
    assert bug.kind == "hand-over"
    assert "take_count" in rom.locate(bug.pc).text
    assert replayed(rom, bug).console == "a" * 32 + "a"  # the x is gone
    assert replayed(assemble(text), bug).console.startswith("xa")


# Two tasks, with turns far longer than the run. The handler has t5 and t6 to itself.
TASKS = """
.include "machine.inc"
.data
lock:   .word 0
other:  .word 0
turn:   .word 0
slot:   .word 0
frame:  .word second, 0, 0, 0, 1
.text
_start:
    li t0, MTIMECMP; li t1, {turn}; sw t1, 0(t0)
    la t0, switch; csrw mtvec, t0
    la s2, lock; li s3, 1
    li t0, MIE_TIMER; csrw mie, t0; csrsi mstatus, 8
first:
    {first}
    li t0, 20; 9: addi t0, t0, -1; bnez t0, 9b
    j first
second:
    {second}
    li t0, 20; 9: addi t0, t0, -1; bnez t0, 9b
    j second
switch:
    la t6, frame; csrr t5, mepc; amoswap.w t5, t5, (t6); csrw mepc, t5
    .irp register, t0, t1, s0, s1
    addi t6, t6, 4; amoswap.w \\register, \\register, (t6)
    .endr
    csrr t5, time; li t6, {turn}; add t5, t5, t6; li t6, MTIMECMP; sw t5, 0(t6)
    mret
"""
PRINT = "li t1, UART; li t0, '('; sb t0, (t1); nop; nop; nop; li t0, ')'; sb t0, (t1)\n"
SWAP = f"1: amoswap.w t0, s3, (s2); bnez t0, 1b\n{PRINT} sw zero, (s2)"
PETERSON = (
    "sw s3, {}, t0; sw {}, turn, t0\n1: lw t0, {}; beqz t0, 2f; lw t0, turn; {} t0, 1b\n"
    f"2: {PRINT} sw zero, {{}}, t0"
)


def tasks(first, second, turn=3000):
    return assemble(TASKS.format(first=first, second=second, turn=turn))


@pytest.mark.parametrize(
    "take",
    [
        "1: lw t0, (s2); bnez t0, 1b\nsw s3, (s2) # here\n",
        "1: lw t0, (s2); beqz t0, 2f; nop; j 1b\n2: sw s3, (s2) # here\n",
    ],
)
@pytest.mark.parametrize("turn", [3000, 10_000_000])
def test_a_lock_that_two_tasks_take_in_different_code(take, turn):
    rom = tasks(f"{take}{PRINT} sw zero, (s2)", SWAP, turn)
    (bug,) = races(rom, end=20_000)
    assert blamed(rom, [bug]) == [("lost-update", "here")]
    assert "both now hold the lock" in bug.message
    machine = Machine(rom, keys=replace(bug.witness, end=None))
    machine.run(until=bug.cycle + 100)
    assert "((" in machine.console


@pytest.mark.parametrize(("is_guarded", "findings"), [(True, 1), (False, 2)])
def test_what_a_broken_lock_guards_gets_no_finding_of_its_own(is_guarded, findings):
    take = "2: 1: lw t0, (s2); bnez t0, 1b\nsw s3, (s2) # here\n"
    count, free = "lw t0, slot; addi t0, t0, 1; sw t0, slot, t1\n", "sw zero, (s2)\n"
    rest = "li t0, 30; 9: addi t0, t0, -1; bnez t0, 9b; j 2b"
    body = count + free if is_guarded else f"{PRINT} {free} {count}"
    rom = tasks("j second", take + body + rest)
    bugs = races(rom, end=60_000)
    assert len(bugs) == findings
    assert ("lost-update", "here") in blamed(rom, bugs)


def test_a_hand_over_between_tasks():
    give = "1: lw t0, lock; bnez t0, 1b; addi s0, s0, 1\n{}"
    take = "1: lw t0, lock; beqz t0, 1b; lw s0, slot; sw zero, lock, t0"
    rom = tasks(give.format("sw s3, (s2) # here\nsw s0, slot, t0"), take)
    bugs = races(rom, end=20_000)
    assert blamed(rom, bugs) == [("hand-over", "here")]
    assert "another task" in bugs[0].message
    assert races(tasks(give.format("sw s0, slot, t0; sw s3, (s2)"), take), end=20_000) == []


def test_sound_locks_between_tasks():
    assert races(tasks(SWAP, SWAP), end=20_000) == []
    first = PETERSON.format("lock", "s3", "other", "bnez", "lock")
    second = PETERSON.format("other", "zero", "lock", "beqz", "other")
    assert races(tasks(first, second), end=20_000) == []


def test_a_register_that_a_task_switch_does_not_keep():
    text = TASKS.format(first="li s4, 7; mv s0, s4 # here", second="li s4, 9", turn=10_000_000)
    rom = assemble(text)
    (bug,) = races(rom, end=20_000)
    assert bug.kind == "clobbered-register"
    assert bug.message.startswith("s4 was 7 when the timer handler stopped the code, but is 9")
    assert rom.locate(bug.others[0][0]).text.endswith("# here")
    saved = text.replace("t0, t1, s0, s1", "t0, t1, s0, s4")
    assert races(assemble(saved), end=20_000) == []


def test_the_work_is_limited_and_the_report_says_so(monkeypatch, tmp_path, capsys):
    path = tmp_path / "tasks.s"
    path.write_text(TASKS.format(first=SWAP, second=SWAP, turn=3000), "utf-8")

    def report(*options):
        assert vmcheck.main([str(path), "--for", "1ms", *options]) == 0
        return capsys.readouterr().out

    assert json.loads(report("--json")) == {"findings": [], "not_covered": []}
    monkeypatch.setattr(work, "_LEAST", 20_000)
    gap = json.loads(report("--json"))["not_covered"][0]
    assert "moments chosen for an interrupt, as the limit on work was reached" in gap
    assert f"not covered: {gap}" in " ".join(report().split())


@pytest.mark.parametrize("has_handler", [False, True])
def test_races_are_said_to_be_left_out_only_if_there_is_a_handler(has_handler, tmp_path, capsys):
    path, vector = tmp_path / "p.s", "csrw mtvec, t0" if has_handler else "nop"
    leaks = "call leak; li a7, 10; ecall\nleak: addi sp, sp, -4; ret"
    path.write_text(f"main: la t0, back; {vector}; {leaks}\nback: mret\n", "utf-8")
    assert vmcheck.main([str(path), "--json", "--witness-dir", str(tmp_path)]) == 1
    gaps = json.loads(capsys.readouterr().out)["not_covered"]
    assert len(gaps) == has_handler
    assert all(re.match(r"races after \d+ cycles, as another bug", gap) for gap in gaps)


def test_a_handler_that_never_ran_is_said_not_to_be_covered(tmp_path, capsys):
    path = tmp_path / "p.s"
    path.write_text("main: la t0, back; csrw mtvec, t0; li a0, 0; ret\nback: mret\n", "utf-8")
    assert vmcheck.main([str(path)]) == 0
    assert "not covered: the handler, which the run never entered" in capsys.readouterr().out
