"""Being told to end, or losing the terminal, stops a run as tidily as Ctrl-C does."""

import signal
import threading
from types import FrameType
from typing import Any


class EndLikeCtrlC:
    """A context in which SIGTERM and SIGHUP act as SIGINT. `received` is the one that came."""

    def __init__(self) -> None:
        self.received: int | None = None
        self._replaced: list[int] = []

    def __enter__(self) -> "EndLikeCtrlC":
        if threading.current_thread() is threading.main_thread():
            for name in ("SIGTERM", "SIGHUP"):
                number = getattr(signal, name, None)
                if number and signal.getsignal(number) is signal.SIG_DFL:  # not under `nohup`
                    signal.signal(number, self._on_signal)
                    self._replaced.append(number)
        return self

    def __exit__(self, *exception: object) -> None:
        for number in self._replaced:
            signal.signal(number, signal.SIG_DFL)

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        if self.received:  # a second one must not cut short the saving that the first began
            return
        self.received = number
        # A running machine has a handler of its own there, which waits for a whole instruction.
        on_ctrl_c: Any = signal.getsignal(signal.SIGINT)
        (on_ctrl_c if callable(on_ctrl_c) else signal.default_int_handler)(signal.SIGINT, frame)
