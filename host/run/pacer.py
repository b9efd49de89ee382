"""Keeping machine time in step with the wall clock."""

import time
from collections.abc import Callable

from vm.base.units import CLOCK_HZ, FRAME_CYCLES

MIN_SPEED, MAX_SPEED = 0.01, 1000.0
MAX_LAG = 0.1  # seconds to catch up on after a stall; any more would be a burst of unplayable game

_FRAME_SECONDS = FRAME_CYCLES / CLOCK_HZ
_LEAST_DRAW_GAP = 0.6 * _FRAME_SECONDS  # allows every frame at speed 1, even with some jitter


class Pacer:
    def __init__(self, speed: float = 1.0) -> None:
        self.speed = speed
        self._deadline = time.perf_counter()
        self._draw_began = self._draw_ended = float("-inf")

    def restart(self) -> None:
        """Owe nothing: the time until now is not to be caught up on."""
        self._deadline = time.perf_counter()

    def add(self, cycles: int) -> None:
        """Count from the last deadline, not from now, so that late wake-ups do not add up."""
        start = max(self._deadline, time.perf_counter() - MAX_LAG)
        self._deadline = start + cycles / CLOCK_HZ / self.speed

    def remaining(self) -> float:
        """Seconds until the wall clock has caught up with the machine."""
        return max(0.0, self._deadline - time.perf_counter())

    def draw_if_due(self, draw: Callable[[], None]) -> None:
        """Skip pictures that come too fast to be seen, or that would slow a late machine."""
        now = time.perf_counter()
        late = now > self._deadline
        if now - (self._draw_ended if late else self._draw_began) >= _LEAST_DRAW_GAP:
            self._draw_began = now
            draw()
            self._draw_ended = time.perf_counter()
