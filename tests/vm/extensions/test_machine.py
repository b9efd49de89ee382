"""What the extensions cost, who gets them, and how Python sees them."""

import math

import pytest

from tests.vm.programs import finish, first_trap, start
from tick32 import Machine, assemble
from vm import causes

# As docs/reference/extensions.md gives them.
CYCLES = {
    1: "c.addi a0, 1 | fneg.d fa0, fa1 | fmv.x.w a0, fa0 | flt.s a0, fa0, fa1 | "
    "fmin.d fa0, fa0, fa1 | fclass.s a0, fa0",
    2: "c.lwsp a0, 0(sp) | lr.w a0, (sp) | sc.w a0, a0, (sp) | flw fa0, (sp) | fsw fa0, (sp)",
    3: "fld fa0, (sp) | c.fsdsp fa0, 0(sp) | fadd.s fa0, fa0, fa1 | fmul.d fa0, fa0, fa1 | "
    "fcvt.w.d a0, fa0 | fcvt.s.d fa0, fa0",
    4: "amoswap.w a0, a0, (sp) | amomaxu.w a0, a0, (sp) | fnmadd.d fa0, fa0, fa0, fa0",
    15: "fdiv.s fa0, fa0, fa1 | fsqrt.s fa0, fa0",
    30: "fdiv.d fa0, fa0, fa1 | fsqrt.d fa0, fa0",
}


@pytest.mark.parametrize("cycles", CYCLES)
def test_cycles(either_core, cycles):
    lines = CYCLES[cycles].split(" | ")
    timed = (
        f"rdcycle t0; {line}; rdcycle s{n}; sub s{n}, s{n}, t0" for n, line in enumerate(lines)
    )
    machine = finish(f"addi sp, sp, -16; {'; '.join(timed)}", machine="tick32")
    assert [machine.regs[f"s{n}"] - 1 for n in range(len(lines))] == [cycles] * len(lines)


@pytest.mark.parametrize(
    ("line", "machine", "letters"),
    [
        ("nop", "tick32", "IM"),
        ("c.nop", "tick32", "CIM"),
        ("lr.w a0, (sp)", "tick32", "AIM"),
        ("flw fa0, (sp)", "tick32", "FIM"),
        ("fld fa0, (sp)", "tick32", "DFIM"),
        ("nop", "virt", "ACDFIMU"),
    ],
)
def test_misa_names_what_a_source_uses(line, machine, letters):
    misa = start(line, machine=machine).csrs["misa"]
    assert "".join(chr(ord("A") + bit) for bit in range(26) if misa >> bit & 1) == letters


@pytest.mark.parametrize("word", [0x00000053, 0x1001202F, 0x00010001, 0x00302573])
def test_an_extension_that_the_source_does_not_name_stays_illegal(word):
    machine = first_trap(f".word {word}")
    assert (machine.csrs["mcause"], machine.csrs["mtval"]) == (causes.ILLEGAL_INSTRUCTION, word)


def test_a_trap_makes_a_conditional_store_fail(either_core):
    machine = finish("""
        la t0, handler; csrw mtvec, t0; addi sp, sp, -16
        lr.w a0, (sp); ebreak; sc.w s0, a0, (sp); j 1f
        handler: csrr t0, mepc; addi t0, t0, 4; csrw mepc, t0; mret
        1:""")
    assert machine.regs["s0"] == 1


def test_float_registers_from_python():
    machine = start("fadd.s fa0, fa0, fa1; fcvt.d.s fa2, fa0")
    assert math.isnan(machine.singles["fa0"]) and machine.doubles["fa0"] == 0
    machine.singles["fa0"], machine.singles["f11"] = 0.1, 1
    machine.run(cycles=6)
    assert machine.regs["fa0"] == 0xFFFFFFFF_3F8CCCCD
    assert machine.doubles["fa2"] == machine.singles["fa0"] == 1.100000023841858
    machine.singles["fa0"] = -1e60
    assert machine.singles["fa0"] == -math.inf
    with pytest.raises(ValueError, match="takes a number"):
        machine.doubles["fa0"] = "1.5"
    with pytest.raises(KeyError, match="uses no floats"):
        start("nop").singles["fa0"]


@pytest.mark.parametrize(("word", "code"), [(1, 0), (7, 3), (2, None)])
def test_an_odd_word_in_tohost_exits(either_core, word, code):
    source = f"li t0, {word}; 1: sw t0, tohost, t1; j 1b; .data; tohost: .word 0"
    assert start(source, machine="virt").run(cycles=100).exit_code == code
    assert start(source).run(cycles=100).exit_code is None


def test_the_machine_is_chosen_by_name():
    rom = assemble("nop", machine="virt")
    assert "external" in Machine(rom).interrupts
    assert "keyboard" in Machine(rom, machine="tick32").interrupts
    with pytest.raises(ValueError, match="the machines are tick32, virt"):
        Machine(rom, machine="vrit")
    with pytest.raises(ValueError, match="another kind of machine"):
        Machine(rom).restore(Machine(rom, machine="tick32").snapshot())
