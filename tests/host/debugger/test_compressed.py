"""Code in which an instruction has two bytes or four, against GNU objdump."""

import re
import subprocess

import pytest

from host.debugger.engine.locations import instruction_start
from tests.host.debugger.driving import Driven
from tests.host.debugger.programs import SCALES, compiled
from tests.tools import require
from tick32 import Machine, load_rom

# The upper half of the `lui` would be an instruction of four bytes itself.
MIXED = """\
_start: c.li    a0, 1
odd:    lui     a1, 0x12370
        c.jal   twice
        jal     twice
        li      a7, 10
        ecall
twice:  c.add   a0, a0
        c.jr    ra
"""


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("c"), SCALES, "rv32imac")


def test_every_address_is_traced_to_the_start_that_objdump_gives(elf):
    command = [require("riscv64-unknown-elf-objdump"), "-d", elf]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = re.findall(r"(?m)^([0-9a-f]{8}):\t([0-9a-f]{4}|[0-9a-f]{8}) ", listing)
    assert {len(bits) for _, bits in rows} == {4, 8} and len(rows) > 500
    machine = Machine(load_rom(elf))
    for start, bits in rows[:700]:
        start = int(start, 16)
        assert instruction_start(machine, start + len(bits) // 2 - 1) == start


def test_the_calls_of_gccs_code_are_followed_both_ways(elf, vmdbg):
    out = vmdbg(elf, "tb __muldf3", "c", "bt", "fin", "fin", "p/f total", "rn", "rs", "bt").out
    assert re.findall(r"(?m)^#\d +(\w+)", out) == [
        *("__muldf3", "scale", "main", "_start"),
        *("main", "_start"),
    ]
    assert "total = 0.25\n" in out


def test_steps_back_retrace_the_steps_forwards(elf):
    session, path = Driven(machine := Machine(load_rom(elf))), []
    for _ in range(60):
        path.append((machine.pc, machine.cycles, session.calls.depth))
        session.stepi()
    assert {pc % 4 for pc, _, _ in path} == {0, 2}
    while path:
        session.stepi(backwards=True)
        assert (machine.pc, machine.cycles, session.calls.depth) == path.pop()


@pytest.mark.parametrize(
    ("commands", "lines"),
    [
        ("b odd; c; n; n; n; rn; rn", [2, 3, 4, 5, 4, 3]),
        ("b 8; c; fin; c; rf; rc", [8, 4, 8, 4, 8]),
        ("b odd; b 1; c; rc", [2, 1]),
        ("set $pc = odd; si", [3]),
    ],
)
def test_where_the_moves_stop(vmdbg, commands, lines):
    out = vmdbg(MIXED, *commands.split("; ")).out
    assert [int(number) for number in re.findall(r":(\d+), cycle", out)] == lines


@pytest.mark.parametrize("command", ["x/2i odd+2", "disas odd+2, +4", "disas/r *odd+3, odd+6"])
def test_disassembly_never_starts_inside_an_instruction(vmdbg, command):
    first, second = vmdbg(MIXED, command).out.splitlines()
    assert "<odd>:" in first and first.endswith("lui a1, 0x12370")
    assert "<odd+4>:" in second and second.endswith("c.jal twice")


def test_the_last_two_bytes_of_ram_can_be_shown(vmdbg):
    out = vmdbg(MIXED, "set {short}($sp - 2) = 0x8082", "set $pc = $sp - 2", "frame").out
    assert out.endswith("c.jr ra\n")


def test_a_breakpoint_inside_an_instruction_is_questioned(vmdbg):
    assert "in the middle of the instruction at 0x80000002" in vmdbg(MIXED, "b *odd+2").out
    assert "no instruction can be at" in vmdbg(MIXED, "b *odd+1").err
    assert "no instruction can be at" in vmdbg("nop\nnop\n", "b *0x80000002").err


def test_a_shared_prologue_returns_with_a_lower_stack(vmdbg):
    source = "f: jal t0, save\nli a7, 10\necall\nsave: addi sp, sp, -16\njr t0\n"
    out = vmdbg(source, "next", "backtrace").out
    assert re.findall(r":(\d+), cycle", out) == ["2"] and "#1" not in out
