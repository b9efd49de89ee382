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


@pytest.mark.parametrize("entry", isa.BASE, ids=lambda entry: entry.mnemonic)
def test_fields_join_to_the_word_and_hold_what_their_names_say(entry):
    chance = random.Random(entry.mnemonic)
    for _ in range(50):
        word = entry.bits | chance.getrandbits(32) & ~entry.mask
        fields, op = fields_of(word), isa.decode(word)
        assert "".join(bits for _, bits in fields) == f"{word:032b}"
        wanted = {"rd": op.rd, "rs1": op.rs1, "rs2": op.rs2, "csr": op.csr, "shamt": op.imm}
        for name, bits in fields if op.format != isa.FENCE else ():
            assert wanted.get(name, int(bits, 2)) == int(bits, 2)
        value, width = immediate_in(fields)
        assert value == op.imm % 2**width


def test_an_illegal_word_has_none():
    assert fields_of(0) == ()
