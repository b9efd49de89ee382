"""On `rars` and `venus` too, uncompiled, compiled and translated runs agree."""

import random

import pytest

from tests.tools import slow_after
from tests.vm.engine.banked_programs import banked_program
from tests.vm.engine.test_exactness import POLICIES, SEEDS, events
from tick32 import Machine, assemble
from vm.core.state import State
from vm.machines.rars import RARS
from vm.machines.venus import VENUS
from vm.notes import STORE
from vm.observer import Observation, Watch
from vm.wasm.translate import translations


def history(rom, seed):
    """A snapshot has all of RAM, and shares what has not changed, so comparing is quick."""
    rng, saved, instructions = random.Random(seed), [], 0
    machine = Machine(rom, keys=events(random.Random(seed)))
    board = machine.board
    if seed % 2:
        board.observation = Observation(board.memory)
        start = rng.choice([rom.symbols["far"], machine.regs["sp"] - 16 & ~0xF])
        board.observation.set_watches([Watch(start, start + 16, STORE)])
    for _ in range(60 if rom.machine.sources else 400):  # with no handler, each fault is a stop
        instructions -= machine.instructions
        stop = board.run(board.now + rng.choice([rng.randrange(30), rng.randrange(3000)]))
        instructions += machine.instructions
        board.state.bound = board.state.busy_bound = board.state.stop = 0
        saved.append(machine.snapshot())
        but_registers = bytes(board.state)[State.f.offset :]  # one of them is a sink for results
        yield stop, but_registers, list(machine.regs.values()), saved[-1].image
        if stop.reason == "fault":
            board.state.pc += 4
        if not rng.randrange(16):
            machine.restore(rng.choice(saved))
    yield machine.console, instructions


@pytest.mark.parametrize("machine", [RARS, VENUS], ids=lambda machine: machine.name)
@pytest.mark.parametrize("seed", slow_after(2, SEEDS[: len(SEEDS) // 4]))
def test_random_programs(seed, machine, monkeypatch):
    rom = assemble(banked_program(seed, machine), machine=machine.name, dialect="gnu")
    monkeypatch.setenv("TICK32_JIT", "0")
    expected = list(history(rom, seed))
    assert expected[-1][1] > 100
    monkeypatch.setenv("TICK32_JIT", "1")
    for name, policy in POLICIES.items():
        monkeypatch.setattr(translations, "POLICY", policy)
        for number, found in enumerate(history(rom, seed)):
            is_same = found == expected[number]
            assert is_same, f"{name}, stop {number}"
