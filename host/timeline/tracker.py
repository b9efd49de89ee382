"""From the core's notes to lanes: who had the CPU, and who was waiting for it."""

from collections import deque
from dataclasses import dataclass

from host.timeline.lanes import MAIN, MAX_TASKS, SLEEP, Stay, Stretch, Visit, lane_of
from host.timeline.requests import STORED_TO, Requests
from vm.core.state import State
from vm.events import Event
from vm.isa import BY_MNEMONIC, TRAP_CYCLES
from vm.memory_map import KEY_DATA
from vm.notes import IDLE, LOAD, STORE, TRAP, TRAP_RETURN
from vm.observer import Notes

_CHANGES_OF_LANE = TRAP | TRAP_RETURN | IDLE
KINDS = _CHANGES_OF_LANE | LOAD | STORE

_MRET_CYCLES = BY_MNEMONIC["mret"].cycles
_MAX_NESTING = 64  # handlers that never return must not pile up
_MAX_SUSPENDED = 1024


@dataclass
class _Handler:
    lane: int
    requested: int | None
    began: int
    cycles: int = -TRAP_CYCLES  # the entry is in its lane, but counts as latency

    def visit(self, end: int, returned: bool) -> Visit:
        return Visit(self.lane, self.requested, self.began, end, self.cycles, returned)


class Tracker:
    def __init__(self, state: State, events: list[Event]) -> None:
        self.requests = Requests(state, events)
        self.task_entries: set[int] = set()
        self._now = state.clock
        self._stretch = Stretch()
        self._handlers: deque[_Handler] = deque()
        self._task = self._last_task = MAIN
        self._left_at: tuple[int, int] | None = None  # pc and sp of the task that a trap stopped
        self._suspended: dict[tuple[int, int], int] = {}

    def follow(self, notes: Notes, now: int) -> Stretch:
        """What happened up to `now`. A span that goes on is continued in the next stretch."""
        chosen = _of_interest(notes)
        fields = (chosen[name].tolist() for name in ("kind", "cycle", "pc", "sp", "address"))
        for kind, cycle, pc, sp, address, value in zip(
            *fields, chosen["value"].tolist(), strict=True
        ):
            self.requests.advance(cycle)
            if kind == STORE:
                self.requests.store(cycle, address, value)
            elif kind == LOAD:
                self.requests.take_key()
            elif kind == IDLE:
                self._run_until(cycle)
                self._add_span(SLEEP, cycle + value)
            elif kind == TRAP:
                self._enter(cycle, lane_of(value), pc, sp)
            else:
                self._leave(cycle + _MRET_CYCLES, address, sp)
        self.requests.advance(now)
        self._run_until(now)
        stretch, self._stretch = self._stretch, Stretch()
        stretch.marks, self.requests.marks = self.requests.marks, []
        return stretch

    def unfinished(self) -> list[Visit]:
        return [handler.visit(self._now, returned=False) for handler in self._handlers]

    def _enter(self, cycle: int, lane: int, pc: int, sp: int) -> None:
        self._run_until(cycle)
        if not self._handlers:
            self._left_at = pc, sp
        elif len(self._handlers) == _MAX_NESTING:
            self._stretch.visits.append(self._handlers.popleft().visit(cycle, returned=False))
        self._handlers.append(_Handler(lane, self.requests.serve(lane), cycle + TRAP_CYCLES))

    def _leave(self, cycle: int, pc: int, sp: int) -> None:
        self._run_until(cycle)
        if self._handlers:  # else it starts a first task, or the watching began in a handler
            self._stretch.visits.append(self._handlers.pop().visit(cycle, returned=True))
            if not self._handlers:
                self._resume(pc, sp)

    def _resume(self, pc: int, sp: int) -> None:
        """A task is known by where it was stopped, and on which stack."""
        assert self._left_at
        places = (pc, sp), (pc - 4, sp)  # after an `ecall` it goes on at the next instruction
        if self._left_at in places:
            return
        known = next((place for place in places if place in self._suspended), None)
        if known is None and (sp == self._left_at[1] or pc == self._left_at[0]):
            return  # the handler has changed only one of the two, so it is no other task
        stopped = self._task
        if known:
            self._task = self._suspended.pop(known)
        else:
            self._task = self._last_task = min(self._last_task + 1, MAX_TASKS - 1)
        if len(self._suspended) < _MAX_SUSPENDED:
            self._suspended[self._left_at] = stopped
            if not known:
                self.task_entries.add(pc)

    def _run_until(self, cycle: int) -> None:
        if self._handlers:
            self._handlers[-1].cycles += cycle - self._now
        self._add_span(self._handlers[-1].lane if self._handlers else self._task, cycle)

    def _add_span(self, lane: int, end: int) -> None:
        if end > self._now:
            self._stretch.spans.append(Stay(lane, self._now, end))
            self._now = end


def _of_interest(notes: Notes) -> Notes:
    # A cheap sieve first, since nearly all notes are of instructions and of RAM. As signed
    # words, addresses in RAM are the lowest of all.
    near = notes["address"].astype("i4") >= KEY_DATA - 2**32
    notes = notes.compress(near | (notes["kind"].astype("u1") & _CHANGES_OF_LANE != 0))
    kinds, addresses = notes["kind"], notes["address"]
    wanted = kinds & _CHANGES_OF_LANE != 0
    wanted |= (kinds == LOAD) & (addresses == KEY_DATA) & (notes["value"] != 0)
    for address in STORED_TO:
        wanted |= (kinds == STORE) & (addresses == address)
    chosen: Notes = notes.compress(wanted)
    return chosen
