"""Each float instruction, in each rounding mode, gives QEMU's bits and QEMU's flags."""

import random
import struct

import pytest

from tests.vm.extensions.edge_values import edge_operands
from tests.vm.extensions.judged import EFFORT, program, results_here, results_on_qemu
from vm import isa

CASE = struct.Struct("<3Q2I")  # three floats, an integer, and fcsr
RESULT = struct.Struct("<Q2I")  # a float, an integer, and fcsr
FIELDS = {"fd": 13, "rd": 13, "fs1": 10, "rs1": 10, "fs2": 11, "fs3": 12}

LOOP = """
    la s0, cases + {start}; li s2, {count}
1:  fld fa0, 0(s0); fld fa1, 8(s0); fld fa2, 16(s0); lw a0, 24(s0); lw t0, 28(s0)
    fscsr t0
    .word {word}
    fsd fa3, 0(s1); sw a3, 8(s1); frcsr t0; sw t0, 12(s1)
    addi s0, s0, 32; addi s1, s1, 16; addi s2, s2, -1; bnez s2, 1b
"""


def variants():
    for entry in isa.FLOATS:
        if entry.format == isa.FLOAT:
            word = entry.bits | sum(
                FIELDS.get(name, 0) << isa.FIELDS[name] for name in entry.fields
            )
            modes = isa.ROUNDING_MODES if "rm" in entry.fields else {"": 0}
            yield from ((entry.mnemonic, name, word | mode << 12) for name, mode in modes.items())


def random_case(rng, size):
    # Translated code does its own arithmetic only in mode 0, with the flag NX already up.
    fcsr = rng.choice([1, 1, 0, rng.randrange(5) << 5, rng.randrange(5) << 5 | rng.randrange(32)])
    integer = rng.choice([1, 3, 2**24 + 1, 2**24 + 3, rng.getrandbits(32)]) << rng.randrange(32)
    integer = (integer + rng.randint(-1, 1)) * rng.choice([1, -1])
    return *edge_operands(rng, size), integer % 2**32, fcsr


def compare(folder, seed, count):
    rng, tried = random.Random(seed), list(variants())
    cases = [random_case(rng, size) for size in (4, 8) for _ in range(count)]
    starts = [count * name.endswith(".d") for name, _, _ in tried]
    loops = (
        LOOP.format(start=start * CASE.size, count=count, word=word)
        for start, (_, _, word) in zip(starts, tried, strict=True)
    )
    source = (
        f"li t0, 0x2000; csrs mstatus, t0; la s1, results; {''.join(loops)} fmv.d fa0, fa0; j save"
    )
    table = b"".join(CASE.pack(*case) for case in cases)
    rom = program(source, folder, table, room=len(tried) * count * RESULT.size)

    theirs, ours = results_on_qemu(rom, folder), results_here(rom)
    assert len(theirs) == len(ours) == len(tried) * count * RESULT.size
    if ours != theirs:
        pairs = enumerate(zip(RESULT.iter_unpack(ours), RESULT.iter_unpack(theirs), strict=True))
        number, (found, expected) = next((n, pair) for n, pair in pairs if pair[0] != pair[1])
        variant, case = divmod(number, count)
        shown = [[*map(hex, row)] for row in (cases[starts[variant] + case], found, expected)]
        pytest.fail("{} of {} gives {}, but on QEMU {}".format(tried[variant][:2], *shown))


@pytest.mark.parametrize("seed", range(EFFORT))
def test_edge_values(either_core, request, tmp_path, seed):
    is_slow = request.node.callspec.params["either_core"] == "uncompiled"
    compare(tmp_path, seed, count=12 if is_slow else 1000 * min(EFFORT, 3))
