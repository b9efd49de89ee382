"""Each report names the cause, the line and the likely mistake."""

import pytest

from tests.vm.programs import start
from tick32 import Machine, MachineFault, assemble
from vm.explain.faults import describe_place

pytestmark = pytest.mark.usefixtures("either_core")

TABLE = "\n.data\ntable: .word 1, 2\n.byte 3\nodd: .4byte 4"
TIMER_ON = "li t0, 0x80; csrw mie, t0"

# The line that the report must show is the second.
CASES = [
    ("la t0, table\n lw a0, 1(t0)" + TABLE, "<table+1>", "not a multiple of 4", "count bytes"),
    ("la t0, odd\n lw a0, 0(t0)" + TABLE, "`.align 2` on the line before `odd:`", "allow`"),
    ("addi sp, sp, -6\n sw ra, 0(sp)", "sp itself is misaligned"),
    ("nop\n lw a0, 8(a1)", "null pointer: a1 is 0", "0x00000008"),
    ("nop\n sh a0, 1(a1)", "null pointer: a1 is 0"),
    ("li t0, 5\n lw a0, 0(t0)", "no memory", "t0 holds 5", "`la t0, label`"),
    ("nop\n sw ra, 0(sp)", "past the end of RAM", "the stack is empty"),
    ("li sp, RAM\n sw ra, -4(sp)", "the stack has overflowed"),
    ("li t0, RAM + 2 * MIB\n sw ra, 0(t0)", "`--ram SIZE`"),
    ("li t0, SCREEN\n sh a0, -2(t0)", "before the start of the screen"),
    ("li t0, SCREEN + SCREEN_SIZE\n sh a0, 0(t0)", "past the end of the screen"),
    ("li t0, SCREEN_ROWS; li t1, 60\n sw t1, 0(t0)", "SCREEN_ROWS takes 1 to 50, not 60"),
    ("li t0, SCREEN_ROWS; li t1, 256\n sb t1, 0(t0)", "1 to 50, not 0"),
    ("li t0, MTIME\n lb t1, 0(t0)", "use `lw` or `sw`"),
    ("li t0, 0x10010000\n lw t1, 0(t0)", "where RARS has its data"),
    ("nop\n li a0, 1" + TABLE, "ran past the end of its code", "li a7, 10"),
    ("j 1f; f: ret\n 1: jal f", "ran past the end of its code"),
    ("nop\n main: nop", "ran past the end of its code"),
    ("nop\n ret", "nowhere to return to: ra is 0"),
    ("li ra, 40\n ret", "`ret` goes to 0x00000028", "lost the return address"),
    ("nop\n jalr t1", "null pointer"),
    ("la t1, table\n jr t1" + TABLE, "<table>", "is data (`.data`)"),
    ("la t1, 1f + 2\n jr t1\n 1: nop", "not a multiple of 4"),
    ("nop\n mret", "`mret` goes to 0x00000000", "A routine ends with `ret`"),
    ("nop\n .word 7, 8", "illegal instruction 0x00000007", "ran into data"),
    ("la t0, 1f; sw zero, 0(t0)\n 1: nop", "overwritten", "a store went astray"),
    ("nop\n csrw cycle, a0", "`cycle` is read-only"),
    ("nop\n csrr a0, 0x105", "there is no CSR `stvec`"),
    ("nop\n csrr a0, 0x7c0", "there is no CSR 0x7c0"),
    ("nop\n ebreak", "`ebreak`"),
    ("li a7, 77\n ecall", "77 in a7", "4 print string", "93 exit"),
    ("li a0, 10\n ecall", "goes in a7 (Venus"),
    ("li a0, 17; li a7, 200\n ecall", "goes in a7 (Venus"),
    ("li a0, 72; li a7, 4\n ecall", "service 4 (print string)", "`la a0, label`"),
    ("li a7, 42\n ecall", "the bound goes in a1"),
    (f"{TIMER_ON}; csrsi mstatus, 8\n nop", "timer interrupt", "mtvec", "MTIMECMP is still 0"),
    ("li t0, 64; csrw mtvec, t0\n ebreak", "the address in mtvec, but there is no code"),
    ("la t0, 1f; csrw mtvec, t0; ebreak\n 1: sw a0, 0(sp)", "would repeat for ever"),
    ("nop\n wfi", "nothing can end this `wfi`", "mie enables neither"),
    ("li t0, 0x800; csrw mie, t0\n wfi", "write 2 to KEY_STATUS"),
    ("li t0, KEY_STATUS; li t1, 2; sw t1, (t0)\n wfi", "keyboard is not enabled in mie"),
    ("li t0, KEY_STATUS; li t1, -1; sw t1, (t0); slli t1, t1, 11; csrw mie, t1\n wfi", "--keys"),
    ("li t0, MTIMECMP; sw t0, (t0)\n wfi", "timer is not enabled in mie"),
    (f"li t0, MTIMECMP; li t1, -1; sw t1, 4(t0); {TIMER_ON}\n wfi", "never comes"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[1])
def test_report(case):
    source, *expected = case
    stop = start(source).run(check=False)
    assert stop.reason == ("asleep" if "wfi" in source else "fault")
    first, shown = stop.message.splitlines()[:2]
    assert f":2: {stop.reason}: " in first
    assert shown == "    2 | " + source.splitlines()[1]
    for words in expected:
        assert words in " ".join(stop.message.split())


def test_endless_recursion_is_named():
    machine = start("f: addi sp, sp, -4; sw ra, 0(sp); jal f", ram=8192)
    with pytest.raises(MachineFault, match="recursion"):
        machine.run()


def test_a_whole_report():
    m = Machine(assemble("start:\n    li a1, 0\n    lw a0, 4(a1)\n"))
    with pytest.raises(MachineFault) as fault:
        m.run()
    assert str(fault.value) == (
        f"{m.rom.lines[0].file}:3: fault: `lw` loads a word from 0x00000004, through a null "
        "pointer: a1 is 0\n"
        "    3 |     lw a0, 4(a1)\n"
        "      = pc 0x80000004 <start+4>, cycle 1\n"
        "help: was a1 set? `la a1, label` gives an address; `lw` and `li` give values"
    )
    assert (m.csrs["mcause"], m.csrs["mtval"], m.csrs["mepc"]) == (5, 4, m.pc)
    assert m.run(check=False).message == str(fault.value)


HANDLER = f"la t0, h; csrw mtvec, t0; {TIMER_ON}; csrsi mstatus, 8; 1: j 1b; h: "


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("jal f; f: jal g; addi a0, a0, 1; ret; g: ret", "save ra on the stack"),
        (HANDLER + "ret", "end with `mret`"),
        (HANDLER + "nop", "end with `mret`"),
        ("wfi", "mie enables neither"),
        (HANDLER + "mret", None),
        ("1: jal f; j 1b; f: ret", None),
    ],
)
def test_a_program_that_does_not_finish_is_told_the_likely_mistake(source, advice):
    m = start(source)
    m.run(cycles=100)
    for _ in range(6):
        m.run(cycles=1)
        note = " ".join(describe_place(m.board).split())
        assert advice in note if advice else "help:" not in note


def test_a_fault_in_the_library_names_the_call():
    m = Machine(assemble('.include "console.inc"\n_start: li a0, 5\ncall console_text\nnop'))
    assert "the last call was at program.s:3" in m.run(check=False).message


def test_a_lost_ret_is_not_blamed_on_the_library_handler():
    m = Machine(assemble('.include "keys.inc"\n_start: call keys_start; li ra, 0; ret'))
    message = m.run(check=False).message
    assert message.startswith("program.s:2: fault: `ret` has nowhere to return to")
