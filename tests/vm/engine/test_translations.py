"""When code is translated, and the limits on that. Work is counted in instructions, not timed."""

import gc
import weakref

import pytest

from tests.vm.programs import start
from vm.base.units import FRAME_CYCLES
from vm.observer import Observation
from vm.wasm.translate import translations
from vm.wasm.translate.translations import POLICY

pytestmark = pytest.mark.usefixtures("compiled")


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setenv("TICK32_JIT", "1")


@pytest.fixture
def sizes(monkeypatch):
    """The instructions in each function that is made."""
    made, translate = [], translations.translate

    def counting(memory, regions, *others):
        made.append(sum(len(block.instructions) for r in regions for block in r.blocks))
        return translate(memory, regions, *others)

    monkeypatch.setattr(translations, "translate", counting)
    return made


def long_loop(length, line="addi a0, a0, 1"):
    return f"top:\n.rept {length}\n{line}\n.endr\nj top"


def test_a_short_run_translates_nothing_and_a_long_one_once(sizes):
    machine = start(long_loop(9))
    machine.run(cycles=100_000)
    assert sizes == []
    machine.run(cycles=50_000_000)
    assert sizes == [10]


def test_a_caller_that_runs_a_frame_at_a_time_waits_only_for_small_pieces(sizes):
    machine = start(long_loop(1500))
    for _ in range(200):
        machine.run(cycles=FRAME_CYCLES)
    assert sum(sizes) >= 1500
    assert max(sizes) < 250


def test_a_word_that_keeps_changing_is_left_to_the_core(sizes):
    machine = start("la s0, 2f\n1: sb a0, 3(s0)\n2: addi a0, a0, 1; addi a1, a1, 1; j 1b")
    machine.run(cycles=10_000_000)
    assert 0 < len(sizes) <= POLICY.most_rewrites + 3


# It copies a loop to a new place, runs it until it is hot, and wipes it.
WANDERING = """
    la s0, room
1:  la t0, sample; addi s0, s0, 16
    .irp n, 0, 4, 8
    lw t1, \\n(t0); sw t1, \\n(s0)
    .endr
    li a0, 30000; jalr s0; sw zero, (s0); j 1b
sample: addi a0, a0, -1; bnez a0, sample; ret
room:
"""


def test_translating_backs_off_while_it_does_not_pay(sizes):
    machine = start(WANDERING)
    for _ in range(1000):
        machine.run(cycles=60_000)
    assert 0 < len(sizes) < 15  # of 500 loops


def test_a_pause_for_translating_has_been_earned(sizes):
    machine = start(f"li s0, RAM + 0x80000\n{long_loop(3000, 'sw a0, (s0)')}")
    machine.board.run(busy_cycles=20_000_000)
    assert 0 < 6 * sum(sizes) < 5 * machine.instructions / POLICY.interpreted_per_credit


def test_a_machine_with_time_to_spare_translates_nothing(sizes):
    machine = start(long_loop(9))
    machine.board.has_time_to_spare = True
    machine.run(cycles=20_000_000)
    assert sizes == []


def test_dropped_code_is_given_back(monkeypatch):
    monkeypatch.setattr(
        translations, "POLICY", translations.AT_FIRST_VISIT._replace(most_garbage=300)
    )
    machine = start(WANDERING)
    machine.run(cycles=1)
    space = weakref.ref(machine.board._engine._compiled._space)
    machine.run(cycles=3_000_000)
    gc.collect()
    assert space() is None


def test_more_hot_places_than_the_table_has_room_for(sizes, monkeypatch):
    monkeypatch.setattr(translations, "POLICY", translations.AT_FIRST_VISIT)
    machine = start(long_loop(300, "auipc t0, 0; addi t0, t0, 16; addi a0, a0, 1; jr t0"))
    machine.run(cycles=3 * (300 * 5 + 2))
    assert (machine.regs["a0"], machine.pc) == (900, machine.rom.symbols["top"])
    assert len(sizes) > translations.FUNCTIONS


def test_the_largest_function_of_the_longest_instructions(sizes, monkeypatch):
    """Hosts limit the bytes and the locals of one function."""
    monkeypatch.setattr(translations, "POLICY", POLICY._replace(warm=1))
    machine = start(f"li s0, SCREEN_HOLD\n{long_loop(4000, 'sw zero, (s0)')}")
    machine.run(cycles=10_000)
    top = (machine.rom.symbols["top"] - machine.rom.entry) // 4
    machine.board._engine._compiled.translations._translate([top], [], POLICY.most_size)
    assert 3000 < sizes[0] < 4000
    assert machine.run(cycles=10_000).reason == "time"


def test_a_dropped_machine_frees_its_memory_at_once():
    machine = start(long_loop(9))
    machine.run(cycles=5_000_000)
    memory = weakref.ref(machine.board._engine._compiled._space.bytes.obj)
    gc.disable()
    try:
        del machine
        assert memory() is None
    finally:
        gc.enable()


def test_a_loop_is_translated_once_its_breakpoint_is_gone(sizes):
    machine = start(long_loop(1000))
    observation = machine.board.observation = Observation(machine.board.memory)
    observation.set_breakpoints([machine.pc])
    for _ in range(3000):
        assert machine.board.run().reason == "breakpoint"
    observation.set_breakpoints([])
    machine.run(cycles=40_000_000)
    assert sizes == [1001]
