"""Choosing between the uncompiled core and the compiled one, which give the same results.

Loading Numba takes as long as a few hundred thousand uncompiled instructions, so a process
starts uncompiled and switches once it has run that many. TICK32_JIT=0 or 1 overrides this.
"""

import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from vm.base.errors import OptionError
from vm.core import loop
from vm.machines.tick32 import TICK32
from vm.memory_map import MemoryMap

if TYPE_CHECKING:
    from vm.memory import Memory
    from vm.observer import Observation

SWITCH_AFTER = 250_000  # steps

# Busy cycles in one slice. Ctrl-C waits for a slice to end, so each takes some milliseconds.
_UNCOMPILED_SLICE = 20_000
_COMPILED_SLICE = 4_000_000

Entry = Callable[..., None]

# By the machine's map and "observed". An entry is None if Numba is missing.
_entries: dict[tuple[MemoryMap, bool], Entry | None] = {}
_uncompiled_steps = 0
_loader: threading.Thread | None = None


def choose(at: MemoryMap, observed: bool) -> Entry | None:
    """The compiled core, if it is loaded or now worth loading."""
    forced = _forced()
    if (at, observed) not in _entries and (forced or _uncompiled_steps >= SWITCH_AFTER):
        prepare(observed, at)
    return None if forced is False else _entries.get((at, observed))


def run_slice(
    entry: Entry | None, memory: "Memory", observation: "Observation | None", busy_bound: int
) -> None:
    """Run the core for a short while, at most until `busy_bound` cycles have been busy."""
    global _uncompiled_steps
    state = memory.state
    busy = state.clock - state.idle_cycles
    if entry is None:
        state.busy_bound = min(busy_bound, busy + _UNCOMPILED_SLICE)
        before = state.instructions
        loop.run(memory.at, state, memory.ram, observation.observer if observation else None)
        _uncompiled_steps += max(1, state.instructions - before)
    else:
        state.busy_bound = min(busy_bound, busy + _COMPILED_SLICE)
        entry(*memory.arrays, *(observation.arrays if observation else ()))


def prepare(observed: bool = False, at: MemoryMap = TICK32.at) -> None:
    """Load the compiled core now, compiling it if this is the first time on this computer."""
    global _loader
    if (at, observed) in _entries or _forced() is False:
        return
    failures: list[Exception] = []

    def load() -> None:
        try:
            from vm.compiler import load_entry

            _entries[at, observed] = load_entry(at, observed)
        except Exception as error:
            failures.append(error)

    # Numba can lose a Ctrl-C, or be slow to see it. A waiting main thread is neither.
    while _loader is not None and _loader.is_alive():
        _loader.join(0.05)
    if (at, observed) not in _entries:
        _loader = threading.Thread(target=load, name="tick32 compiler", daemon=True)
        _loader.start()
        while _loader.is_alive():
            _loader.join(0.05)
    for error in failures:
        if not isinstance(error, ImportError):
            raise error
        if _forced():
            raise OptionError(f"TICK32_JIT=1 needs Numba, which cannot be loaded: {error}")
        _entries[at, observed] = None


def is_compiling() -> bool:
    return _loader is not None and _loader.is_alive()


def _forced() -> bool | None:
    setting = os.environ.get("TICK32_JIT", "")
    if setting not in ("", "0", "1"):
        raise OptionError(f"TICK32_JIT is {setting!r}; it must be 0 (never compile) or 1 (always)")
    return setting == "1" if setting else None
