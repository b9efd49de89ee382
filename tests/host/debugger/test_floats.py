"""Floating point in vmdbg: its text, expressions, registers and stops."""

import math
import random
import re
import struct
import subprocess

import pytest

from host.debugger.engine.expressions import float_register_bits, parse
from tests.host.debugger.driving import Driven
from tests.host.debugger.programs import CALLS, FLOATS, SCALES, compiled
from tests.tools import require
from tick32 import Machine, assemble
from vm.base.floats import BOX, float_text

SINGLES = "fmv.w.x fa0, zero\nnop\n"


@pytest.mark.parametrize("size", [4, 8])
def test_the_text_of_any_bits_reads_back(size):
    machine, chance = Machine(assemble(FLOATS)), random.Random(size)
    box = BOX * (size == 4)
    top = 1 << 8 * size - 1
    infinity = int.from_bytes(struct.pack("<f" if size == 4 else "<d", math.inf), "little")
    edges = [0, top, 1, infinity, infinity - 1, top | infinity]
    machine.regs["fa0"] = box | 1
    for bits in (*edges, *(chance.randrange(infinity) for _ in range(300))):
        assert float_register_bits(float_text(bits, size), "fa0", machine) == box | bits


def test_gcc_agrees_on_the_arithmetic():
    machine, chance = Machine(assemble(FLOATS)), random.Random(3)
    machine.singles["fa0"], machine.doubles["fa1"], machine.regs["a0"] = 0.1, -1 / 3, -7
    operands = ["fa0", "fa1", "a0", "2.7f", "(float)fa1", "(double)fa0", "(int)(fa1 * 100)", "3"]

    def term(depth):
        if not depth:
            return chance.choice(["", "-"]) + chance.choice(operands)
        return f"({term(depth - 1)} {chance.choice('+-*/+*<')} {term(chance.randrange(depth))})"

    lines = ["#define fa0 0.1f", "#define fa1 (-1.0 / 3)", "#define a0 (-7)"]
    for text in (f"(double){term(3)}" for _ in range(300)):
        try:
            value = parse(text, machine.rom).real(machine).value
        except Exception as error:
            assert "division by zero" in str(error)
            continue
        if math.isfinite(value):
            lines.append(f'_Static_assert({text} == {value.hex()}, "");')
    assert len(lines) > 250
    flags = ["-w", "-fno-trapping-math", "-fsyntax-only", "-xc", "-"]
    gcc = [require("riscv64-unknown-elf-gcc"), *flags]
    result = subprocess.run(gcc, input="\n".join(lines), text=True, capture_output=True)
    assert result.returncode == 0, result.stderr[:2000]


@pytest.mark.parametrize(
    ("commands", "shown"),
    [
        ("n 2; p $fa0; p f11", "$fa0 = 0.1 (single)\nf11 = 0.5 (double)\n"),
        ("n; p/x $fa0", "$fa0 = 0xffffffff3dcccccd\n"),
        ("n; p $fa0 == 0.1; p (double)$fa0 == 0.1", "= 1\n(double)$fa0 == 0.1 = 0\n"),
        (
            "p 1e-3 * 2; p 0x1e+2; p -1 / 0.0; p .5f",
            "0.002\n0x1e+2 = 32\n-1 / 0.0 = -inf\n.5f = 0.5",
        ),
        ("n", "fa0 0.0 -> 0.1"),
        ("n 2; n", "fa0 0.1 -> 0.010000001, fflags none -> NX"),
        ("n 4; n", "fa3 0.0 -> inf, fflags NX -> DZ+NX"),
        ("set $fa0 = 1.5f; n 6; set $fa0 = 1.5; n", "fa0 1.5 (single) -> 1.5 (double)"),
        ("n 2; set $fa0 = 3; set $fa1 += 1", "$fa0 = 3.0 (single)\n$fa1 = 1.5 (double)\n"),
        ("n 2; set $fa0 = 3; n; p $fa0", "$fa0 = 9.0 (single)\n"),
        ("set {float}&tenth = 1; x/xw tenth", "0x3f800000\n"),
        ("set $a0 = (int)-2.9; p/f tenth", "$a0 = -2\ntenth = 0.1\n"),
        ("x/2f tenth; x/2fg half", r"0.1 -2.5 0x80000048 <half>: 0.5 1e+100"),
        ("p tenth; p half[1]; p/x half", "= 0.1 half[1] = 1e+100 half = 0x3fe0000000000000"),
        (
            "set half = 3; set tenth *= 2; x/f &tenth",
            "half = 3.0 tenth = 0.2 0x80000040 <tenth>: 0.2",
        ),
        ("watch result; c", "result went from 0.0 to 0.010000000707805157, in _start"),
        ("p ((double *)&half)[1]", "= 1e+100\n"),
        ("b square; c; fin", "with a0 = 0 and fa0 = 0.010000001 (single)."),
        ("b square if $fa1; c", "Breakpoint 1: $fa1\n"),
        (
            "watch $f12; c",
            "$f12 went from 0.0 (double) to 0.010000000707805157 (double), in _start",
        ),
        ("c; watch $fa3; rc", "is about to go from 0.0 (double) to inf (double)\n_start at p.s:10"),
        ("rwatch $fa1; c", "was read (it holds 0.5 (double)), in _start at p.s:10"),
        ("watch $fflags if $fflags & 8; c", "went from NX to DZ+NX, in _start at p.s:10"),
        ("watch {double}&result; c", "from 0.0 to 0.010000000707805157, in _start at p.s:11"),
        ("set $frm = 1; n 3; i r fcsr fa1", "NX frm=rtz fa1 0x3fe0000000000000 0.5 (double)"),
        ("set $mstatus = 0; i float", "Unit: off, until"),
    ],
)
def test_what_is_shown(vmdbg, commands, shown):
    status, out, err = vmdbg(FLOATS, *commands.split("; "))
    assert (status, err) == (0, "")
    assert " ".join(shown.split()) in " ".join(out.split())


@pytest.mark.parametrize(
    ("program", "command", "message"),
    [
        (CALLS, "p $fa0", "no floating-point instructions"),
        (CALLS, "i r fcsr", "no floating-point instructions"),
        (CALLS, "info float", "no floating-point instructions"),
        (FLOATS, "set $a0 = 1.5", "`(int)`"),
        (CALLS, "set total = 1.5", "{float}&"),
        (FLOATS, "p $fa0 & 1", "takes whole numbers"),
        (FLOATS, "p ~$fa0", "takes whole numbers"),
        (FLOATS, "p (int)1e10", "does not fit"),
        (FLOATS, "p (int)nan", "does not fit"),
        (FLOATS, "x $fa0", "not a whole number"),
        (FLOATS, "x/fb half", "4 bytes"),
        (FLOATS, "p 1.2.3", "is not a number"),
    ],
    ids=lambda text: text[:16],
)
def test_mistakes_are_explained(vmdbg, program, command, message):
    status, _, err = vmdbg(program, command)
    assert status == 1 and message in err


def test_a_programs_own_symbol_wins_over_a_bare_name(vmdbg):
    source = f"{SINGLES}.data\nf1: .word 7\ninf: .word 8\n"
    assert vmdbg(source, "p f1", "p $f1", "p inf").out == "f1 = 7\n$f1 = 0.0\ninf = 8\n"


def test_a_fresh_register_gets_the_precision_that_the_program_uses(vmdbg):
    on_virt = ["--machine", "virt"]
    assert "(single)" in vmdbg(SINGLES, "set $fa1 = 1.5", options=on_virt).out
    assert "(double)" in vmdbg(FLOATS, "set $fa1 = 1.5", options=on_virt).out


def test_half_of_a_double_from_c_does_not_pass_for_all_of_it(vmdbg, tmp_path):
    typed = vmdbg(compiled(tmp_path, SCALES, "rv32imafdc"), "p total", "watch total", "c").out
    assert typed.startswith("total = 0.25\nWatch") and "went from 0.25 to 0.8125" in typed
    elf = compiled(tmp_path, SCALES, "rv32imafdc", tables="-g0")
    out = vmdbg(elf, "p total", "watch total", "d", "p/f total", "watch {double}&total", "c").out
    assert out.count("If it is a double, write `{double}&total`") == 2
    assert "total = 0.25\n" in out and "went from 0.25 to 0.8125" in out


def test_info_float(vmdbg):
    out = vmdbg(FLOATS, "n 5", "set $frm = 3", "info float").out
    assert out.partition("$frm = 3\n")[2].splitlines() == [
        "fa0      0xffffffff3c23d70b 0.010000001 (single)",
        "fa1      0x3fe0000000000000 0.5 (double)",
        "fa2      0x3f847ae160000000 0.010000000707805157 (double)",
        "fa3      0x7ff0000000000000 inf (double)",
        "Every other float register is 0.",
        "Flags:    DZ (division by zero), NX (inexact)",
        "Rounding: rup, up",
        "Unit:     on",
    ]


def test_going_back_finds_who_wrote_a_float_register():
    session = Driven(Machine(assemble(FLOATS)))
    session.resume()
    for name, instruction in [("fa0", "fcvt.d.s"), ("fa0", "fmul.s"), ("fa1", "fld")]:
        session.last_write(name)
        assert session.machine.board.memory.instruction_at(session.machine.pc).name == instruction


def test_each_step_is_undone_whatever_it_costs(vmdbg):
    out = vmdbg(FLOATS, *["si"] * 12, *["rsi"] * 11).out
    cycles = re.findall(r", cycle (\d+)", out)
    assert cycles == [*cycles[:12], *cycles[10::-1]] and len(set(cycles)) == 12
