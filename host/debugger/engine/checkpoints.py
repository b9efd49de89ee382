"""Snapshots along a run, dense near the present and sparse far from it."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from host.debugger.engine.call_stack import SavedCalls
from vm.base.units import KIB, MIB
from vm.board import Snapshot
from vm.console import KEPT_OUTPUT
from vm.core.ram import PAGE_SIZE

MAX_BYTES = 160 * MIB
MAX_COUNT = 500
_OVERHEAD = 24 * KIB  # the console's newest chunk, and tables of pages


class Checkpoint(NamedTuple):
    clock: int
    busy: int  # cycles that were not idle: the measure of how long a replay takes
    changes: int  # how many of the history's changes it has seen
    machine: Snapshot
    calls: SavedCalls


class Checkpoints:
    """The first, at reset, is always kept."""

    def __init__(self, first: Checkpoint) -> None:
        self._all = [first]
        self._sizes = [0]  # what each holds that the one before it does not

    @property
    def size(self) -> int:
        return sum(self._sizes)

    def add(self, checkpoint: Checkpoint) -> None:
        place = bisect_right(self._all, checkpoint.clock, key=lambda other: other.clock)
        if self._all[place - 1].clock == checkpoint.clock:
            return
        self._all.insert(place, checkpoint)
        self._sizes.insert(place, 0)
        self._measure(place, place + 1)
        while len(self._all) > 2 and (len(self._all) > MAX_COUNT or self.size > MAX_BYTES):
            self._drop_one(keep=checkpoint)

    def at_or_before(self, clock: int) -> Checkpoint:
        return self._all[bisect_right(self._all, clock, key=lambda other: other.clock) - 1]

    def before_busy(self, busy: int) -> Checkpoint:
        return self._all[max(bisect_left(self._all, busy, key=lambda other: other.busy) - 1, 0)]

    def forget_after(self, clock: int) -> None:
        place = bisect_right(self._all, clock, key=lambda other: other.clock)
        del self._all[place:], self._sizes[place:]

    def _drop_one(self, keep: Checkpoint) -> None:
        """Drop the one that leaves the smallest gap for its distance from the present."""
        busy = [checkpoint.busy for checkpoint in self._all]
        busy.append(2 * busy[-1])  # the last is the dearest to make again
        place = min(
            (n for n in range(1, len(self._all)) if self._all[n] is not keep),
            key=lambda n: (busy[n + 1] - busy[n - 1]) / (abs(busy[n] - keep.busy) + 1),
        )
        del self._all[place], self._sizes[place]
        self._measure(place)

    def _measure(self, *places: int) -> None:
        for place in places:
            if place < len(self._all):
                self._sizes[place] = _growth(self._all[place - 1], self._all[place])


def _growth(before: Checkpoint, after: Checkpoint) -> int:
    old, new = before.machine, after.machine
    pages = sum(
        old_page is not new_page
        for old_group, new_group in zip(old.image, new.image, strict=True)
        if old_group is not new_group
        for old_page, new_page in zip(old_group, new_group, strict=True)
    )
    printed = min(new.output.total - old.output.total, KEPT_OUTPUT)
    return pages * PAGE_SIZE + printed + len(new.state) + len(after.calls.frames) + _OVERHEAD
