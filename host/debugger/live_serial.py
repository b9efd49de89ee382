"""The terminal as the keyboard of a machine's UART, for as long as a move runs."""

from host.debugger.engine.changes import Change
from host.debugger.engine.session import Pause, Session
from host.display.terminal.typed import TypedInput
from host.run.live import POLL_SECONDS
from host.run.pacer import Pacer
from vm.base.units import FRAME_CYCLES
from vm.events import key_sending
from vm.explain.gates import sleeps_deaf

_LONG_FRAME = 6 * FRAME_CYCLES  # between looks at a program that does not listen yet


class LiveSerial:
    def __init__(self, session: Session) -> None:
        self._session, self._board = session, session.machine.board
        self._typed: TypedInput | None = None
        self._pacer = Pacer(1.0)
        self._paced_to: int | None = None

    def attend(self, pause: Pause) -> None:
        session, board = self._session, self._board
        may_get_keys = board.listens and not (self._typed and self._typed.is_gone)
        if pause == "input":  # a whole line is read, with the terminal's own editing
            self.release()
        elif pause == "frame" and may_get_keys and board.state.clock >= session.history.newest:
            self._listen()
        # Without frames, a sleep that nothing can end is reported.
        session.paced = not board.stuck or (may_get_keys and not sleeps_deaf(board))
        session.frame_cycles = FRAME_CYCLES if may_get_keys else _LONG_FRAME

    def release(self) -> None:
        """Give the terminal back."""
        typed, self._typed, self._paced_to = self._typed, None, None
        if typed:
            typed.close()

    def _listen(self) -> None:
        """Somebody may answer the program, so its clock must not race ahead of them."""
        clock = self._board.state.clock
        if self._paced_to is None:
            self._pacer.restart()
        else:
            self._pacer.add(clock - self._paced_to)
        self._paced_to, self._typed = clock, self._typed or TypedInput()
        while True:
            for byte in self._typed.read(min(self._pacer.remaining(), POLL_SECONDS)):
                self._session.change(Change("press", key_sending(byte)))
            if not self._pacer.remaining():
                return
