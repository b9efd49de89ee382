"""What tools are told about an instruction."""

import pytest

from tests.addresses import RAM
from tick32 import assemble
from vm import isa
from vm.core import ops


@pytest.mark.parametrize(
    ("line", "writes", "reads", "imm", "width"),
    [
        ("sub a0, a1, a2", "a0", "a1 a2", None, 0),
        ("addi a0, zero, -5", "a0", "", -5, 0),
        ("srai t0, t1, 31", "t0", "t1", 31, 0),
        ("lhu a0, -2048(sp)", "a0", "sp", -2048, 2),
        ("sb a0, -1(s1)", "zero", "s1 a0", -1, 1),
        ("lui a0, 0xfffff", "a0", "", 0xFFFFF000, 0),
        ("bltu t0, t1, . - 4096", "zero", "t0 t1", -4096, 0),
        ("jal . + 1048574", "ra", "", 1048574, 0),
        ("csrrsi a0, mstatus, 31", "a0", "", 31, 0),
        ("csrw mie, t6", "zero", "t6", 0, 0),
        ("mret", "zero", "", None, 0),
    ],
)
def test_operands(line, writes, reads, imm, width):
    op = isa.decode(int.from_bytes(assemble(line).segments[0].data[:4], "little"))
    read = [name for number, name in enumerate(isa.REGISTER_NAMES) if op.reads >> number & 1]
    assert (isa.REGISTER_NAMES[op.rd], read, op.width) == (writes, reads.split(), width)
    assert imm is None or op.imm == imm
    assert (op.target(RAM) is not None) == (". " in line)
    assert (op.csr is not None) == line.startswith("csr")


def test_an_illegal_word_has_no_name():
    assert isa.decode(0, "") == isa.decode(0xFFFFFFFF) == isa.Op(name="")


def test_the_core_numbers_the_instructions_as_the_table_does():
    for row, entry in enumerate(isa.BASE, 1):
        assert getattr(ops, entry.mnemonic.upper().replace(".", "_")) == row
