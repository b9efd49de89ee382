import random
import re

import pytest

from host.language.encoding import fields_of
from vm import isa


def immediate_in(fields):
    """Put together from the fields' names alone, with its width."""
    value = width = 0
    for name, bits in fields:
        for high, low in re.findall(r"(\d+)(?::(\d+))?", name) if name.startswith("imm") else ():
            count = int(high) - int(low or high) + 1
            value |= int(bits[:count], 2) << int(low or high)
            bits, width = bits[count:], max(width, int(high) + 1)
    return value, width


@pytest.mark.parametrize("entry", isa.INSTRUCTIONS, ids=lambda entry: entry.mnemonic)
def test_fields_join_to_the_word_and_hold_what_their_names_say(entry):
    chance = random.Random(entry.mnemonic)
    for _ in range(50):
        word = entry.bits | chance.getrandbits(32) & ~entry.mask
        if isa.decode(word).name:  # two rounding modes are reserved
            check(word)


@pytest.mark.parametrize("row", isa.COMPRESSED, ids=lambda row: row.mnemonic)
def test_compressed_fields_do_too(row):
    chance = random.Random(row.mnemonic)
    for half in filter(
        isa.expand, (row.bits | chance.getrandbits(16) & ~row.mask for _ in range(30))
    ):
        check(half)


def check(word):
    fields, op = fields_of(word, "ACDF"), isa.decode(word)
    assert "".join(bits for _, bits in fields) == f"{word:0{8 * op.size}b}"
    wanted = {"rd": op.rd, "rs1": op.rs1, "rs2": op.rs2, "csr": op.csr, "shamt": op.imm}
    wanted |= {"frd": op.fd, "frs1": op.fs1, "frs2": op.fs2, "frs3": op.fs3, "rm": op.rm}
    for names, bits in fields if op.format != isa.FENCE else ():
        number = int(bits, 2) + 8 * names.endswith("′")
        assert all(wanted.get(name, number) == number for name in names.rstrip("′").split("/"))
    value, width = immediate_in(fields)
    assert value == op.imm % 2**width


@pytest.mark.parametrize(
    ("word", "names"),
    [
        (0x41C8, "funct3 imm[5:3] rs1′ imm[2|6] rd′ op"),
        (0x0505, "funct3 imm[5] rd/rs1 imm[4:0] op"),
        (0x1A25F543, "frs3 fmt frs2 frs1 rm frd opcode"),
        (0xC0051553, "funct5 fmt funct frs1 rm rd opcode"),
        (0x00B6252F, "funct5 aq rl rs2 rs1 funct3 rd opcode"),
    ],
)
def test_pictures(word, names):
    assert [name for name, _ in fields_of(word, "ACDF")] == names.split()


def test_an_illegal_word_has_none():
    assert fields_of(0) == fields_of(0x41C8) == fields_of(0x1A25F543, "F") == ()
