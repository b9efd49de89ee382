import time

import pytest

from host.language.completion import Completion, completions
from host.language.reference import tables
from tests.host.language.sources import read, snake
from vm.machines.virt import VIRT

PROGRAM = """
.equ SIZE, 12           # How many. Not more.
.macro bump r
.Lagain\\@: addi \\r, \\r, 1
.endm
# Start here.
main: bump a0
1:    j 1b
.Lmine: ret
/*
   long comment
*/
"""
HEAD = {"instruction", "directive", "macro"}
SYMBOLS = {"label", "constant"}


def offered(before, text=PROGRAM, name="main.s", **options):
    found = completions(read(text, name, **options), name, before)
    assert len({each[:2] for each in found}) == len(found)
    return {each.label: each for each in found}


@pytest.mark.parametrize(
    ("before", "kinds"),
    [
        *((before, HEAD) for before in ("", "  ad", ".", "x: ", "x:y:a", "nop; ", "/* c */ a")),
        *((before, {"register"}) for before in ("add ", "ADD a0, a", "lw a0, 4(", "sw a0, (s")),
        *((before, SYMBOLS) for before in ("j ", "beq a0, a1, m", "li a0, '#' + ", "lw a0, ")),
        *((before, SYMBOLS) for before in ("lw a0, %lo(", ".word 1, ", "N = ", ".globl ")),
        ("jal ", {"register", *SYMBOLS}),
        ("csrr a0, ", {"csr", "constant"}),
        ("bump ", {"register", "csr", *SYMBOLS}),
        (".purgem ", {"macro"}),
        *((before, set()) for before in ("# ", "nop # a", "// a", "j /* a", "   long co")),
        *((before, set()) for before in ('.string "a', 'bump "a; ', "li a0, '", "li a0, 'a")),
        *((before, set()) for before in ("li a0, 0", "ret ", "mv a0, a1, ", "mv \\", ".text ")),
    ],
)
def test_kinds_that_fit(before, kinds):
    assert {each.kind for each in offered(before).values()} == kinds


def test_details():
    assert offered("j ") == {
        "SIZE": Completion("SIZE", "constant", "12", "How many."),
        "main": Completion("main", "label", "0x80000000", "Start here."),
        ".Lmine": Completion(".Lmine", "label", "0x80000008", "A label of `main.s`."),
    }
    heads = offered("")
    assert (heads["addi"].detail, heads["bump"].detail) == ("rd, rs1, imm", "r")
    assert heads["addi"].info == "Adds the number `imm` to `rs1`, and puts the sum in `rd`."
    assert offered("mv ")["sp"].detail == "x2: stack pointer"


@pytest.mark.parametrize(
    ("before", "fitting"),
    [
        ("add ", {"a0"}),
        ("fadd.s fa0, ", {"fa0"}),
        ("feq.d ", {"a0"}),
        ("fadd.s fa0, fa0, fa0, ", {"rtz"}),
        ("flw fa0, 4(", {"a0"}),
        ("amoadd.w a0, a0, (", {"a0"}),
        ("csrr a0, ", {"fcsr"}),
    ],
)
def test_the_right_kind_of_register(before, fitting):
    assert {"a0", "fa0", "rtz", "fcsr", "pmpaddr0"} & offered(before).keys() == fitting


def test_virt_has_its_own_csrs_and_devices():
    assert "pmpaddr0" in offered("csrw ", machine="virt")
    names = offered("li a0, ", '.include "virt.inc"', machine="virt").keys()
    assert names & {"UART", "PLIC_CLAIM", "MIE_TIMER", "SCREEN", "MIE_KEYBOARD", "KEY_DATA"} == {
        *("UART", "PLIC_CLAIM", "MIE_TIMER")
    }
    text = str(tables(VIRT))
    assert "PLIC 0x0c000000" in text
    assert not any(word in text for word in ("Services", "KEY_", "SCREEN", "keyboard"))


def test_a_wrong_program_still_has_its_names():
    assert {"before", "after"} <= set(offered("j ", "before: j\nafter: nop"))


def test_the_librarys_private_names_are_left_out():
    names = offered("call ", '.include "screen.inc"')
    assert "screen_at" in names
    assert not any(name.startswith(".L") for name in names)


def test_rars():
    text = ".eqv COUNT t0\n.eqv N 5\nmain: nop"
    heads = offered("", text, "main.asm")
    assert {".eqv", ".end_macro", "b"} <= heads.keys() - offered("").keys()
    assert ".rept" not in heads
    assert {"COUNT", "a0", "N"} & set(offered("add t0 ", text, "main.asm")) == {"COUNT", "a0"}
    assert "main" in offered("beq t0 t1 ", text, "main.asm")
    assert "mtvec" in offered("csrw t0, ", text, "main.asm")


def test_a_file_outside_the_program_gets_instructions():
    assert "addi" in {each.label for each in completions(read("nop"), "new.s", "a")}


def test_quick_on_snake():
    def seconds():
        start = time.process_time()
        assert len(completions(reading, "snake.s", "    call ")) > 300
        return time.process_time() - start

    reading = snake()
    assert min(seconds() for _ in range(5)) < 0.05
