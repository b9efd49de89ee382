"""Choosing between the uncompiled core and the compiled one, which give the same results.

Compiling takes as long as tens of thousands of uncompiled instructions. So a process starts
uncompiled, and switches once it has run that many or is clearly going to.
TICK32_JIT=0 or 1 overrides this.
"""

import os
from typing import TYPE_CHECKING

from vm.base.errors import OptionError
from vm.base.units import NEVER
from vm.core import loop, pmp
from vm.core.state import State
from vm.machines.description import Description, hardware_of
from vm.machines.tick32 import TICK32
from vm.memory import Memory

if TYPE_CHECKING:
    from vm.observer import Observation
    from vm.wasm.running import CompiledMachine

SWITCH_AFTER = 40_000  # steps
_WITH_FLOATS, _UNDER_PMP = 5, 3  # the steps that an instruction then counts as, being slower
_ENOUGH_TO_JUDGE = 15_000  # instructions

# Busy cycles in one slice. Ctrl-C waits for a slice to end, so each takes some milliseconds.
_UNCOMPILED_SLICE = 20_000
_COMPILED_SLICE = 4_000_000

_uncompiled_steps = 0
_prepared: set[bool] = set()  # whether the core with an observer, or the one without, is wanted
_obstacle = ""  # why nothing can be compiled here


class Engine:
    """Runs the core for one machine."""

    def __init__(self, machine: Description, memory: Memory) -> None:
        self._machine, self._memory = machine, memory
        self._compiled: CompiledMachine | None = None
        self._has_no_room = False

    @property
    def is_worn_out(self) -> bool:
        """If so, it is time to `choose` again."""
        return self._compiled is not None and self._compiled.is_worn_out

    def choose(self, observed: bool, bound: int) -> bool:
        """Whether to run compiled, on the way to cycle `bound`. If so, all is made ready."""
        forced = _forced()
        if forced or _uncompiled_steps >= SWITCH_AFTER or _will_be_long(self._memory.state, bound):
            _prepared.add(observed)
        if forced is False or observed not in _prepared or self._has_no_room:
            return False
        if self._compiled is None or self._compiled.is_worn_out:
            if not _has_host():
                return False
            from vm.wasm.running import CompiledMachine

            try:
                self._compiled = CompiledMachine(self._machine, self._memory)
            except MemoryError:
                if forced:
                    raise OptionError(
                        "TICK32_JIT=1 cannot get the address space it needs"
                    ) from None
                self._has_no_room = True
                return False
        self._compiled.load_core(observed)
        return True

    def run_uncompiled(self, observation: "Observation | None", busy_bound: int) -> None:
        """Run for a short while, at most until `busy_bound` cycles have been busy."""
        global _uncompiled_steps
        memory, state = self._memory, self._memory.state
        state.busy_bound = min(busy_bound, state.clock - state.idle_cycles + _UNCOMPILED_SLICE)
        before = state.instructions
        observer = observation.observer if observation else None
        loop.run(memory.hardware, state, memory.ram, observer, None)
        weight = _WITH_FLOATS if state.fflags else _UNDER_PMP if pmp.is_guarded(state) else 1
        _uncompiled_steps += weight * max(1, state.instructions - before)

    def compiled(self, busy_bound: int) -> "CompiledMachine":
        """Ready to run for a short while."""
        assert self._compiled
        state = self._memory.state
        state.busy_bound = min(busy_bound, state.clock - state.idle_cycles + _COMPILED_SLICE)
        return self._compiled


def prepare(observed: bool = False, memory: Memory | None = None) -> None:
    """Compile now, for this machine or a usual one, and from now on run compiled."""
    if _forced() is not False and _has_host():
        from vm.wasm.running import compiled_core

        _prepared.add(observed)
        usual = (hardware_of(TICK32), TICK32.ram_size)
        compiled_core(*((memory.hardware, memory.size) if memory else usual), observed)


def _will_be_long(state: State, bound: int) -> bool:
    """A program that sleeps, as a game does, mostly keeps its pace until the run's bound."""
    if not state.idle_cycles or bound == NEVER or state.instructions < _ENOUGH_TO_JUDGE:
        return False
    return state.instructions * (bound - state.clock) >= SWITCH_AFTER * state.clock


def _has_host() -> bool:
    global _obstacle
    if not _obstacle:
        from vm.wasm.hosts import the_host

        try:
            the_host()
        except (ImportError, OSError, RuntimeError) as error:  # there is no build for this computer
            _obstacle = str(error) or type(error).__name__
    if _obstacle and _forced():
        raise OptionError(f"TICK32_JIT=1 needs wasmtime, which cannot be loaded: {_obstacle}")
    return not _obstacle


def _forced() -> bool | None:
    setting = os.environ.get("TICK32_JIT", "")
    if setting not in ("", "0", "1"):
        raise OptionError(f"TICK32_JIT is {setting!r}; it must be 0 (never compile) or 1 (always)")
    return setting == "1" if setting else None
