"""Running moves to their end in a process that can block: with Ctrl-C, input and a window."""

from collections.abc import Callable
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from host.debugger.engine.moves import run_slice
from host.debugger.engine.session import Halt, Move, Pause, Session
from host.debugger.live_window import LiveWindow
from vm.base.ctrl_c import ctrl_c_calls

if TYPE_CHECKING:
    from host.debugger.live_serial import LiveSerial


class Driver:
    def __init__(
        self,
        session: Session,
        read_input: Callable[[], bytes | None] = lambda: None,
        on_pause: Callable[[Pause], None] = lambda pause: None,
    ) -> None:
        """`read_input` gives the console a line, or no bytes at the end of input, or None."""
        self.session, self._read_input, self._on_pause = session, read_input, on_pause
        self.window = LiveWindow(session, self.interrupt)  # closed, until a front end opens it
        self._serial: LiveSerial | None = None
        # These two outlast a move, which may end for another reason first.
        self.interrupted = False
        self.signalled = False  # it was by Ctrl-C
        self._reading = False

    def take_typing(self) -> None:
        """From now on, what is typed at the terminal during a move goes to the UART."""
        from host.debugger.live_serial import LiveSerial

        self._serial = LiveSerial(self.session)

    def switch_to(self, session: Session) -> None:
        self.session = session
        self.window.switch_to(session)
        if self._serial:
            self.take_typing()

    def run(self, move: Move) -> Halt:
        try:
            return self._run(move)
        finally:
            if self._serial:
                self._serial.release()

    def _run(self, move: Move) -> Halt:
        self.interrupted = self.signalled = False
        with ctrl_c_calls(self._on_ctrl_c), closing(move):
            while not isinstance(pause := run_slice(move), Halt):
                self.window.attend(pause)
                self._on_pause(pause)
                if self._serial:
                    self._serial.attend(pause)
                if pause == "input":
                    self._feed_console()
                if self.interrupted and pause != "frame":  # after a frame it may be complete
                    return Halt("interrupted")
            return pause

    def interrupt(self) -> None:
        self.interrupted = True

    def _feed_console(self) -> None:
        line = None
        with suppress(KeyboardInterrupt):
            try:
                self._reading = True
                line = None if self.interrupted else self._read_input()
            finally:
                self._reading = False
        if line is not None:
            self.session.feed(line)

    def _on_ctrl_c(self) -> None:
        self.interrupted = self.signalled = True
        if self._reading:
            raise KeyboardInterrupt
