"""Playing a live machine's sound, a frame at a time.

The audio device asks for samples on a thread of its own, so it never waits for the machine. A frame
is played from what the machine holds at its end. So it does not matter how the machine got there,
and once no more frames come, the sound stops.
"""

import threading
import time
from collections.abc import Callable

from host.sound.device import open_device
from host.sound.synthesizer import Synthesizer
from vm.base.units import CLOCK_HZ
from vm.board import Board
from vm.sound import SAMPLE_RATE, heard_until, played_since

_MOST_LEAD = SAMPLE_RATE * 32 // 1000  # samples by which a frame may wait for its turn
_GRACE = SAMPLE_RATE * 60 // 1000  # for which notes go on, in case the next frame is late
_HASTE = 0.995  # frames come a little early, so a lead that a stall has left wears off
_DRAIN_SECONDS = 0.08


class Speaker:
    def __init__(self) -> None:
        self._synthesizer, self._lock = Synthesizer(), threading.Lock()
        self._next = 0.0  # the sample at which the next frame is expected to begin
        self._quiet_at = 0.0  # by the wall clock
        self._close_device: Callable[[], None] | None = open_device(self._render)

    def play(self, board: Board, cycles: int, speed: float) -> None:
        """The last `cycles` that the machine has run. After its exit, its notes ring out."""
        if not self._close_device:
            return
        first, samples_per_cycle = board.state.clock - cycles, SAMPLE_RATE / CLOCK_HZ / speed
        changes = played_since(board.state, board.tones, first)
        with self._lock:
            position = self._synthesizer.position
            start = min(max(self._next, position), position + _MOST_LEAD)
            self._next = start + cycles * samples_per_cycle * _HASTE
            ring = (heard_until(board.state) - board.state.clock) * SAMPLE_RATE / CLOCK_HZ
            last = self._next + ring + _GRACE

            def sample(cycle: int) -> int:
                return int(min(start + max(cycle - first, 0) * samples_per_cycle, last))

            notes = [
                note._replace(start=sample(note.start), end=sample(note.end)) for note in changes
            ]
            self._synthesizer.add(notes)
        if ends := [note.end for note in notes if note.is_audible]:
            self._quiet_at = (
                time.monotonic() + (max(ends) - position) / SAMPLE_RATE + _DRAIN_SECONDS
            )

    def close(self, lets_it_finish: bool) -> None:
        if self._close_device:
            try:
                left = max(self._quiet_at - time.monotonic(), 0)
                time.sleep(left if lets_it_finish else min(left, 2 * _DRAIN_SECONDS))
            finally:
                self._close_device()

    def _render(self, count: int) -> bytes:
        with self._lock:
            return self._synthesizer.render(count)
