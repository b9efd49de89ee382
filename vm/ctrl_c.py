"""Making Ctrl-C wait for the end of a slice, so that it never leaves half an instruction done."""

import signal
import threading


class CtrlC:
    """A context in which KeyboardInterrupt is raised only while `deferring` is false."""

    def __init__(self) -> None:
        self._deferring = False
        self._pressed = False
        self._installed = False

    def __enter__(self) -> "CtrlC":
        # A program that has set its own handler keeps it.
        self._installed = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if self._installed:
            signal.signal(signal.SIGINT, self._on_signal)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._installed:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def defer(self) -> None:
        self._deferring = True

    def allow(self) -> None:
        self._deferring = False
        if self._pressed:
            self._pressed = False
            raise KeyboardInterrupt

    def _on_signal(self, *details: object) -> None:
        if not self._deferring:
            raise KeyboardInterrupt
        self._pressed = True
