"""Job control: Ctrl-Z, and going on after it.

The signals that end a process are not here: the command makes them exceptions, which close the
display.
"""

import signal
import sys
from contextlib import ExitStack

from host.base.signals import catch
from vm.base.ctrl_c import can_set_handlers


class Signals:
    def __init__(self) -> None:
        self.stop_asked = False
        self.continued = False
        self._undo = ExitStack()

    def catch(self) -> None:
        catch("SIGTSTP", self._on_stop, self._undo)
        catch("SIGCONT", self._on_continue, self._undo)

    def release(self) -> None:
        self._undo.close()

    def stop(self) -> None:
        """Stop as Ctrl-Z would have, and return when the shell continues the job."""
        self.stop_asked = False
        if sys.platform != "win32" and signal.getsignal(signal.SIGTSTP) == self._on_stop:
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, self._on_stop)

    def _on_stop(self, number: int, frame: object) -> None:
        self.stop_asked = True  # not at once, which might be in the middle of a picture

    def _on_continue(self, number: int, frame: object) -> None:
        self.continued = True


def ignore_hang_up() -> None:
    """For when the terminal has gone: its signals must not interrupt the saving of the run."""
    if sys.platform != "win32" and can_set_handlers():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
