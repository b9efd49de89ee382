"""Snapshots along a run, dense near the present and sparse far from it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from vm.base.units import KIB, MIB
from vm.board import Board, Snapshot

MAX_BYTES = 160 * MIB
MAX_COUNT = 500
_OVERHEAD = 24 * KIB  # the console's newest chunk, and tables of pages

Extra = TypeVar("Extra")
_clock_of, _busy_of = attrgetter("clock"), attrgetter("busy")


class Checkpoint(NamedTuple, Generic[Extra]):
    clock: int
    busy: int  # cycles that were not idle: the measure of how long a replay takes
    machine: Snapshot
    extra: Extra  # what the tool knew then


class Checkpoints(Generic[Extra]):
    """The earliest is always kept, so any later moment can be reached again."""

    def __init__(
        self, board: Board, extra: Extra, size_of: Callable[[Extra], int] = lambda extra: 0
    ) -> None:
        self._board, self._size_of = board, size_of
        self._all = [Checkpoint(board.state.clock, board.busy, board.snapshot(), extra)]
        self._sizes = [0]  # what each holds that the one before it does not

    @property
    def size(self) -> int:
        return sum(self._sizes)

    def keep(self, extra: Extra) -> None:
        """Add the present moment."""
        board = self._board
        place = self._count_until(board.state.clock)
        if self._all[place - 1].clock == board.state.clock:
            return
        checkpoint = Checkpoint(board.state.clock, board.busy, board.snapshot(), extra)
        self._all.insert(place, checkpoint)
        self._sizes.insert(place, 0)
        self._measure(place, place + 1)
        while len(self._all) > 2 and (len(self._all) > MAX_COUNT or self.size > MAX_BYTES):
            self._drop_one(keep=checkpoint)

    def at_or_before(self, clock: int) -> Checkpoint[Extra]:
        return self._all[max(self._count_until(clock) - 1, 0)]

    def before_busy(self, busy: int) -> Checkpoint[Extra]:
        return self._all[max(bisect_left(self._all, busy, key=_busy_of) - 1, 0)]

    def go_back(self, checkpoint: Checkpoint[Extra]) -> Extra:
        self._board.restore(checkpoint.machine)
        return checkpoint.extra

    def forget_after(self, clock: int) -> None:
        place = self._count_until(clock)
        del self._all[place:], self._sizes[place:]

    def keep_newest(self, count: int) -> None:
        del self._all[:-count], self._sizes[:-count]

    def _count_until(self, clock: int) -> int:
        return bisect_right(self._all, clock, key=_clock_of)

    def _drop_one(self, keep: Checkpoint[Extra]) -> None:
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
                before, after = self._all[place - 1], self._all[place]
                growth = after.machine.bytes_beyond(before.machine)
                self._sizes[place] = growth + self._size_of(after.extra) + _OVERHEAD
