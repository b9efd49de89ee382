"""Since when each source of interrupts has been asking, worked out from the device accesses."""

from collections import deque

from host.timeline.lanes import KEYBOARD, SOFTWARE, TIMER, Mark
from vm.core.state import KEY_QUEUE_SIZE, State
from vm.events import Event, key_name
from vm.isa import BY_MNEMONIC, WORD
from vm.memory_map import MSIP, MTIMECMP

STORED_TO = (MTIMECMP, MTIMECMP + 4, MSIP)
_STORE_CYCLES = BY_MNEMONIC["sw"].cycles


class Requests:
    def __init__(self, state: State, events: list[Event]) -> None:
        now = state.clock
        self.marks: list[Mark] = []  # for the caller to take
        self._typed: deque[Event] = deque()
        self._coming = deque(sorted(filter(_is_arrival, events), key=lambda event: event.cycle))
        self._arrivals = deque([now] * state.key_count)  # of the keys in the queue
        for n in range(state.key_count):
            code = state.keys[(state.key_first + n) % KEY_QUEUE_SIZE]
            self.marks.append(Mark(KEYBOARD, now, key_name(code)))
        self._software_since = now if state.msip else None
        self._set_deadline(state.mtimecmp_high << 32 | state.mtimecmp_low, now)

    def add_event(self, event: Event) -> None:
        if _is_arrival(event):
            self._typed.append(event)

    def advance(self, now: int) -> None:
        """Let the keys and the deadline up to this cycle come."""
        for events in (self._coming, self._typed):  # at one cycle, the script's come first
            while events and events[0].cycle <= now:
                self._arrive(events.popleft())
        if self._deadline_ahead and self._timer_since <= now:
            self._mark_deadline()

    def take_key(self) -> None:
        if self._arrivals:
            self._arrivals.popleft()

    def store(self, cycle: int, address: int, value: int) -> None:
        done = cycle + _STORE_CYCLES
        if address == MTIMECMP:
            self._set_deadline(self._deadline & ~WORD | value, done)
        elif address == MTIMECMP + 4:
            self._set_deadline(value << 32 | self._deadline & WORD, done)
        elif not value & 1:
            self._software_since = None
        elif self._software_since is None:
            self._software_since = done
            self.marks.append(Mark(SOFTWARE, done, "MSIP set"))

    def serve(self, lane: int) -> int | None:
        """A trap is taken. When was it asked for?"""
        if lane == TIMER:
            if not self._deadline_marked:
                self._mark_deadline()
            return self._timer_since
        if lane == KEYBOARD and self._arrivals:
            return self._arrivals[0]
        return self._software_since if lane == SOFTWARE else None

    def _arrive(self, event: Event) -> None:
        label = key_name(event.value)
        if len(self._arrivals) < KEY_QUEUE_SIZE:
            self._arrivals.append(event.cycle)
        else:
            label += " (dropped)"
        self.marks.append(Mark(KEYBOARD, event.cycle, label))

    def _set_deadline(self, deadline: int, now: int) -> None:
        self._deadline = deadline
        self._timer_since = max(deadline, now)
        # One in the past is mostly half written, or the 0 of reset: it counts only if it traps.
        self._deadline_ahead = deadline > now
        self._deadline_marked = False

    def _mark_deadline(self) -> None:
        self.marks.append(Mark(TIMER, self._timer_since, "deadline"))
        self._deadline_ahead, self._deadline_marked = False, True


def _is_arrival(event: Event) -> bool:
    return event.action in ("press", "hold")
