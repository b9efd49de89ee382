"""A run is the same however it is cut, rewound, watched or executed."""

import random

import pytest

from tests.tools import slow_after
from tests.vm.programs import BUSY, start, whole_state
from vm.events import Event, KeyScript
from vm.observer import Observation

END = 400_000


def busy_machine(seed):
    rng = random.Random(seed)
    events = [Event(rng.randrange(END), "press", rng.randrange(97, 123)) for _ in range(60)]
    events += [Event(rng.randrange(END), "stall", rng.randrange(3000)) for _ in range(10)]
    return start(BUSY, seed=seed, keys=KeyScript(tuple(events)), stdin=bytes(range(200)))


def in_one_piece(seed):
    machine = busy_machine(seed)
    assert machine.run(cycles=END).reason == "time"
    assert len(machine.console) > 60
    return whole_state(machine)


@pytest.mark.parametrize("seed", slow_after(2, range(5)))
def test_random_slices(either_core, seed):
    rng, machine, left = random.Random(seed), busy_machine(seed), END
    while left:
        length = min(left, rng.choice([0, 1, 2, rng.randrange(50), rng.randrange(3000)]))
        machine.run(cycles=length)
        left -= length
    assert whole_state(machine) == in_one_piece(seed)


def test_single_steps(either_core):
    machine = busy_machine(1)
    for _ in range(3000):
        machine.step()
    machine.run(until=END)
    assert whole_state(machine) == in_one_piece(1)


@pytest.mark.parametrize("seed", range(3))
def test_changing_cores_at_any_moment(monkeypatch, seed):
    monkeypatch.setenv("TICK32_JIT", "0")
    expected = in_one_piece(seed)
    rng, machine = random.Random(seed), busy_machine(seed)
    for _ in range(100):
        monkeypatch.setenv("TICK32_JIT", rng.choice("01"))
        machine.run(cycles=END // 100)
    assert machine.board._engine._compiled is not None
    assert whole_state(machine) == expected


def test_watching_changes_nothing(either_core):
    machine = busy_machine(2)
    machine.board.observation = Observation(machine.board.memory, log=-1)
    machine.run(cycles=END)
    assert whole_state(machine) == in_one_piece(2)


@pytest.mark.parametrize("seed", range(3))
def test_restoring_snapshots_in_any_order(either_core, seed):
    rng, machine = random.Random(seed), busy_machine(seed)
    saved = []
    for _ in range(30):
        saved.append((machine.snapshot(), whole_state(machine)))
        machine.run(cycles=rng.randrange(END // 30))
        if rng.randrange(3) == 0:
            snapshot, state = rng.choice(saved)
            machine.press("x", at=END - 5)  # a future that the restore must forget
            machine.write_word(rng.randrange(0x80000000, 0x80100000, 4), 0)
            machine.restore(snapshot)
            assert whole_state(machine) == state
    machine.run(until=END)
    assert whole_state(machine) == in_one_piece(seed)


def test_a_snapshot_fits_another_machine_of_the_same_rom(either_core):
    first, second = busy_machine(1), busy_machine(2)
    first.run(cycles=END // 2)
    second.run(cycles=END)
    second.restore(first.snapshot())
    second.run(cycles=END // 2)
    assert whole_state(second) == in_one_piece(1)
