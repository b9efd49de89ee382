"""A tool's side of watching the machine. vm/core/observer.py is the core's side."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vm.base.ctrl_c import ctrl_c_waits
from vm.base.errors import OptionError
from vm.core.calls import Calls, Frame
from vm.core.observer import Note, Observer, Plan
from vm.isa import ALIGNMENT
from vm.memory import Memory, records
from vm.notes import MAX_WATCHES

_LOG_SIZE = 16384
_MAX_FRAMES = 65536

Notes = NDArray[Any]  # records with the fields of Note


class Watch(NamedTuple):
    start: int
    end: int
    kinds: int  # LOAD, STORE or both


class Observation:
    """Set `board.observation` to one. Its stops end a run with the reason "breakpoint"."""

    def __init__(
        self,
        memory: Memory,
        *,
        log: int = 0,
        stop: int = 0,
        on_notes: Callable[[Notes], None] | None = None,
        calls_of: "Observation | None" = None,
    ) -> None:
        """`log` and `stop` are sets of kinds. `on_notes` gets the log, in order and in batches.

        With `calls_of`, the two keep one stack of calls between them.
        """
        plan_array, plans = records(Plan, 1)
        self._log, notes = records(Note, _LOG_SIZE)
        self._breakpoints = np.zeros(memory.size // ALIGNMENT + 1, np.uint8)
        self._start = memory.start
        self._marked: list[int] = []
        self.on_notes = on_notes
        self.plan: Plan = plans[0]
        self.plan.log_kinds = log
        self.plan.stop_kinds = stop
        self.plan.passed_cycle = -1
        self._stack: tuple[Any, ...] = (
            calls_of._stack if calls_of else (*records(Calls, 1), *records(Frame, _MAX_FRAMES))
        )
        calls_array, calls, self.frames, frames = self._stack
        self.calls: Calls = calls[0]
        self.arrays = (plan_array, self._log, self._breakpoints, calls_array, self.frames)
        breakpoints: Any = self._breakpoints.data
        self.observer = Observer(self.plan, notes, breakpoints, self.calls, frames)

    def set_breakpoints(self, addresses: Iterable[int]) -> None:
        """Stop before the instructions at these addresses, and at no others."""
        words = ((address - self._start) // ALIGNMENT for address in addresses)
        self._breakpoints[self._marked] = 0
        self._marked = [word for word in words if 0 <= word < len(self._breakpoints)]
        self._breakpoints[self._marked] = 1

    def break_everywhere(self) -> None:
        self._breakpoints[:] = 1

    def mark(self, address: int, is_breakpoint: bool) -> None:
        """Set or clear one breakpoint."""
        if 0 <= (slot := (address - self._start) // ALIGNMENT) < len(self._breakpoints):
            self._breakpoints[slot] = is_breakpoint

    def set_watches(self, watches: list[Watch]) -> None:
        """Stop after an access to one of these ranges, in RAM or in a device."""
        if len(watches) > MAX_WATCHES:
            raise OptionError(f"at most {MAX_WATCHES} ranges of memory can be watched at once")
        plan = self.plan
        plan.watch_count = len(watches)
        for n, watch in enumerate(watches):
            plan.watch_starts[n], plan.watch_ends[n], plan.watch_kinds[n] = watch

    def hand_over(self) -> None:
        """Called by the board after each slice."""
        if self.plan.note_count and self.on_notes:
            with self.batch() as notes:
                self.on_notes(notes.copy())
        else:
            self.plan.note_count = 0

    @contextmanager
    def batch(self) -> Iterator[Notes]:
        """Empty the log, and lend what was in it. Ctrl-C waits, or the batch would be lost."""
        with ctrl_c_waits(only_once=True):
            count, self.plan.note_count = self.plan.note_count, 0
            yield self._log[:count]
