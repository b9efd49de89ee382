"""A whole run in bounded memory: its start in full, and all of it as totals."""

from collections import Counter, defaultdict

import numpy as np

from host.timeline.lanes import LANE_COUNT, Spread, Stretch, Visit, tally
from host.timeline.tracker import KINDS, Tracker
from vm.board import Board
from vm.events import Event
from vm.observer import Notes

MAX_DETAIL = 100_000  # spans and marks
_COLUMNS = 2048
_TALLY_AFTER = 4096  # spans


class Timeline:
    """A Listener. Call `finish` before reading it."""

    kinds = KINDS

    def start(self, board: Board, events: list[Event]) -> None:
        self.board = board
        self.tracker = Tracker(board, events)
        self.end = 0
        self.detail = Stretch()
        self.detail_end = 0
        self.column_width = 1  # in cycles; it doubles as the run grows
        self.columns = np.zeros((2, LANE_COUNT, _COLUMNS), np.int64)  # as `tally` gives them
        self.counts: Counter[int] = Counter()  # these three are by lane
        self.latencies: defaultdict[int, Spread] = defaultdict(Spread)
        self.handler_times: defaultdict[int, Spread] = defaultdict(Spread)
        self._untallied = Stretch()

    def add_event(self, event: Event) -> None:
        self.tracker.requests.add_event(event)

    def add_notes(self, notes: Notes, now: int) -> None:
        stretch = self.tracker.follow(notes, now)
        if len(self.detail.spans) + len(self.detail.marks) < MAX_DETAIL:
            self._keep(stretch)
            self.detail_end = now
        self.end = now
        self._count(stretch.visits)
        self._untallied.spans += stretch.spans
        self._untallied.marks += stretch.marks
        if len(self._untallied.spans) >= _TALLY_AFTER:
            self._tally()

    def finish(self) -> None:
        self._tally()
        unfinished = self.tracker.unfinished()
        self._count(unfinished)
        if self.detail_end == self.end:
            self.detail.visits += unfinished

    def cycles_in(self, lane: int) -> int:
        return int(self.columns[0, lane].sum())

    @property
    def lanes(self) -> list[int]:
        """Those in which anything happened."""
        return [lane for lane in range(LANE_COUNT) if self.columns[:, lane].any()]

    def _keep(self, stretch: Stretch) -> None:
        spans = self.detail.spans
        for span in stretch.spans:
            if spans and spans[-1].lane == span.lane:
                spans[-1] = spans[-1]._replace(end=span.end)
            else:
                spans.append(span)
        self.detail.marks += stretch.marks
        self.detail.visits += stretch.visits

    def _count(self, visits: list[Visit]) -> None:
        for visit in visits:
            self.counts[visit.lane] += 1
            if visit.latency is not None:
                self.latencies[visit.lane].add(visit.latency)
            if visit.returned:
                self.handler_times[visit.lane].add(visit.cycles)

    def _tally(self) -> None:
        while self.column_width * _COLUMNS < self.end:
            halved = self.columns[..., ::2] + self.columns[..., 1::2]
            self.columns = np.concatenate([halved, np.zeros_like(halved)], axis=2)
            self.column_width *= 2
        used = max(1, -(-self.end // self.column_width))
        self.columns[..., :used] += tally(self._untallied, 0, self.column_width, used)
        self._untallied = Stretch()
