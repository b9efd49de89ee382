"""Work spread over processes. One that dies takes only its own job with it."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, TypeVar

from host.course.environment import environment

Job = TypeVar("Job")
Answer = TypeVar("Answer")

_TRIES = 2  # a job is not to blame for one death: the system may have run short of memory


class Died(NamedTuple):
    """The answer to a job whose process ended each time."""

    status: int | None


class _Worker:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(work, far_end), daemon=True)
        # A new Python would look for modules in the current folder, which may be a student's.
        with environment({"PYTHONSAFEPATH": "1"}):
            self.process.start()
        far_end.close()
        self.job = 0

    def end(self) -> int | None:
        self.process.kill()
        self.process.join()
        self.pipe.close()
        return self.process.exitcode


def run_jobs(
    work: Callable[[Job], Answer], jobs: Sequence[Job], processes: int
) -> Generator[tuple[int, Answer | Died], None, None]:
    """Each job's index and answer, as they come."""
    waiting, tries = deque(range(len(jobs))), [0] * len(jobs)
    idle: list[_Worker] = []
    busy: dict[Any, _Worker] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < processes:
                worker = idle.pop() if idle else _Worker(work)
                busy[worker.pipe], worker.job = worker, waiting.popleft()
                tries[worker.job] += 1
                with suppress(OSError):  # its death shows when the answer is read
                    worker.pipe.send(jobs[worker.job])
            for pipe in wait(list(busy)):
                worker = busy.pop(pipe)
                try:
                    answer = worker.pipe.recv()
                    idle.append(worker)
                except (EOFError, OSError):
                    answer = Died(worker.end())
                if isinstance(answer, Died) and tries[worker.job] < _TRIES:
                    waiting.append(worker.job)
                else:
                    yield worker.job, answer
    finally:
        for worker in (*idle, *busy.values()):
            worker.end()


def _serve(work: Callable[[Any], Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            pipe.send(work(pipe.recv()))
