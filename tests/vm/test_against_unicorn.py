"""Random programs leave the same registers and memory here as on Unicorn."""

import random
import struct

import pytest
from unicorn import UC_ARCH_RISCV, UC_MODE_RISCV32, Uc, riscv_const

from tests.addresses import RAM
from tests.tools import slow_after
from tick32 import Machine, Rom
from vm import isa
from vm.base.units import MIB
from vm.elf.parts import Segment

LENGTH = 400
DATA = RAM + 0x8000
BASE = 31  # the register that points into the middle of DATA, and that nothing writes
CORNERS = [0, 1, 2, 31, 32, 0x7FFFFFFF, 0x80000000, 0x80000001, 0xFFFFFFFE, 0xFFFFFFFF]
SYSTEM = (isa.CSR_REGISTER, isa.CSR_IMMEDIATE, isa.BARE)
CHOICES = [entry for entry in isa.BASE if entry.format not in SYSTEM]
NOP = 0x13


def random_group(rng, misaligned):
    """Two words. Jumps go forwards to the start of a group, so that every program ends."""
    entry = rng.choice(CHOICES)
    rd, rs1, rs2 = rng.randrange(BASE), rng.randrange(32), rng.randrange(32)
    size = 1 if misaligned else 1 << (entry.bits >> 12 & 3)
    offset = rng.choice([rng.randrange(-2048, 2044), rng.randrange(-8, 8)]) & -size & 0xFFF
    ahead = rng.choice([8, 16, 24])
    if entry.format == isa.JUMP_REGISTER:
        odd = rng.randrange(2)
        return [0x17 | 5 << 7, entry.bits | rd << 7 | 5 << 15 | (ahead + odd) << 20]
    operands = {
        isa.LOAD: rd << 7 | BASE << 15 | offset << 20,
        isa.STORE: (offset & 31) << 7 | BASE << 15 | rs2 << 20 | (offset >> 5) << 25,
        isa.BRANCH: ahead << 7 | rs1 << 15 | rng.choice([rs1, rs2]) << 20,
        isa.JUMP: rd << 7 | ahead << 20,
        isa.FENCE: 0,
    }.get(entry.format, rng.getrandbits(20) << 12 & ~entry.mask | rd << 7)
    # Adding each result to a running sum keeps it from being overwritten unseen.
    return [entry.bits | operands, 0x33 | 30 << 7 | 30 << 15 | rd << 20]


def compare(words, registers, data=b"", **options):
    code = struct.pack(f"<{len(words) + 6}I", *words, *[NOP] * 6)
    theirs = Uc(UC_ARCH_RISCV, UC_MODE_RISCV32)
    theirs.mem_map(RAM, MIB)
    theirs.mem_write(RAM, code)
    theirs.mem_write(DATA, data)
    ours = Machine(Rom(RAM, (Segment(RAM, code, len(code)),)), **options)
    ours.write_bytes(DATA, data)
    for number in range(1, 32):
        theirs.reg_write(riscv_const.UC_RISCV_REG_X0 + number, registers[number])
        ours.regs[number] = registers[number]

    theirs.emu_start(RAM, RAM + len(code))
    assert ours.run(check=False).reason == "fault"  # at the zeros after the code
    assert ours.pc == RAM + len(code)
    expected = [theirs.reg_read(riscv_const.UC_RISCV_REG_X0 + n) & 0xFFFFFFFF for n in range(32)]
    assert list(ours.regs.values()) == expected
    assert ours.read_bytes(DATA, 4096) == theirs.mem_read(DATA, 4096)


@pytest.mark.parametrize("misaligned", [None, "allow"])
@pytest.mark.parametrize("first_seed", slow_after(1, range(0, 40, 10)))
def test_random_programs(either_core, misaligned, first_seed):
    for seed in range(first_seed, first_seed + 10):
        rng = random.Random(seed)
        words = [word for _ in range(LENGTH) for word in random_group(rng, misaligned)]
        registers = [rng.choice([*CORNERS, *rng.choices(range(2**32), k=10)]) for _ in range(BASE)]
        compare(words, [*registers, DATA + 2048], rng.randbytes(4096), misaligned=misaligned)


@pytest.mark.parametrize(
    "entry", [e for e in CHOICES if e.format in (isa.R_TYPE, isa.BRANCH)], ids=lambda e: e.mnemonic
)
def test_every_pair_of_corner_values(either_core, entry):
    words = []
    for left in range(len(CORNERS)):
        for right in range(len(CORNERS)):
            target = 8 if entry.format == isa.BRANCH else 20  # skip the store; or the result's rd
            store = 0x2023 | BASE << 15 | (BASE if entry.format == isa.BRANCH else 20) << 20
            advance = 0x13 | BASE << 7 | BASE << 15 | 4 << 20
            operands = target << 7 | (left + 1) << 15 | (right + 1) << 20
            words += [entry.bits | operands, store, advance]
    compare(words, [0, *CORNERS, *[0] * (30 - len(CORNERS)), DATA])
