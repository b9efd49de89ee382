"""Where a run's cycles went, found by a second machine that repeats it in spare time.

So the timeline and the profile never slow the machine that a person is playing.
"""

import time
from array import array
from collections.abc import Callable

import numpy as np

from host.debugger.engine.history import History
from host.timeline import lanes
from host.timeline.profile import Profile
from host.timeline.tracker import CHANGES_OF_LANE, Tracker
from vm.machine import Machine
from vm.observer import Notes

MOST_STAYS = 1_000_000
_PIECE_SECONDS = 0.002


class Rerun:
    """A subclass says which notes it wants, and what it makes of them."""

    kinds = 0

    def __init__(self, boot: Callable[[], Machine], followed: History) -> None:
        self._boot, self._followed = boot, followed
        self._piece = 2000  # busy cycles
        self._begin()

    @property
    def clock(self) -> int:
        return self._history.clock

    @property
    def is_behind(self) -> bool:
        return self.clock < self._followed.newest and not self._is_stuck

    def fork(self, cycle: int) -> None:
        """All that came after this cycle has been dropped."""
        if cycle < self.clock or self._is_stuck:
            self._begin()

    def work(self, deadline: float) -> None:
        history = self._history
        while self.is_behind and (started := time.perf_counter()) < deadline:
            before, busy_bound = history.clock, history.busy + self._piece
            stop = history.advance(self._followed.newest, busy_bound)
            self._is_stuck = history.clock == before and stop.reason != "breakpoint"
            if time.perf_counter() - started > _PIECE_SECONDS:
                self._piece = max(self._piece // 2, 500)
            elif history.busy >= busy_bound:
                self._piece *= 2
        history.checkpoints.keep_newest(1)  # it never goes back

    def _begin(self) -> None:
        self._history = history = History(self._boot(), lambda descriptor, data: None)
        self._is_stuck = False
        history.expect(self._followed.changes)
        history.observation.plan.log_kinds = self.kinds
        history.observation.on_notes = self._add_notes

    def _add_notes(self, notes: Notes) -> None:
        raise NotImplementedError


class LineSurvey(Rerun):
    kinds = Profile.kinds

    def _begin(self) -> None:
        super()._begin()
        self.profile = Profile()
        self.profile.start(self._history.machine.board, [])

    def _add_notes(self, notes: Notes) -> None:
        self.profile.add_notes(notes, self.clock)


class LaneSurvey(Rerun):
    kinds = CHANGES_OF_LANE

    def __init__(self, boot: Callable[[], Machine], followed: History) -> None:
        # For each lane, a graph of its cycles so far against the clock, by its corners.
        self._corners: dict[int, tuple[array[float], array[float]]] = {}
        self._stays = 0
        self.known = 0  # the cycle that the lanes reach
        super().__init__(boot, followed)

    @property
    def is_full(self) -> bool:
        return self._stays >= MOST_STAYS

    @property
    def is_behind(self) -> bool:
        return super().is_behind and not self.is_full

    def fork(self, cycle: int) -> None:
        """What came before stays on show, while the machine runs up to there again."""
        super().fork(cycle)
        self.known = min(self.known, cycle)
        for clocks, sums in self._corners.values():
            while clocks and clocks[-2] >= cycle:
                del clocks[-2:], sums[-2:]
                self._stays -= 1
            if clocks and clocks[-1] > cycle:
                clocks[-1], sums[-1] = cycle, sums[-2] + cycle - clocks[-2]

    def work(self, deadline: float) -> None:
        super().work(deadline)
        self._add_notes(self._history.machine.board.memory.array("notes")[:0])

    def shares(self, start: int, end: int, columns: int) -> dict[str, bytes]:
        """How much of each column each lane has, from 0 to 255. Only nothing is 0."""
        edges, shares = np.linspace(start, end, columns + 1), {}
        for lane, (clocks, sums) in sorted(self._corners.items()):
            if clocks:
                spent = np.diff(np.interp(edges, np.frombuffer(clocks), np.frombuffer(sums)))
                share = np.ceil(255 * spent * columns / (end - start) - 1e-6).clip(0, 255)
                shares[lanes.NAMES[lane]] = share.astype(np.uint8).tobytes()
        return shares

    def _begin(self) -> None:
        super()._begin()
        self._tracker = Tracker(self._history.machine.board, [])

    def _add_notes(self, notes: Notes) -> None:
        for lane, start, end in self._tracker.follow(notes, self.clock).spans:
            if end <= self.known:
                continue
            start, self.known = max(start, self.known), end
            clocks, sums = self._corners.setdefault(lane, (array("d"), array("d")))
            total = sums[-1] if sums else 0
            if clocks and clocks[-1] == start:
                clocks[-1], sums[-1] = end, total + end - start
            else:
                clocks.extend((start, end))
                sums.extend((total, total + end - start))
                self._stays += 1
