"""Compressed and atomic instructions, and float loads and stores, do just what they do on QEMU.

Each word is run once in user mode, among `ebreak`s, so a trap shows where it went. Every register
points into memory that cannot be run. Its result is the trap, and a hash of the registers.
"""

import random
import struct

import pytest

from tests.vm.extensions.judged import EFFORT, program, results_here, results_on_qemu
from vm import causes, isa

C_EBREAK = 0x9002
RESULT = struct.Struct("<4I")  # mcause, mepc, mtval, hash
BAD_POINTERS = {0: "0", 9: "0", 14: "field + 0x901", 20: "-8", 21: "12345"}  # by register
HASH = "xor a0, a0, {}; mul a0, a0, a1; srli t0, a0, 15; xor a0, a0, t0"

PROGRAM = """
    li t0, 0x2000; csrs mstatus, t0; la t0, handler; csrw mtvec, t0
    la t0, pad + 0xfff; srli t0, t0, 2; csrw pmpaddr0, t0
    la t0, field + 0xfff; srli t0, t0, 2; csrw pmpaddr1, t0
    li t0, 0x1b1c; csrw pmpcfg0, t0
    la t0, field; la t1, field + 0x2000; li a1, 0x9e3779b1
1:  mul t2, t0, a1; sw t2, (t0); addi t0, t0, 4; bne t0, t1, 1b
    la s1, results; la s0, cases
next:
    la t0, cases + {size}; beq s0, t0, last
    lw t0, (s0); la t1, slot; sw t0, (t1); csrw mepc, t1; fence.i
    la t0, kept; sw s0, 0(t0); sw s1, 4(t0)
    li t0, 0x1800; csrc mstatus, t0
    la x31, field; {fill_floats}
    la x31, pointers; {fill}
    mret
last:
    la t0, field; la t1, field + 0x2000
1:  lw t2, (t0); sw t2, (s1); addi s1, s1, 4; addi t0, t0, 4; bne t0, t1, 1b
    j save
    .balign 4
handler:
    csrw mscratch, x31; la x31, saved; {spill}; csrr t0, mscratch; sw t0, 0(x31)
    li a0, 1; li a1, 0x9e3779b1; addi a2, x31, 384
1:  lw a3, (x31); {hash}; addi x31, x31, 4; bne x31, a2, 1b
    la t0, kept; lw s0, 0(t0); lw s1, 4(t0)
    csrr t0, mcause; sw t0, 0(s1); csrr t0, mepc; sw t0, 4(s1); csrr t0, mtval; sw t0, 8(s1)
    sw a0, 12(s1); addi s0, s0, 4; addi s1, s1, 16; j next
.data
    .balign 0x2000
pad: .fill 0x800, 2, 0x9002
slot: .fill 0x800, 2, 0x9002
field: .space 0x2000
pointers: .word {pointers}
kept: .space 8
    .balign 8
saved: .space 384
"""


def as_specified(word, cause, *rest):
    """An atomic instruction that stores raises a store's exceptions. QEMU 7.2 raises a load's."""
    op = isa.decode(word)
    is_mistaken = op.stores and cause in (causes.MISALIGNED_LOAD, causes.LOAD_FAULT)
    return (cause + 2 * is_mistaken, *rest)


def compare(folder, words):
    rng = random.Random(0)
    places = [f"field + {0x800 + 8 * rng.randrange(0x200)}" for _ in range(32)]
    places = [BAD_POINTERS.get(number, place) for number, place in enumerate(places)]
    source = PROGRAM.format(
        size=4 * len(words),
        fill_floats="; ".join(f"fld f{n}, {8 * n}(x31)" for n in range(32)),
        fill="; ".join(f"lw x{n}, {4 * n}(x31)" for n in range(1, 32)),
        spill="; ".join(
            [f"sw x{n}, {4 * n}(x31)" for n in range(1, 31)]
            + [f"fsd f{n}, {128 + 8 * n}(x31)" for n in range(32)]
        ),
        hash=HASH.format("a3"),
        pointers=", ".join(places),
    )
    size = RESULT.size * len(words)
    rom = program(source, folder, struct.pack(f"<{len(words)}I", *words), size + 0x2000)
    theirs, ours = results_on_qemu(rom, folder), results_here(rom)
    rows = zip(words, RESULT.iter_unpack(ours), RESULT.iter_unpack(theirs), strict=False)
    differences = [
        f"{word:08x}: {[*map(hex, found)]}, but on QEMU {[*map(hex, expected)]}"
        for word, found, expected in rows
        if found != as_specified(word, *expected)
    ]
    assert not differences[:10], len(differences)
    assert ours[size:] == theirs[size:]
    return [cause for cause, *_ in RESULT.iter_unpack(ours[:size])]


def loops(half):
    op = isa.decode(half)
    return op.format in (isa.JUMP, isa.BRANCH) and op.imm == 0


def test_compressed_instructions(tmp_path):
    halves = [half for half in range(2**16) if half & 3 != 3 and not loops(half)]
    sample = random.Random(0).sample(halves, min(len(halves), 3000 * EFFORT))
    seen = compare(tmp_path, [C_EBREAK << 16 | half for half in sample])
    assert {causes.BREAKPOINT, causes.ILLEGAL_INSTRUCTION, causes.LOAD_FAULT} <= set(seen)


@pytest.mark.parametrize("entries", [isa.ATOMICS, isa.FLOATS[:4]], ids=["atomics", "floats"])
def test_accesses(tmp_path, entries):
    rng = random.Random(0)
    chosen = rng.choices(entries, k=500 * EFFORT)
    words = [entry.bits | rng.getrandbits(32) & ~entry.mask for entry in chosen]
    # An `sc.w` that fails must still check its address, but on QEMU 7.2 it does not.
    ops = {word: isa.decode(word) for word in words}
    fair = [word for word, op in ops.items() if op.name != "sc.w" or op.rs1 not in BAD_POINTERS]
    assert {causes.BREAKPOINT, causes.STORE_FAULT} <= set(compare(tmp_path, fair))


BETWEEN = {
    "nothing": ("", 0),
    "a load": ("lw t1, (a1)", 0),
    "a store beside it": ("sw a2, 4(a1)", 0),
    "a store of the same value": ("sw a0, (a1)", 0),
    "a store of another value": ("sw a2, (a1)", 1),
    "an sc.w": ("sc.w t1, a0, (a1)", 1),
    "an lr.w elsewhere": ("addi t1, a1, 4; lr.w t1, (t1)", 1),
}


def test_what_makes_a_conditional_store_fail(either_core, tmp_path):
    tries = (
        f"addi a1, s1, 4; lr.w a0, (a1); {between}; sc.w t0, a2, (a1); sw t0, (s1); addi s1, s1, 12"
        for between, _ in BETWEEN.values()
    )
    rom = program(f"la s1, results; li a2, 77; {'; '.join(tries)}; j save", tmp_path, b"", 256)
    results = results_here(rom)
    assert list(results[::12]) == [fails for _, fails in BETWEEN.values()]
    assert results == results_on_qemu(rom, tmp_path)
