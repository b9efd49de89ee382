"""Our bytes equal those of GNU `as` and `ld --no-relax` at the same addresses."""

import random

import pytest

from assembler.encode.instructions import MNEMONICS
from assembler.listing.disassembler import disassemble
from host.base.programs import assemble
from tests.assembler.gnu import assert_same_as_gnu, run_tool
from tests.assembler.random_programs import operand, random_program
from vm import isa


@pytest.mark.parametrize("seed", range(30))
def test_random_programs(seed):
    assert_same_as_gnu(*random_program(seed))


@pytest.mark.parametrize("seed", range(120, 140))
def test_branches_at_the_edge_of_their_reach(seed):
    rng = random.Random(seed)
    lines = []
    for _ in range(6):
        count = rng.randint(1, 4)
        lines += [f"{n}: bnez a0, {n}f" for n in range(count)]
        lines += [
            rng.choice(["", "", ".align 3"]),
            f".space {4092 - 4 * rng.randint(1, 2 * count)}",
        ]
        lines += [f"{n}: {rng.choice(['nop', f'beqz a0, {n}b-4'])}" for n in range(count)]
    assert_same_as_gnu("\n".join(lines))


@pytest.mark.parametrize("seed", range(12))
def test_every_form_of_every_instruction(seed):
    rng = random.Random(seed)
    lines = [
        f"{mnemonic} {', '.join(operand(role, mnemonic, rng) for role in form.operands)}"
        for mnemonic, forms in MNEMONICS.items()
        for form in forms.values()
        for _ in range(1 + seed % 2 * 7)  # the long programs have far branches
    ]
    rng.shuffle(lines)
    assert_same_as_gnu("\n".join(["start:", *lines, "end: nop", ".data", "variable: .word 1"]))


CASES = {
    "li": ".irp n, 0,2047,2048,-2048,-2049,4096,0x7ffff800,0x80000000,0xfffff800,0xffffffff\n"
    "li a0, \\n; li zero, \\n; la a1, \\n\n.endr",
    "modifiers": "lui a0, %hi(v+2048); addi a0, a0, %lo(v+2048); sw a1, %lo(v)(a0)\n"
    "1: auipc a0, %pcrel_hi(v); lw a1, %pcrel_lo(1b)(a0); sw a1, %pcrel_lo(1b)(a0)\n"
    "lui a0, %hi(0x12345fff); call 1b; .data; v: .word v",
    "branch reach": "1: .space 4096; beqz a0, 1b; beqz a0, 1b; .align 4; 2: bnez a0, 2b",
    "forward reach": "beqz a0, 1f; .space 4088; 1: beqz a0, 2f; .space 4092; 2: nop",
    "second word": "1: auipc a0, %pcrel_hi(v); lw a1, %pcrel_lo(1b+4)(a0); .data; v: .dword 1",
    "empty but aligned": "nop; .data; .byte 1; .section .data.empty; .align 3",
    "right both ways": ".space 8192; bnez a0, 1f; .space 4088; 1: nop",
    "alignment": "nop; .align 4; nop; .byte 1; .balign 8; nop; .p2align 5,,4; .balign 16, 7\n"
    ".data; .byte 1; .align 2; .byte 2; .balign 8, 0xee; .byte 3",
    "expressions": "nop; .data; .word 1<2, 1==1, !0, !5, 1&&2, -7/2, -7%2, 1+2&4, 1|2*3, 6!3\n"
    ".word 1<<2+1, 0||1&&0, 010, 0b11, 'a, '#', ';', '\\n', ~5, 2>=3, 2!=3, 5^1, 64>>2, -(1-3)",
    "data": "nop; .data; .byte 255, -128; .half 1; .short -1; .2byte 2; .4byte 3; .8byte -4\n"
    '.long 5; .quad 6; .dword 7; .ascii "a#;\\t\\"\\101\\x42"; .string "a" "b", "c"; .asciz "é"\n'
    ".space 3, 9; .zero 2; .skip N; .fill 2, 3, 0x10203; .org 128, 1; .byte 1; .equ N, 5",
    "constants": "nop; .data; .word X; .set X, 1; .word X; X = X + 1; .word X; .equiv Y, Z + 1\n"
    "a: .word Y, b - a; b: .equ Z, 4; .if b - a == 8; .byte 1; .else; .byte 2; .endif",
    "macros": ".macro m a, b=7, rest:vararg\nL\\@: .byte \\a, \\b\n.ifnb \\rest\nm \\rest\n.exitm\n"
    '.endif\n.byte \\a\\()0\n.endm\nnop\n.data\nm 1\nm 1 2\nm b=3, a=4\nm 1,,3,4,5\nm "1 + 2"\n'
    ".purgem m\n.rept 2\n.irpc d, 123\n.byte \\d\n.endr\n.endr",
    "conditions": ".ifdef no; .if junk; bad; .endif; .elseif 1; li a0, 1; .else; bad; .endif\n"
    '.ifc a,a; nop; .endif; .ifnes "a","b"; ret; .endif; .iflt -1; wfi; .endif\n.end\nbad',
    "sections": '.pushsection .extra, "ax"; f: ret; .popsection; beqz a0, f; .section .rodata\n'
    ".word c, l; .previous; nop; .bss; .space 3; .lcomm l, 4; .comm c, 8, 4",
}


@pytest.mark.parametrize("name", CASES)
def test_directives(name):
    assert_same_as_gnu(CASES[name])


def test_several_sources():
    first = "own: call shared; beqz a0, shared; j own; .data; .byte 1"
    assert_same_as_gnu(first, ".globl shared; own: nop; shared: j own; .data; .align 2; .word own")


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-Os", "-O2 -g"])
def test_compiler_output(tmp_path, flags):
    (tmp_path / "c.c").write_text("""
        static int z[10]; int g; char s[] = "hi"; long long q = 5; const int k = 3; static char c;
        int a0(int x) { switch (x) { case 0: return z[g]; case 1: return c++; case 2: return 9 * g;
            case 3: z[x] = g; case 4: return q >> x; case 5: return *s; } return 0; }
        int main(void) { return a0(g) + a0(k); }""")
    target = ["-march=rv32im", "-mabi=ilp32", *flags.split()]
    run_tool(tmp_path, "gcc", "-S", *target, tmp_path / "c.c", "-o", tmp_path / "c.s")
    assert_same_as_gnu((tmp_path / "c.s").read_text() + ".text; .globl __ashrdi3; __ashrdi3: ret")


def test_disassembly_assembles_to_the_same_words():
    rng = random.Random(1)
    words = [
        entry.bits | rng.getrandbits(32) & rng.choice([-1, 0xF80, 0xF8000, 0]) & ~entry.mask
        for entry in isa.BASE
        for _ in range(30)
    ]
    base = 0x80000000
    lines = [
        disassemble(word, base + 4 * index, lambda target: f"start+({target - base})")
        for index, word in enumerate(words)
    ]
    data = assemble("\n".join(["start:", *lines])).segments[0].data
    assert data[:-4] == b"".join(word.to_bytes(4, "little") for word in words)
