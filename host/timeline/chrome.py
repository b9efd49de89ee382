"""A history in the Chrome trace format, which Perfetto opens. Each lane is a thread."""

import json
import math
from collections.abc import Iterator

from host.timeline.history import Timeline
from host.timeline.lanes import LANE_COUNT, NAMES
from vm.base.units import CLOCK_HZ

_Event = dict[str, object]


def to_chrome_trace(history: Timeline) -> bytes:
    events = ",\n".join(json.dumps(event, separators=(",", ":")) for event in _events(history))
    return f'{{"displayTimeUnit":"ns","traceEvents":[\n{events}\n]}}\n'.encode()


def _events(history: Timeline) -> Iterator[_Event]:
    detail = history.detail
    yield {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": history.board.rom.name}}
    for lane in history.lanes:
        yield from _thread(lane, NAMES[lane])
        if history.latencies[lane].count:
            yield from _thread(lane + LANE_COUNT, f"{NAMES[lane]} latency")
    for lane, start, end in detail.spans:
        yield _slice(lane, NAMES[lane], start, end, end - start)
    for lane, cycle, label in detail.marks:
        yield _event("i", lane, label, cycle) | {"s": "t", "args": {"cycle": cycle}}
    drawn_to = [0] * LANE_COUNT  # slices of one thread must not overlap, and waits can
    for visit in sorted(detail.visits, key=lambda visit: visit.began):
        if visit.requested is not None:
            start, drawn_to[visit.lane] = max(visit.requested, drawn_to[visit.lane]), visit.began
            latency = visit.began - visit.requested
            yield _slice(visit.lane + LANE_COUNT, "latency", start, visit.began, latency)


def _thread(track: int, name: str) -> Iterator[_Event]:
    thread = {"ph": "M", "pid": 1, "tid": _thread_id(track)}
    yield thread | {"name": "thread_name", "args": {"name": name}}
    yield thread | {"name": "thread_sort_index", "args": {"sort_index": _thread_id(track)}}


def _slice(track: int, name: str, start: int, end: int, cycles: int) -> _Event:
    details = {"dur": _microseconds(end - start), "args": {"cycle": start, "cycles": cycles}}
    return _event("X", track, name, start) | details


def _event(phase: str, track: int, name: str, cycle: int) -> _Event:
    return {
        "ph": phase,
        "name": name,
        "pid": 1,
        "tid": _thread_id(track),
        "ts": _microseconds(cycle),
    }


def _thread_id(track: int) -> int:
    """A lane's latencies come just below it."""
    is_latency, lane = divmod(track, LANE_COUNT)
    return 1 + 2 * lane + is_latency


def _microseconds(cycles: int) -> float:
    """Perfetto multiplies by 1000 and cuts off the fraction, so this must never fall short."""
    nanoseconds = cycles * 1_000_000_000 // CLOCK_HZ
    time = nanoseconds / 1000
    return time if time * 1000 >= nanoseconds else math.nextafter(time, math.inf)
