"""A program gets the extensions that it uses, and its own names win over theirs."""

import pytest

from tests.assembler.gnu import build
from tests.assembler.test_mistakes import diagnose
from tick32 import assemble
from vm.machines.virt import VIRT


@pytest.mark.parametrize(
    ("text", "extensions"),
    [
        ("lr.w a0, (a0)", "A"),
        ("c.nop", "C"),
        ("x: flw fa0, x, t0", "F"),
        ("fmv.d fa0, fa1", "DF"),
        ("c.fldsp fa0, 8(sp)", "CDF"),
        ("csrr a0, FRM", "F"),
        ("frflags a0", "F"),
        (".insn r OP_FP, 0, 1, fa0, fa0, fa0", "DF"),
        (".insn 0x4515", "C"),
        (".insn 0x13; .insn r CUSTOM_0, 0, 0, a0, a0, a0", ""),
        (".word 0x00259553; .half 0x4515; csrr a0, 3; .float 1; .double 1", ""),
        ('.option rvc; .option arch, +f; .attribute arch, "rv32imafdc"; nop', ""),
        (".if 0\nc.nop\n.endif\n.macro unused\nfrrm a0\n.endm\nnop", ""),
    ],
)
def test_extensions_follow_the_source(text, extensions):
    assert build(text).rom.extensions == extensions


@pytest.mark.parametrize(
    ("text", "plain", "dialect"),
    [
        ("lw a0, f1|sw a0, fa0, t0|f1: fa0: j f1", "lw a0, x|sw a0, x, t0|x: j x", "gnu"),
        (".equ ft0, 8|lw a0, ft0(sp)|li a0, ft0", "lw a0, 8(sp)|li a0, 8", "gnu"),
        (".macro fadd.s a|li \\a, 1|.endm|fadd.s a0", "li a0, 1", "gnu"),
        (".macro c.li a, b|li \\a, \\b|.endm|c.li a0, 1", "li a0, 1", "gnu"),
        (".macro .float a|.word \\a|.endm|.float 1", ".word 1", "gnu"),
        (
            "fcsr = 0x340|satp = 0x341|csrr a0, fcsr|csrw satp, a0",
            "csrr a0, 0x340|csrw mepc, a0",
            "gnu",
        ),
        ("flw: sret: j flw", "x: j x", "gnu"),
        (".macro fmv.s(%a %b)|mv %a %b|.end_macro|fmv.s a0 a1", "mv a0 a1", "rars"),
        (".eqv f1 t0|.eqv frm 0x340|csrr f1 frm", "csrr t0 mscratch", "rars"),
        (".eqv fa0 8|lw t0 fa0 (sp)", "lw t0 8(sp)", "rars"),
        (
            ".data|.word 1|fld, fsd|fsd|.text|fld: fsd: nop",
            ".data|.word 1 x x x|.text|x: nop",
            "rars",
        ),
        (".data|.word 1|double 2|.text|double: nop", ".data|.word 1 x 2|.text|x: nop", "rars"),
    ],
)
def test_a_programs_own_names_win(text, plain, dialect):
    rom, wanted = (assemble(each.replace("|", "\n"), dialect=dialect) for each in (text, plain))
    assert (rom.identity, rom.extensions) == (wanted.identity, "")


@pytest.mark.parametrize(
    ("line", "on_tick32", "on_virt"),
    [
        ("csrw pmpaddr0, a0", "`--machine virt`", ""),
        ("csrw sptbr, a0", "`--machine virt`", ""),
        ("csrw pmpaddr16, a0", "16 PMP entries", "16 PMP entries"),
        ("csrw stvec, a0", "`mtvec`", "`mtvec`"),
        ("csrw hgatp, a0", "out of scope", "out of scope"),
        ("sret", "`mret`", "`mret`"),
        ("nop; .byte 1; .word 1", "will fault", ""),
        ("csrr a0, mbadaddr", "", ""),
    ],
)
def test_a_warning_says_what_will_fault_on_this_machine(line, on_tick32, on_virt):
    for warnings, words in (
        (diagnose(line), on_tick32),
        (build(line, machine=VIRT).warnings, on_virt),
    ):
        assert [(w.severity, words in str(w)) for w in warnings] == [("warning", True)] * bool(
            words
        )


def test_a_rars_program_on_virt_ends_without_a_service():
    ecall = (0x73).to_bytes(4, "little")
    assert ecall in build("nop", dialect="rars").rom.segments[0].data
    assert ecall not in build("nop", dialect="rars", machine=VIRT).rom.segments[0].data
