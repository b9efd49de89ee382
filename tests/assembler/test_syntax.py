"""Expressions, directives and macros give the same bytes as GNU `as` and `ld --no-relax`."""

import random

import pytest

from tests.assembler.gnu import assert_same_as_gnu
from vm import isa

OPERATORS = [*"+-*|&^<>", "==", "!=", "<>", "<=", ">=", "&&", "||"]


def test_every_csr_name():
    assert_same_as_gnu("\n".join(f"csrr a0, {name}" for name in isa.CSRS))


def test_constants_at_every_boundary():
    values = {s * (1 << bit) + d for bit in range(32) for d in (-1, 0, 1, 0x800) for s in (1, -1)}
    forms = ("li a0, {}", "li zero, {}", "la a1, {}", "lui a0, %hi({})", "ori a0, a0, %lo({})")
    kept = sorted(value for value in values if value >= -(2**31))
    assert_same_as_gnu("\n".join(form.format(value) for value in kept for form in forms))


def expression(rng, depth):
    if depth == 0:
        return rng.choice(["0", "1", "7", "0x1F", "0b101", "017", "'a'", "123456789", "K"])
    left, right = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    return rng.choice(
        [
            f"{left} {rng.choice(OPERATORS)} {right}",
            f"{left} {rng.choice('+-*|&^')} {right}",
            f"{left} {rng.choice(['/', '%', '<<', '>>'])} {rng.randint(1, 40)}",
            f"{rng.choice('-~!+')}({left})",
            f"({left})",
        ]
    )


def test_random_expressions():
    rng = random.Random(2)
    lines = [f".dword {expression(rng, 5)}" for _ in range(1500)]
    assert_same_as_gnu("\n".join([".equ K, -77", ".data", *lines]))


@pytest.mark.parametrize("seed", range(5))
def test_branches_near_the_end_of_their_reach(seed):
    rng = random.Random(seed)
    lines = []
    for index in range(60):
        target = min(59, max(0, index + rng.randint(-12, 12)))
        lines += [f"L{index}: bltu a0, a1, L{target}", f".space {4 * rng.randint(90, 130)}"]
    assert_same_as_gnu("\n".join(lines))


SOURCES = {
    "integers": ".data\n.byte 1, -128, 255, 'x', '\\n'\n.half -1, 2\n.short 3\n.hword 4\n"
    ".word -1, 0xffffffff, end\n.long 5\n.int 6\n.dword -2\n.quad 1 << 40\n"
    ".2byte 1\n.4byte end\n.8byte 3\n.word\nend:",
    "strings": '.data\n.ascii "a#b;c", "/*d*/"\n.asciz "\\t\\n\\\\\\"\\101\\x41\\0", ""\n'
    '.string "é//"\n.ascii "a" "b"\n.string "\\b\\f\\r\\v"',
    "room": ".data\n.space 3\n.skip 2, 7\n.zero 5\n.fill 3\n.fill 2, 2, 0x1234\n.fill 1, 8, -1\n"
    ".space LATER, 9\n.org 64, 0xee\n.byte 1\n.org . + 3\n.byte 2\n.equ LATER, 6",
    "org after a branch": "a: beqz a0, a\n.org . + 8\nnop\n.org a + 32\nnop",
    "assigning to the dot": ".data\n.byte 1\n. = . + 7\n.byte 2\n. = 32\n.byte 3",
    "data alignment": ".data\n.byte 1\n.align 2\n.byte 2\n.balign 8, 0xaa\n.byte 3\n.p2align 4\n"
    ".byte 4\n.balign 16,,3\n.byte 5\n.balign 4, 1, 3\n.byte 6",
    "code alignment": "nop\n.align 4\n1: beqz a0, 1b\n.balign 32\nnop\n.byte 1\n.align 3\nret",
    "text in code": 'nop\n.string "a"\n.balign 4, 0\nret\n.byte 1',
    "sections": "la a0, r\nla a1, z\n.section .rodata\nr: .word d\n.data\nd: .byte 1\n.bss\n"
    'z: .space 9\n.section .text.more, "ax"\nj r\n.previous\n.zero 3\n.text\n'
    '.pushsection .table, "aw"\n.word z\n.popsection\nret\n.section .sdata, "aw"\n.word 4\n'
    '.section .noinit, "aw", @nobits\n.space 8',
    "common": "la a0, a\nla a1, b\n.lcomm a, 8\n.comm b, 16, 4",
    "hi and lo": "lui a0, %hi(v + 0x800)\naddi a0, a0, %lo(v + 0x800)\nsw a1, %lo(v)(a0)\n"
    "1: auipc a0, %pcrel_hi(v)\nlw a1, %pcrel_lo(1b)(a0)\nsw a1, %pcrel_lo(1b)(a0)\n"
    "addi a0, a0, %pcrel_lo(1b)\njalr %lo(v)(a0)\ncall v@plt\n.data\n.space 2044\nv: .word 0",
    "labels": "1: j 1f\n1: j 1b\n10: 2: j .Lend\nj 10b\n.Lend: a$b: c.d: j c.d\nj 0f\n0: j 0b",
    "constants": ".equ A, 1\n.set B, A + 1\nC = B * 2\n.equiv D, C\nli a0, D\n.set B, B + 5\n"
    "li a0, B\nlw a0, (A * 4)(sp)\nlw a0, A+3(sp)\n.word E, end - start\n.equ E, F + 1\nF = 3\n"
    '.data\nstart: .ascii "hello"\nend:\nLEN = . - start\n.text\nli a2, LEN',
    "comments": "nop # it's; nop\n/* a\nb */ nop; ret ; nop /* c */\nli a0, '#'\nli a0, ';'\nNOP",
    "macros": ".macro push r, n=4\naddi sp, sp, -\\n\nsw \\r, 0(sp)\n.endm\npush a0\npush a1, 8\n"
    "push n=12, r=a2\npush a3 16\n.macro spin\nl\\@: j l\\@\n.endm\nspin\nspin\n"
    ".macro all first:req, rest:vararg\n.word \\first, \\rest\n.endm\nall 1, 2, 3\n"
    ".macro op name\n\\name\\()i a0, a0, 1\n.endm\nop add\nop xor\n.purgem op\n"
    '.macro op text\n.ascii "\\text"\n.endm\nop "a, b"',
    "recursion": ".macro down n\n.if \\n == 0\n.exitm\n.endif\n.word \\n\ndown (\\n-1)\n.endm\n"
    "down 5\n.macro outer name\n.macro \\name\nnop\n.endm\n.endm\nouter inner\ninner",
    "repeats": "i = 0\n.rept 3\n.rept 2\n.word i\ni = i + 1\n.endr\n.endr\n.rept 0\nbad\n.endr\n"
    ".irp r, a0, a1, s2\nmv \\r, zero\n.endr\n.irpc n, 123\nli t\\n, \\n\n.endr",
    "conditionals": "A = 1\n.if A == 2\n.word 1\n.if 1\nbad\n.else\nbad\n.endif\n.elseif A\n"
    ".word 2\n.else\n.word 3\n.endif\n"
    + "".join(
        f".{test}\n.word 1\n.else\n.word 0\n.endif\n"
        for test in [
            *(f"if{name} {n}" for name in ("eq", "ne", "lt", "le", "gt", "ge") for n in (-1, 0, 1)),
            *(f"{name} {symbol}" for name in ("ifdef", "ifndef", "ifnotdef") for symbol in "AB"),
            *(f"{name} {text}" for name in ("ifb", "ifnb") for text in ("", "x")),
            *(f"{name} a,{text}" for name in ("ifc", "ifnc") for text in "ab"),
            *(f'{name} "a", "{text}"' for name in ("ifeqs", "ifnes") for text in "ab"),
        ]
    ),
    "compiler output": '.file "a.c"\n.option nopic\n.text\n.globl f\n.type f, @function\nf:\n'
    '.option push\n.option norelax\nret\n.option pop\n.size f, .-f\n.ident "x"\n.end\nbad',
}


@pytest.mark.parametrize("name", SOURCES)
def test_source(name):
    assert_same_as_gnu(SOURCES[name])


def test_several_files_share_only_their_globals():
    assert_same_as_gnu(
        ".globl f\n.weak w\nf: own: call g\nw: j own\ncall w\n.data\n.byte 1",
        ".globl g, w\ng: own: beqz a0, f\nw: j own\n.data\n.align 2\n.word f, own",
    )


def test_include_and_incbin(tmp_path):
    (tmp_path / "outer.inc").write_text('.include "inner.inc"\n.macro m\nli a0, N\n.endm\n')
    (tmp_path / "inner.inc").write_text(".equ N, 42\n")
    (tmp_path / "blob").write_bytes(bytes(range(9)))
    source = '.include "outer.inc"\nm\n.data\n.incbin "blob"\n.incbin "blob", 2, 3'
    assert_same_as_gnu(source, include=[tmp_path])
