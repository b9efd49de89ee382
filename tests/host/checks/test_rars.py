"""vmcheck on `rars` and `venus`: handlers by `utvec`, and the habits of their programs."""

import re

import pytest

import tick32
from host.scripts.reading import parse_keys
from tick32 import Machine, assemble, load_keys
from vm.base.errors import OptionError

MACHINE_MODE = re.compile(r"\b(m(ret|epc|status|ie|ip|tvec|cause)|MTIME\w*|KEY_DATA|MSIP|UART)\b")

# A timer handler counts each millisecond in `ticks`, and carries into `upper` at 2. It swaps
# through uscratch. The main code waits for two ticks, and runs off its end.
PROGRAM = {
    "data": ".data; saved: .space 8; ticks: .word 0; low: .word 0; upper: .word 0; .text; j main",
    "enter": "handler: csrrw a0, uscratch, a0; sw t0, (a0); sw t1, 4(a0)",
    "count": "lw t0, ticks; addi t0, t0, 1; sw t0, ticks, t1",
    "again": "lw t0, 0xffff0018; addi t0, t0, 1; sw t0, 0xffff0020, t1",
    "restore": "lw t0, (a0); lw t1, 4(a0); csrrw a0, uscratch, a0",
    "leave": "uret",
    "routine": "idle: addi sp, sp, -4; sw s0, (sp); li s0, 9; lw s0, (sp); addi sp, sp, 4; ret",
    "main": "main: la t0, saved; csrw t0, uscratch; la t0, handler; csrw t0, utvec",
    "device": "li t0, 1; sw t0, 0xffff0020, t1",
    "enable": "csrsi uie, 0x10",
    "switch": "csrsi ustatus, 1",
    "work": "li s1, 2; wait: call idle; lw t0, ticks; blt t0, s1, wait",
}
CARRY = (
    f"{PROGRAM['count']}; lw t0, low; addi t0, t0, 1; andi t0, t0, 1; sw t0, low, t1; "
    "bnez t0, same; lw t0, upper; addi t0, t0, 1; sw t0, upper, t1; same:"
)
READ_BOTH = "li s1, 2; wait: {} la t1, low; lw t2, (t1); lw t3, 4(t1); {} slli t3, t3, 1; \
add t3, t3, t2; blt t3, s1, wait"
TAKE = "li s1, 2; wait: {} la t1, ticks; lw t0, (t1); sw zero, (t1); {} sub s1, s1, t0; \
bgtz s1, wait"
OFF, ON = "csrci ustatus, 1;", "csrsi ustatus, 1;"
SKIP = "csrr t0, uepc; addi t0, t0, 4; csrw t0, uepc"
EXCEPTION = {"again": "", "device": "", "enable": "", "work": "lw t0, 1(sp)"}
KEYS = {"again": "", "enable": "li t0, 0x100; csrs t0, uie"}
KEYBOARD = KEYS | {"device": "li t0, 2; sw t0, 0xffff0000, t1"}
KEYPAD = KEYS | {"device": "li t0, 0x80; sb t0, 0xffff0012, t1"}
COUNTER = {"again": "", "device": "li t0, 1; sb t0, 0xffff0013, t1"}
CLOBBER = {"restore": "lw t1, 4(a0); csrrw a0, uscratch, a0"}

CORRECT = {
    "timer": {},
    "keyboard": KEYBOARD,
    "keypad": KEYPAD,
    "counter": COUNTER,
    "a guarded update": {"work": TAKE.format(OFF, ON)},
    "a guarded pair": {"count": CARRY, "work": READ_BOTH.format(OFF, ON)},
    "an exception that is skipped": EXCEPTION | {"count": SKIP},
    "a handler that ends the program": EXCEPTION | {"leave": "j end", "work": "lw t0, 1(sp); end:"},
    "one tick and then a halt": {"again": "", "work": "halt: wfi; j halt"},
    "a menu before the timer is set": {
        "device": "menu: lw t0, 0xffff0000; li t1, 2; bne t0, t1, menu"
    },
    "a keyboard that is turned on by another bit, and a timer for later": {
        "again": "",
        "enable": "li t0, 0x110; csrs t0, uie",
        "device": "li t0, 16; sw t0, 0xffff0000, t1",
        "work": "wait: lw t0, upper; beqz t0, wait",
    },
    "the heap and gp without sbrk": {"work": "li t0, 0x10040000; sw t0, (t0); sw t0, -4(gp)"},
    "both halves of the time and the deadline": {
        "work": "li t0, 0xffff0000; lw t1, 0x18(t0); lw t2, 0x1c(t0); addi t1, t1, 5; "
        "sw t1, 0x20(t0); sw t2, 0x24(t0); wfi"
    },
}
FAULTY = {
    "a register": (CLOBBER, "clobbered-register", "load it from the same place before `uret`"),
    "a register, by key": (KEYPAD | CLOBBER, "clobbered-register", "external interrupt handler"),
    "a register, by counter": (
        COUNTER | CLOBBER | {"work": PROGRAM["work"].replace("s1, 2", "s1, 9")},
        "clobbered-register",
        "the timer handler",
    ),
    "a register that holds a device's address": (
        CLOBBER | {"work": "li t0, 0xffff0000; wait: lw t1, (t0); j wait"},
        "clobbered-register",
        "0xffff0000",
    ),
    "an address of another simulator's device": (
        EXCEPTION | {"switch": "", "work": "li t0, 0xff200000; lw t0, 4(t0)"},
        "fault",
        "t0 holds 0xff200000",
    ),
    "a register that is set on purpose": (
        {"count": "li s1, 1", "work": "li s1, 0; wait: beqz s1, wait"},
        "clobbered-register",
        "saving it would undo that: pass the value in a variable",
    ),
    "ret": ({"leave": "ret"}, "wrong-return", "it goes to uepc, and restores ustatus.UIE"),
    "no return": (
        {"enter": "", "count": "", "again": "", "restore": "", "leave": ""}
        | {"work": "halt: j halt; handler: addi t0, t0, 1"},
        "wrong-return",
        "end it with `uret`",
    ),
    "moved on": ({"count": SKIP}, "wrong-return", "uepc is moved on by 4 after a timer interrupt"),
    "not moved on": (EXCEPTION, "wrong-return", "`addi t0, t0, 4`, `csrw t0, uepc`"),
    "nested": ({"leave": f"{ON} uret"}, "nested-trap", "before uepc is saved"),
    "lost update": ({"work": TAKE.format("", "")}, "lost-update", "`csrci ustatus, 1`"),
    "lost update, by key": (KEYPAD | {"work": TAKE.format("", "")}, "lost-update", "`ticks`"),
    "torn": ({"count": CARRY, "work": READ_BOTH.format("", "")}, "torn-access", "`upper`"),
    "lost wake-up": (
        {"work": "wait: lw t0, ticks; bnez t0, end; wfi; j wait; end:", "again": ""},
        "lost-wakeup",
        "make the loop: `csrci ustatus, 1`",
    ),
    "fires once": ({"again": ""}, "never-enabled", "fires once for each deadline"),
    "uie": ({"enable": "csrsi uie, 8"}, "never-enabled", "not enabled in uie (uie is 0x8)"),
    "ustatus": ({"switch": ""}, "never-enabled", "`csrsi ustatus, 1`"),
    "no tool": (KEYS | {"device": ""}, "never-enabled", "store 2 at 0xffff0000"),
}


def build(changes):
    source = "; ".join((PROGRAM | changes).values())
    return assemble(re.sub(r"; *", "\n", source) + "\n", machine="rars")


def check(rom, tmp_path):
    return tick32.check(rom, seconds=0.003, witness_dir=tmp_path)


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_program_has_no_finding(name, tmp_path):
    assert [str(finding) for finding in check(build(CORRECT[name]), tmp_path)] == []


@pytest.mark.parametrize("name", FAULTY)
def test_a_bug_is_told_in_the_programs_own_words(name, tmp_path):
    changes, kind, words = FAULTY[name]
    (finding,) = check(build(changes), tmp_path)
    assert finding.kind == kind
    assert words in " ".join(str(finding).split())
    assert not MACHINE_MODE.search(str(finding.diagnostic))


@pytest.mark.parametrize("name", ["lost update", "lost update, by key"])
def test_a_witness_loses_the_update(name, tmp_path):
    rom = build(FAULTY[name][0])
    (finding,) = check(rom, tmp_path)
    machine = Machine(rom, keys=load_keys(finding.witness))
    machine.run(until=finding.cycle)
    assert rom.locate(machine.pc).line == finding.line
    assert machine.read_word("ticks") == machine.regs["t0"] + 1


def test_a_sweep_brings_the_timer_to_each_boundary():
    rom = build({"work": "first: nop; nop; last: nop"})
    assert tick32.sweep(rom, "first", "last", lambda m: m.read_word("ticks") == 1) == 3


def test_keys_of_a_script_reach_the_handler(tmp_path):
    keys = parse_keys("machine rars\n1ms press 7\n2ms press z")
    (finding,) = tick32.check(
        build(KEYPAD | CLOBBER), keys=keys, seconds=0.003, witness_dir=tmp_path
    )
    assert finding.kind == "clobbered-register"


VENUS = """\
.globl main
twice: addi sp sp -4
    {save}
    add s0 a0 a0
    mv a0 s0
    {restore}
    addi sp sp 4
    ret
main: li s0 5
    lw a0 4(a1)
    jal twice
    mv a1 s0
    li a0 17
    ecall
"""


def test_venus_has_the_checks_of_routines_and_takes_arguments(tmp_path):
    right = assemble(VENUS.format(save="sw s0 0(sp)", restore="lw s0 0(sp)"), machine="venus")
    wrong = assemble(VENUS.format(save="", restore=""), machine="venus")
    assert tick32.check(right, args=["x"]) == []
    (finding,) = tick32.check(wrong, args=["x"], witness_dir=tmp_path)
    assert (finding.kind, finding.line) == ("calling-convention", 8)
    assert load_keys(finding.witness).args == ("x",)
    with pytest.raises(OptionError, match="venus has no interrupts"):
        tick32.sweep(right, "main", "twice", bool)
