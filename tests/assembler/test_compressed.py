"""The `c.` mnemonics, against GNU `as` and `objdump`."""

import random
import re

import pytest

from assembler.encode.forms import COMPRESSED_FORMS
from assembler.listing.disassembler import disassemble
from tests.assembler.gnu import assert_same_as_gnu, build, run_tool
from tests.assembler.test_mistakes import diagnose
from vm import isa

BASE = 0x80000000
NUMBERS = [*range(-2, 5), 8, 16, 31, 32, -32, -33, 124, 128, 248, 252, 256, 496, 504, 512, -512]
NUMBERS += [-528, 1020, 1024, 0xFFFDF, 0xFFFE0, 0xFFFFF]


def some_halves(count):
    """Of every row, and some that are illegal."""
    rng = random.Random(5)
    rows = rng.choices(isa.COMPRESSED, k=count)
    return [r.bits | rng.getrandbits(16) & rng.choice([-1, -1, 0xF83]) & ~r.mask for r in rows]


def as_source(halves):
    def text(half, at):
        return disassemble(half, at, lambda target: f".+({target - at})", extensions="CDF")

    return "\n".join(text(half, BASE + 2 * index) for index, half in enumerate(halves))


def test_disassembly_assembles_to_the_same_bytes_here_and_in_gnu():
    halves = some_halves(2000)
    text = f".option rvc\n{as_source(halves)}"
    expected = b"".join(half.to_bytes(2, "little") for half in halves)
    assert build(text).rom.segments[0].data[: len(expected)] == expected
    assert_same_as_gnu(text)


def test_disassembly_agrees_with_objdump(tmp_path):
    halves = some_halves(3000)
    (tmp_path / "halves").write_bytes(b"".join(half.to_bytes(2, "little") for half in halves))
    options = f"-Dz -b binary -m riscv:rv32 -M no-aliases --adjust-vma={BASE} halves"
    rows = re.findall(
        r"^([0-9a-f]{8}):\s+\w+\s+([^#\n]*)", run_tool(tmp_path, "objdump", *options.split()), re.M
    )

    def parts(text):
        return [int(p, 0) if p[0] in "-0123456789" else p for p in re.findall(r"[-\w.]+", text)]

    for (address, theirs), half in zip(rows, halves, strict=True):
        ours, theirs = parts(disassemble(half, int(address, 16), extensions="CDF")), parts(theirs)
        if ours[0] == ".half":  # objdump shows one encoding that the standard reserves
            assert theirs in ([".2byte", half], ["c.addi16sp", "sp", 0])
        else:
            assert ours == theirs or (ours, theirs) == (["c.nop"], ["c.addi", "zero", 0])


def test_we_refuse_the_operands_that_gnu_refuses(tmp_path):
    rng, lines = random.Random(2), []
    for name, form in COMPRESSED_FORMS:
        for _ in range(12 * ("label" not in form.operands and name != "c.nop")):
            register = rng.choice(["zero", "sp", "t2", "s0", "a0", "a5", "a6"])
            values = {"sp": rng.choice(["sp", "sp", register]), "rs1": register, "rs2": register}
            values |= {"rd": rng.choice(["a0", register])}
            values |= dict.fromkeys(("frd", "frs2"), rng.choice(["ft7", "fs0", "fa5", "fa6"]))
            values |= dict.fromkeys(("imm", "shamt", "offset"), str(rng.choice(NUMBERS)))
            written = re.split(r"(\w+)", ", ".join(form.operands))
            lines.append(f"{name} {''.join(values.get(part, part) for part in written)}")
    (tmp_path / "in.s").write_text("\n".join(lines) + "\n")
    errors = run_tool(tmp_path, "as", "-march=rv32ifdc", "in.s", status=1)
    refused = {lines[int(number) - 1] for number in re.findall(r":(\d+): Error", errors)}
    assert 100 < len(refused) < len(lines) - 100
    assert {line for line in lines if diagnose(line)} == refused


def test_labels_and_padding():
    assert_same_as_gnu(
        """.option rvc
        top: c.beqz a0, 1f; c.bnez s1, top; c.jal 1f; .space 248; 1: c.j top
        c.nop; .align 3; c.nop 5; .balign 16; c.ebreak; .align 2; c.unimp; .byte 1; .align 4
        .option norvc; beqz t0, top; .option rvc; c.nop; .p2align 5; c.li a0, 1; c.j 2f
        .space 2044; 2: c.jr ra; .align 2"""
    )


def test_a_number_may_be_defined_later():
    assert build("c.lw a0, N(a1)\nN = 4").rom.identity == build("c.lw a0, 4(a1)").rom.identity


@pytest.mark.parametrize(("jump", "reach"), [("c.beqz a0,", 256), ("c.j", 2048)])
def test_reach(jump, reach):
    assert not diagnose(f"1: .space {reach}\n{jump} 1b\n{jump} 2f\n.space {reach - 4}\n2: nop")
    for text in (f"1: .space {reach + 2}\n{jump} 1b", f"{jump} 2f\n.space {reach - 2}\n2: nop"):
        (found,) = diagnose(text)
        assert f"reaches {reach}" in found.message
        assert f"write `{jump[2:]} " in found.help


def test_an_instruction_needs_only_an_even_address_in_a_program_with_compressed_code():
    assert "multiple of 4" in diagnose(".half 1\nnop")[0].message
    assert not diagnose(".half 1\nnop\nc.nop")
    (found,) = diagnose(".byte 1\nc.nop")
    assert "multiple of 2" in found.message
    assert "`.align 1`" in found.help
