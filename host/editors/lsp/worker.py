"""The one thread that assembles, so that the server always goes on listening."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

_LONGEST_TURN = 1.5  # seconds. After that, a job makes way for a question about another document


class GivenUp(BaseException):
    """A job was stopped midway. It is no Exception, so that nothing on the way catches it."""


@dataclass(eq=False)
class _Errand:
    is_wanted: bool = True
    ends_at: float = 0
    about: str = ""


class WorkerThread:
    """Jobs run in order, and call `on_work` often."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._turn = _Errand()
        self._unfinished: set[_Errand] = set()
        self._urgent: set[_Errand] = set()

    def start(self, job: Callable[[], T], urgent_for: str = "") -> asyncio.Future[T]:
        """`urgent_for` is the URI of the document that someone awaits an answer about."""
        turn = _Errand(about=urgent_for)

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
        if urgent_for:
            self._urgent.add(turn)
        future = asyncio.get_running_loop().run_in_executor(self._thread, run)
        future.add_done_callback(finish)
        return future

    def give_up(self) -> None:
        """Each job that has not finished raises GivenUp."""
        for turn in self._unfinished:
            turn.is_wanted = False

    def turn_to(self, uri: str) -> None:
        """A job tells which document it is now working on."""
        self._turn.about = uri

    def on_work(self) -> None:
        turn = self._turn
        is_late = self._urgent and time.monotonic() > turn.ends_at
        if not turn.is_wanted or (
            is_late and any(it.about != turn.about for it in [*self._urgent])
        ):
            raise GivenUp
