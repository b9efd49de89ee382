import pytest

from tests.addresses import RAM
from tests.vm.programs import finish, first_trap, start
from vm.base.units import MIB

pytestmark = pytest.mark.usefixtures("either_core")


def test_reset():
    m = start("nop")
    assert m.pc == m.rom.entry == RAM
    assert {name: value for name, value in m.regs.items() if value} == {"sp": RAM + MIB}
    nonzero = {name: value for name, value in m.csrs.items() if value}
    assert nonzero == {"mstatus": 0x1800, "misa": 0x40001100, "mip": 0x80}


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("mstatus", 0x1888),
        ("mie", 0x888),
        ("mip", 0x80),
        ("misa", 0x40001100),
        ("mepc", 0xFFFFFFFC),
        ("mtvec", 0),
        *[(name, 0xFFFFFFFF) for name in ("mscratch", "mcause", "mtval")],
        *[(name, 0) for name in ("mstatush", "tselect", "tdata1", "tdata2", "mhpmcounter3")],
        *[(name, 0) for name in ("mhpmevent31", "mhpmcounter31h")],
    ],
)
def test_what_is_kept_of_all_ones(name, kept):
    assert finish(f"li t0, -1; csrw {name}, t0; csrr s0, {name}").regs["s0"] == kept


def test_swap_set_and_clear_return_the_old_value():
    m = finish(
        "li s0, 0xF0; csrrw s0, mscratch, s0; csrrsi s1, mscratch, 3; li t0, 0x11\n"
        "csrrc s2, mscratch, t0; csrrci s3, mscratch, 2; csrrs s4, mscratch, t0\n"
        "csrrwi s5, mscratch, 31; csrr s6, mscratch"
    )
    assert [m.regs[f"s{n}"] for n in range(7)] == [0, 0xF0, 0xF3, 0xE2, 0xE0, 0xF1, 31]


@pytest.mark.parametrize(
    "instruction",
    ["csrr a0, 0x180", "csrr a0, 0x320", "csrr a0, 0xB01", "csrw cycle, a0", "csrs mhartid, t0"],
)
def test_illegal_accesses(instruction):
    m = first_trap(f"li a0, 5\n here: {instruction}")
    assert (m.csrs["mcause"], m.csrs["mtval"], m.regs["a0"]) == (2, m.read_word("here"), 5)


def test_writing_a_counter_moves_it_and_not_the_clock():
    m = finish(
        "li t0, -2; csrwi mcycleh, 7; csrw mcycle, t0\n"
        "rdcycle s0; rdcycleh s1; rdcycleh s2; rdtime s3\n"
        "csrwi minstret, 20; rdinstret s4; mul a0, a0, a0; csrr s5, minstret; rdinstreth s6"
    )
    assert [m.regs[f"s{n}"] for n in range(7)] == [0xFFFFFFFE, 7, 8, 6, 20, 22, 0]


def test_counters_wrap_at_64_bits():
    m = finish("li t0, -1; csrw mcycleh, t0; csrw mcycle, t0; rdcycleh s0; rdcycleh s1")
    assert (m.regs["s0"], m.regs["s1"]) == (0xFFFFFFFF, 0)
