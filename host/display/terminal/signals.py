"""Signals that would leave the terminal unusable, put off until it has been restored."""

import atexit
import signal
import sys
import threading
from collections.abc import Callable

_ENDING = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


class Signals:
    def __init__(self, restore_terminal: Callable[[], None]) -> None:
        self.ending: int | None = None
        self.stop_asked = False
        self.continued = False
        self._restore_terminal = restore_terminal
        self._caught: list[int] = []

    def catch(self) -> None:
        if threading.current_thread() is not threading.main_thread():
            return
        handlers = dict.fromkeys(_ENDING, self._on_end)
        handlers |= {"SIGTSTP": self._on_stop, "SIGCONT": self._on_continue}
        for name, handler in handlers.items():
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, handler)
                self._caught.append(number)

    def stop(self) -> None:
        """Stop as Ctrl-Z would have, and return when the shell continues the job."""
        self.stop_asked = False
        if sys.platform != "win32":
            handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, handler)

    def release(self) -> None:
        for number in self._caught:
            # A hang-up comes from the kernel and the shell both, and must not cost the recording.
            hung_up = number == getattr(signal, "SIGHUP", None) == self.ending
            signal.signal(number, signal.SIG_IGN if hung_up else signal.SIG_DFL)
        if self.ending:
            atexit.register(_die_of, self.ending)  # once the run's files have been written

    def hang_up(self) -> None:
        """The terminal has gone, which can be seen before its signal comes."""
        self.ending = self.ending or getattr(signal, "SIGHUP", signal.SIGTERM)

    def _on_end(self, number: int, frame: object) -> None:
        if self.ending and number != getattr(signal, "SIGHUP", None):
            self._restore_terminal()  # asked twice: the run is stuck, perhaps on a full pipe
            _die_of(number)
        self.ending = number

    def _on_stop(self, number: int, frame: object) -> None:
        self.stop_asked = True

    def _on_continue(self, number: int, frame: object) -> None:
        self.continued = True


def _die_of(number: int) -> None:
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
