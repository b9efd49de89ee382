import pytest

from tests import addresses as at
from tests.vm.programs import EXIT, finish, first_trap, start, step_to
from vm.events import Event, KeyScript

pytestmark = pytest.mark.usefixtures("either_core")

RAM_END = at.RAM + 2**20
TIMER_AT = "li t0, MTIMECMP; li t1, {}; sw t1, 0(t0); li t0, 0x80; csrs mie, t0\n"
KEYBOARD_ON = "li t0, KEY_STATUS; li t1, 2; sw t1, 0(t0); li t0, 0x800; csrs mie, t0\n"
SOFTWARE_ON = "li t0, MSIP; li t1, 1; sw t1, 0(t0); csrsi mie, 8\n"


@pytest.mark.parametrize(
    ("source", "cause", "value"),
    [
        ("here: .word 0xffffffff", 2, 0xFFFFFFFF),
        ("here: ebreak", 3, 0),
        ("here: lh ra, -3(sp)", 4, RAM_END - 3),
        ("here: lw ra, -6(sp)", 4, RAM_END - 6),
        ("here: lb ra, 0(sp)", 5, RAM_END),
        ("here: lw ra, -4(zero)", 5, 0xFFFFFFFC),
        ("here: sh ra, -3(sp)", 6, RAM_END - 3),
        ("here: sw ra, 0(sp)", 7, RAM_END),
        ("li a7, 999; here: ecall", 11, 0),
        ("li t0, SERVICES; sw zero, 0(t0); li a7, 10; here: ecall", 11, 0),
        ("here: jalr ra, -6(sp)", 0, RAM_END - 6),
        ("here: .word 0x006000ef", 0, at.RAM + 12 + 6),
        ("here: .word 0x00000363", 0, at.RAM + 12 + 6),
    ],
)
def test_exceptions(source, cause, value):
    m = first_trap(source)
    assert (m.csrs["mcause"], m.csrs["mtval"]) == (cause, value)
    assert m.csrs["mepc"] == m.rom.symbols["here"]
    assert m.regs["ra"] == 0


def test_a_misaligned_branch_that_is_not_taken_is_harmless():
    assert finish("nop; .word 0x00001363").instructions == 4


@pytest.mark.parametrize("target", [0, at.SCREEN, at.RAM - 4, RAM_END])
def test_a_jump_out_of_ram_retires_and_the_fetch_fails(target):
    m = first_trap(f"li t0, {target}; jalr t0\n after:")
    assert [m.csrs[name] for name in ("mcause", "mepc", "mtval")] == [1, target, target]
    assert m.regs["ra"] == m.rom.symbols["after"]


def test_running_off_the_end_of_ram():
    m = first_trap("li t0, 0x13; sw t0, -4(sp); jr -4(sp)")
    assert (m.csrs["mcause"], m.csrs["mepc"]) == (1, RAM_END)


def test_misaligned_allow_is_for_ram_only():
    m = finish("li t0, 0x11223344; sw t0, -7(sp); lh s0, -5(sp)", misaligned="allow")
    assert m.regs["s0"] == 0x1122
    for source in ("lw a0, -2(sp)", "li t0, SCREEN; lw a0, 2(t0)"):
        assert first_trap(source, misaligned="allow").csrs["mcause"] == 4


def test_a_store_into_code_takes_effect_at_once():
    m = finish(
        "li s1, 2; la t0, here\n here: addi s0, s0, 1\n"
        "li t1, 0x10; sb t1, 3(t0); addi s1, s1, -1; bnez s1, here"
    )
    assert m.regs["s0"] == 1 + 0x101


@pytest.mark.parametrize(("enabled", "cause"), [(0x888, 11), (0x088, 3), (0x080, 7)])
def test_priority(enabled, cause):
    source = f"{KEYBOARD_ON} {SOFTWARE_ON} li t0, {enabled}; csrw mie, t0; csrsi mstatus, 8\n here:"
    m = first_trap(source, keys=KeyScript((Event(0, "press", 65),)))
    assert (m.csrs["mcause"], m.csrs["mip"]) == (0x80000000 | cause, 0x888)
    assert (m.csrs["mepc"], m.csrs["mstatus"]) == (m.rom.symbols["here"], 0x1880)
    taken = {"software": cause == 3, "timer": cause == 7, "keyboard": cause == 11}
    assert m.interrupts == taken


def test_vectored_mode_moves_interrupts_only():
    table = "table: j exception\n .rept 6\n nop\n .endr\n timer: nop\n exception: nop"
    setup = "la t0, table + 1; csrw mtvec, t0\n"
    m = step_to(start(f"{setup}{TIMER_AT.format(50)} csrsi mstatus, 8; wfi\n{table}"), "timer")
    assert m.cycles == 53
    assert step_to(start(f"{setup} ebreak\n{table}"), "exception").csrs["mcause"] == 3


@pytest.mark.parametrize(("before", "after"), [(0x80, 0x1888), (0x08, 0x1880)])
def test_mret_restores_the_enable(before, after):
    m = finish(f"li t0, {before}; csrw mstatus, t0; la t0, 1f; csrw mepc, t0; mret; ebreak\n 1:")
    assert m.csrs["mstatus"] == after


def test_an_interrupt_waits_for_the_instruction_under_way():
    m = first_trap(f"{TIMER_AT.format(20)} li a0, 1; csrsi mstatus, 8; div a0, a0, a0\n here:")
    assert (m.csrs["mepc"], m.cycles) == (m.rom.symbols["here"], 11 + 38 + 3)


def test_a_level_interrupts_again_until_it_is_acknowledged():
    m = start(f"la t0, h; csrw mtvec, t0; {SOFTWARE_ON} csrsi mstatus, 8; li s0, 1\n h: mret")
    m.run(cycles=1000)
    assert m.regs["s0"] == 0


def test_the_bound_comes_after_events_and_before_interrupts():
    m = start(f"la t0, h; csrw mtvec, t0; {KEYBOARD_ON} csrsi mstatus, 8; wfi\n h: nop")
    m.press("a", at=500)
    m.run(until=500)
    assert (m.cycles, m.csrs["mip"] & 0x800, m.csrs["mcause"]) == (500, 0x800, 0)
    m.step()
    assert (m.cycles, m.csrs["mcause"]) == (503, 0x8000000B)


def test_wfi_wakes_with_interrupts_off_and_counts_as_idle():
    m = finish(f"{TIMER_AT.format(90_000_000)} wfi; rdtime s0")
    assert m.regs["s0"] == 90_000_000
    assert m.idle_cycles == 90_000_000 - 8


def test_the_timer_works_past_32_bits():
    m = start(f"li t0, MTIMECMP; li t1, 3; sw t1, 4(t0); {TIMER_AT.format(5)} wfi; {EXIT}")
    assert m.run().reason == "exit"
    assert m.cycles == (3 << 32) + 5 + 2
    assert m.read_word(at.MTIME + 4) == m.csrs["timeh"] == 3


def test_a_stall_holds_back_the_cpu_and_not_the_clock():
    m = first_trap(
        f"{TIMER_AT.format(1000)} csrsi mstatus, 8; nop\n here: nop",
        keys=KeyScript((Event(11, "stall", 2000),)),
    )
    assert (m.csrs["mepc"], m.cycles) == (m.rom.symbols["here"], 11 + 2000 + 3)
