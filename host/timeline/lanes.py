"""What a timeline is made of. Each cycle of a run lies in exactly one lane."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vm import causes

MAX_TASKS = 8  # the last lane takes all later tasks too

# Lanes, from the top. Those before TIMER are tasks: in machine mode, and then in user mode.
MAIN, USER, TIMER = 0, MAX_TASKS, 2 * MAX_TASKS
KEYBOARD, EXTERNAL, SOFTWARE, SYSTEM_CALL, ECALL, EXCEPTION, SLEEP = range(TIMER + 1, TIMER + 8)
USERS = range(USER, TIMER)
LANE_COUNT = SLEEP + 1

NAMES = (
    "main",
    *(f"task {number}" for number in range(2, MAX_TASKS)),
    "other tasks",
    "user",
    *(f"user {number}" for number in range(2, MAX_TASKS)),
    f"user {MAX_TASKS}+",
    *("timer", "keyboard", "external", "software", "system call", "ecall", "exception", "sleep"),
)
_BY_SOURCE = {
    causes.TIMER: TIMER,
    causes.KEYBOARD: KEYBOARD,
    causes.EXTERNAL: EXTERNAL,
    causes.SOFTWARE: SOFTWARE,
}
_BY_EXCEPTION = {causes.USER_CALL: SYSTEM_CALL, causes.ENVIRONMENT_CALL: ECALL}


def lane_of(cause: int, sources: Mapping[int, causes.Source]) -> int:
    return _BY_SOURCE[sources[cause]] if cause in sources else _BY_EXCEPTION.get(cause, EXCEPTION)


class Stay(NamedTuple):
    lane: int
    start: int
    end: int


class Mark(NamedTuple):
    """A request: a deadline came, a key arrived, the UART asked, or MSIP was set."""

    lane: int
    cycle: int
    label: str


class Visit(NamedTuple):
    """One trap, from its request to the end of its `mret`."""

    lane: int
    requested: int | None  # None for an exception
    began: int  # the handler's first instruction
    end: int
    cycles: int  # that the handler itself ran
    returned: bool

    @property
    def latency(self) -> int | None:
        return None if self.requested is None else self.began - self.requested


@dataclass
class Stretch:
    """What happened in a part of a run."""

    spans: list[Stay] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)


@dataclass
class Spread:
    count: int = 0
    total: int = 0
    least: int = 0
    most: int = 0

    def add(self, value: int) -> None:
        self.least = min(self.least, value) if self.count else value
        self.most = max(self.most, value)
        self.count += 1
        self.total += value


def tally(stretch: Stretch, start: int, width: int, columns: int) -> NDArray[np.int64]:
    """Busy cycles and marks, as 2 x lanes x columns. Columns are `width` cycles from `start`."""
    counts = np.zeros((2, LANE_COUNT, columns), np.int64)
    spans: NDArray[Any] = np.array(stretch.spans, np.int64).reshape(-1, 3)
    edges = start + width * np.arange(columns + 1, dtype=np.int64)
    for lane in np.unique(spans[:, 0]):
        _, starts, ends = spans[spans[:, 0] == lane].T
        # Before each edge: all the spans that have begun, less what the last one has left to run.
        begun = np.searchsorted(starts, edges)
        whole = np.concatenate([[0], np.cumsum(ends - starts)])[begun]
        left = np.maximum(np.concatenate([[start], ends])[begun] - edges, 0)
        counts[0, lane] = np.diff(whole - left)
    for lane, cycle, _ in stretch.marks:
        if cycle >= start:
            counts[1, lane, min((cycle - start) // width, columns - 1)] += 1
    return counts


def percent(part: int, whole: int) -> str:
    """Never 0.0% for something, nor 100.0% for less than all."""
    share = 100 * part / max(whole, 1)
    if 0 < share < 0.05:
        return "<0.1%"
    return ">99.9%" if share >= 99.95 and part < whole else f"{share:.1f}%"
