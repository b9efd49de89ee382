import random

import pytest

from assembler.diagnostics import AssemblyError
from host.base.programs import assemble
from tests.assembler.gnu import build
from tests.assembler.test_against_gnu import CASES
from tests.assembler.test_syntax import SOURCES


def report(text):
    with pytest.raises(AssemblyError) as caught:
        assemble(text)
    return str(caught.value)


def test_an_error_has_a_place_an_excerpt_and_help():
    assert report("    addi a0, a0, 5000") == (
        "program.s:1:18: error: 5000 does not fit in `addi` (-2048 to 2047)\n"
        "    1 |     addi a0, a0, 5000\n"
        "      |                  ^^^^\n"
        "help: write `li t0, 5000`, then `add a0, a0, t0`"
    )


def test_independent_errors_come_together_in_order():
    rows = report("j nowhere\nbad a0\nslli a0, a0, 32").split("\n")
    assert [row.split(":")[1] for row in rows if ": error" in row] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("adid a0, a0, 1", "did you mean `addi`"),
        (".wrod 1", "did you mean `.word`"),
        ("loop: j lopo", "did you mean `loop`"),
        ("mv a8, a0", "a0 to a7"),
        ("lw a0, a1", "`lw a0, 0(a1)`"),
        ("v: sw t0, v", "`sw t0, v, t1`"),
        ("add a0, a0", "`add rd, rs1, rs2`"),
        ("add a0 a0, a1", "comma is missing"),
        ("addi a0, a0, a1", "use `add`"),
        ("v: li a0, v", "`la a0, v`"),
        ("a:\na:", "program.s:1:1: note: the first definition"),
        (".macro m\nbad\n.endm\nm", "program.s:4:1: note: in the macro `m`"),
        ("li a0, –1", "en dash"),
        ('.string "open', "never ends"),
        ("csrw utvec, a0", "`mtvec`"),
        ("fadd.q f0, f1, f2", "128 bits"),
        ("nop ; do nothing", "a comment starts with `#`"),
        (".bss\n.word 1", "only reserve space"),
        (".equ a, b\n.equ b, a\n.word a", "in terms of itself"),
        ('.error "too long"', "error: too long"),
        ('.cp437 "€"', "CP437"),
        ('.include "machin.inc"', "did you mean `machine.inc`"),
        (".if 1", "no `.endif`"),
        (".word 1/0", "division by zero"),
        (".word 1 << 99999999999", "0 to 63"),
        (".word " + "(" * 99 + "1" + ")" * 99, "more than 64 deep"),
        (".macro m\nm\n.endm\nm", "limit of 64"),
        (".macro m a\nm \\a\\a\n.endm\nm x", "65,536 characters"),
        (".rept 4000000000\nnop\n.endr", "1,000,000 lines"),
        (".space 4000000000", "256 MiB"),
        (".space N\n.equ N, 4000000000", "256 MiB"),
    ],
)
def test_message(text, expected):
    assert expected in report(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("slli a0, a0, 32", "(0 to 31)"),
        ("li a0, 1 << 32", "32 bits"),
        ("ld a0, 0(sp)", "RV64"),
        ("j 1f", "no label `1:` after"),
        ("j far\n.space 1 << 20\nfar:", "bytes away"),
        (".equ A, 1 / 0\nli a0, A", "division by zero"),
        (".word 09", "octal"),
        (".string “hi”", 'type a plain `"`'),
        (".data\n.byte 300\n.byte 1, 2, 3\n.word 4", "does not fit in `.byte`"),
        ("nop\n.org -1", "start of the section"),
        ("nop\nnop\n.org 4", "cannot go back"),
        ('.include "absent.inc"\nli a0, FROM_IT', "cannot find the file"),
        (".macro m\nnop", "no `.endm`"),
        (".macro m r\nmv \\r, a0\n.endm\nm 5", "in the macro `m`, used here"),
        (".rept 9\naddi a0, a0, 5000\n.endr", "repeated here"),
    ],
)
def test_one_mistake_gives_one_message(text, expected):
    with pytest.raises(AssemblyError) as caught:
        assemble(text)
    assert [expected in str(found) for found in caught.value.diagnostics] == [True]


def test_a_label_of_another_file_needs_globl():
    with pytest.raises(AssemblyError, match=r"add `\.globl f` to b\.s"):
        build("call f", "f: ret")


def test_a_report_has_an_end():
    assert report("bad\n" * 80).endswith("stopped after 50 errors")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".data; main: ret", "this instruction is in `.data`"),
        (".data; main: .text; ret", "put `.text` before `main:`"),
        (".bss; _start: .text; ret", "starts at `_start`, but it is in `.bss`"),
        (".byte 1; nop", "running it will fault"),
        ("nop; .data; .byte 1; .word 2", "not a multiple of 4"),
        (".data; nop", "put `.text` before it"),
        ('nop; .warning "mind"', "warning: mind"),
        ("", "no instructions"),
    ],
)
def test_warning(text, expected):
    warnings = []
    assemble(text, on_warning=warnings.append)
    assert [expected in str(warning) for warning in warnings] == [True]


@pytest.mark.slow
def test_damaged_sources_give_a_rom_or_a_report():
    rng = random.Random(1)
    pieces = [*"\"'\\(),:;=%-.\n0²", "", " a0", "1f", " . ", "/*", "\n.bss\n", "\n.endm\n"]
    refused = 0
    for _ in range(3000):
        text = rng.choice([*CASES.values(), *SOURCES.values()])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.randrange(4) :]
        try:
            assert assemble(text).lines is not None
        except AssemblyError as error:
            assert "error: " in str(error)
            refused += 1
    assert 0 < refused < 3000
