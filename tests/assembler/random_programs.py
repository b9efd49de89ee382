"""Seeded whole programs of several files, in all the syntax that we share with GNU `as`."""

import random

from assembler.encode.instructions import BEYOND_BASE, MNEMONICS
from vm import isa

BASE_MNEMONICS = [name for name in MNEMONICS if name not in BEYOND_BASE]
_BINARY = ["+", "-", "*", "|", "&", "^", "!", "==", "!=", "<>", "<", ">", "<=", ">=", "&&", "||"]
_BRANCHES = ["beq a0, a1,", "bltu t0, s1,", "bgt a2, a3,", "bleu s2, t6,", "beqz a5,", "bgtz t1,"]
_TEXT = [*"az 09#;,:/*'é", "\\n", "\\t", '\\"', "\\\\", "\\101", "\\0 ", "\\x7f "]
_DATA_SECTIONS = [".data", ".section .rodata", '.section .sdata, "aw"', ".section .rodata.table"]
_MACROS = r"""
.macro bump register, amount=1
    addi \register, \register, \amount
.endm
.macro spin count:req
again\@: addi t0, t0, -\count
    bnez t0, again\@
.endm
.macro bytes first, rest:vararg
    .byte \first
    .ifb \rest
    .exitm
    .endif
    bytes \rest
.endm
.macro immediate operation
    \operation\()i a0, a0, 3
.endm
"""


def operand(role, mnemonic, rng, labels=("start", "end", "variable", ".+8", "end-4")):
    def between(least, most):
        return str(rng.choice([least, most, 0, rng.randint(least, most)]))

    register = rng.choice(list(isa.REGISTERS))
    if role in ("rd", "rs1", "rs2", "temp"):
        return register
    if role.startswith("fr"):
        return rng.choice(list(isa.FLOAT_REGISTERS))
    if role == "rounding":
        return rng.choice(list(isa.ROUNDING_MODES))
    if role == "(rs1)":
        return f"{rng.choice(['', '0'])}({register})"
    if role == "offset(rs1)":
        return f"{rng.choice([between(-2048, 2047), '', '%lo(variable)'])}({register})"
    if role in ("label", "variable"):
        return rng.choice(labels)
    if role == "csr":
        return rng.choice([*isa.CSRS, "0x7c0"])
    if role in ("predecessors", "successors"):
        return rng.choice(["iorw", "rw", "w", "io", "r"])
    if role == "shamt" or mnemonic.startswith(("csr", "fs")):
        return between(0, 31)
    if mnemonic in ("lui", "auipc"):
        return between(0, 0xFFFFF)
    return between(-(2**31), 2**32 - 1) if mnemonic == "li" else between(-2048, 2047)


def random_program(seed, statements=120):
    """The text of each file."""
    rng = random.Random(seed)
    files = rng.randint(1, 3)
    return [_File(rng, number, files).text(statements) for number in range(files)]


class _File:
    def __init__(self, rng, number, files):
        self.rng = rng
        self.number = number
        self.own = [f"shared{number}", "first", "second", ".Lthird", "fourth$"]
        self.code_labels = [*self.own, *(f"shared{n}" for n in range(files)), "1f", "1b", "spare"]
        self.data_labels = ["variable", "room", "common", *(f"table{n}" for n in range(files))]

    def text(self, statements):
        rng = self.rng
        body = [rng.choice([self.code] * 4 + [self.data_block])() for _ in range(statements)]
        for label in self.own:
            body.insert(rng.randrange(len(body)), f"{label}:")
        parts = [
            f"{_MACROS}.equ K, {rng.randint(-99, 99)}; V = 1; .equiv Q, K * 3",
            f".globl shared{self.number}, table{self.number}; .weak spare; 1: nop",
            *body,
            "1: spare: ret",
            f".data; .align 2; variable: table{self.number}: .word LATE; .set LATE, 77",
            f".lcomm room, {rng.randint(1, 20)}; .comm common, 8, 4",
            f".bss; .space {rng.randint(1, 9)}",
        ]
        endings = ["\n", "\n", "\n\t", " ; ", " # note; nop\n", " /* note */\n"]
        return "".join(part + rng.choice(endings) for part in parts)

    def expression(self, depth=3):
        rng = self.rng
        if not depth or rng.random() < 0.2:
            number = rng.getrandbits(rng.choice([2, 8, 12, 32]))
            return rng.choice(
                [str(number), hex(number), bin(number), f"0{number:o}", "'x'", "K", "V", "Q"]
            )
        left, right = self.expression(depth - 1), self.expression(depth - 1)
        return rng.choice(
            [
                f"{left} {rng.choice(_BINARY)} {right}",
                f"({left}) {rng.choice(_BINARY)} ({right})",
                f"({rng.choice('-~!+')}({left}))",
                f"{left} {rng.choice(['<<', '>>', '/', '%'])} {rng.randint(1, 31)}",
            ]
        )

    def address(self):
        return self.rng.choice(self.data_labels + self.code_labels) + self.rng.choice(
            ["", "", "+4", "-8", "+2048"]
        )

    def instruction(self):
        rng = self.rng
        mnemonic = rng.choice(BASE_MNEMONICS)
        form = rng.choice(list(MNEMONICS[mnemonic].values()))
        operands = [operand(role, mnemonic, rng, self.code_labels) for role in form.operands]
        return f"{mnemonic} {', '.join(operands)}"

    def code(self):
        rng = self.rng
        if rng.random() < 0.4:
            return self.instruction()
        if rng.random() < 0.3:
            return f"{rng.choice(_BRANCHES)} {rng.choice(self.code_labels)}"
        target = self.address()
        return rng.choice(
            [
                "1:",
                f"li a0, ({self.expression()}) & 0xffffffff",
                f"la a1, {target}; lhu a2, {target}; sb a2, {target}, t0",
                f"lui a0, %hi({target}); sw a1, %lo({target})(a0); addi a0, a0, %lo({target})",
                f"2: auipc a0, %pcrel_hi({target}); lw a1, %pcrel_lo(2b)(a0)",
                f".space {4 * rng.choice([1, 100, 500, 1015, 1022])}",
                f".rept {rng.randint(0, 40)}\n{self.instruction()}\n.endr",
                f"{rng.choice(['.align', '.p2align'])} {rng.randint(2, 6)}",
                f".byte 1; .balign {rng.choice([8, 32])}{rng.choice(['', ', 0x55'])}",
                f".p2align 4,,{rng.choice([4, 8])}",
                ".irp r, a0, s1, t2\nbump \\r, 4\n.endr",
                rng.choice(["bump a0", "bump amount=K, register=s0", "spin 3", "immediate xor"]),
                f".if {self.expression()}\n{self.instruction()}\n"
                ".elseif V & 1\nnop\n.else\nret\n.endif",
                f".{rng.choice(['ifdef', 'ifndef'])} {rng.choice(self.own[1:])}\nwfi\n.endif",
                f".{rng.choice(['ifeq', 'ifne', 'iflt', 'ifle', 'ifgt', 'ifge'])} K\nnop\n.endif",
                f".set V, ({self.expression()}) & 0xff",
                '.pushsection .text.cold, "ax"; beqz a0, first; tail second; .popsection',
            ]
        )

    def data_block(self):
        lines = [self.data() for _ in range(self.rng.randint(1, 4))]
        return "\n".join([self.rng.choice(_DATA_SECTIONS), *lines, ".previous"])

    def data(self):
        rng = self.rng
        text = "".join(rng.choices(_TEXT, k=rng.randint(0, 8)))
        return rng.choice(
            [
                f".byte ({self.expression()}) & 255, -128",
                f".{rng.choice(['half', 'short', 'hword', '2byte'])} ({self.expression()}) & 65535",
                f".{rng.choice(['word', 'long', 'int', '4byte'])} {self.address()}, LATE",
                f".{rng.choice(['dword', 'quad', '8byte'])} {self.expression()}",
                ".word second - first",
                f'.{rng.choice(["ascii", "asciz", "string"])} "{text}"',
                f".{rng.choice(['space', 'skip'])} {rng.randint(1, 9)}, {rng.randint(0, 255)}",
                f".zero {rng.randint(1, 9)}",
                f".fill {rng.randint(0, 3)}, {rng.randint(1, 8)}, {rng.getrandbits(31)}",
                f".balign {rng.choice([1, 2, 4, 16])}, {rng.randint(0, 255)}",
                "bytes 1, 2, K & 7",
                ".irpc digit, 135\n.byte \\digit\n.endr",
            ]
        )
