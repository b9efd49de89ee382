"""The one thread that assembles, so that the server always goes on listening."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

_LONGEST_TURN = 1.5  # seconds. After that, a job makes way for one that is urgent


class GivenUp(BaseException):
    """A job was stopped midway. It is no Exception, so that nothing on the way catches it."""


@dataclass(eq=False)
class _Errand:
    is_wanted: bool = True
    ends_at: float = 0


class WorkerThread:
    """Jobs run in order, and call `on_work` often."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._turn = _Errand()
        self._unfinished: set[_Errand] = set()
        self._urgent: set[_Errand] = set()

    def start(self, job: Callable[[], T], *, is_urgent: bool = False) -> asyncio.Future[T]:
        turn = _Errand()

        def run() -> T:
            self._urgent.discard(turn)
            self._turn, turn.ends_at = turn, time.monotonic() + _LONGEST_TURN
            self.on_work()
            return job()

        def finish(_: object) -> None:
            turn.is_wanted = False  # if it was cancelled, it may still be running
            self._unfinished.discard(turn)
            self._urgent.discard(turn)

        self._unfinished.add(turn)
        if is_urgent:
            self._urgent.add(turn)
        future = asyncio.get_running_loop().run_in_executor(self._thread, run)
        future.add_done_callback(finish)
        return future

    def give_up(self) -> None:
        """Each job that has not finished raises GivenUp."""
        for turn in self._unfinished:
            turn.is_wanted = False

    def on_work(self) -> None:
        turn = self._turn
        if not turn.is_wanted or (self._urgent and time.monotonic() > turn.ends_at):
            raise GivenUp
