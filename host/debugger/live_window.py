"""`vmdbg --window`: the live screen beside the prompt, and keys from it."""

import time
from collections.abc import Callable

from host.debugger.engine.keys import LiveKeys
from host.debugger.engine.session import Pause, Session
from host.display import open_window
from host.display.interface import Control, Input, Key, Status
from host.run.live import POLL_SECONDS, LiveRun
from vm import engine
from vm.base.units import FRAME_CYCLES
from vm.explain.gates import sleeps_deaf

_UNPACED_SECONDS = 0.05  # between looks at the window during a move that has no frames
_NOTICE_SECONDS = 3.0
_NOTICES = {
    Control.HELP: "Esc stops, F3 slower, F4 faster, F7 sound, F12 screenshot",
    Control.RESET: "To start again, type run at the prompt",
    Control.TIMELINE: "The timeline is in vmrun's window",
}


class LiveWindow(LiveRun):
    def __init__(self, session: Session, interrupt: Callable[[], None]) -> None:
        super().__init__()
        self._session, self.machine, self._interrupt = session, session.machine, interrupt
        self._paced_to = 0
        self._notice_ends = 0.0
        self._notice = ""
        self._keys = LiveKeys(session)

    @property
    def is_open(self) -> bool:
        return self._display is not None

    def open(self, scale: int | None = None, is_muted: bool = False) -> None:
        self._display = open_window(self.machine.rom.name, scale)
        self._controls.screenshot_scale = scale or 1
        self._controls.is_muted = is_muted
        engine.prepare(True, self.machine.board.memory)  # now, and not as a stall during play
        self._session.paced = True
        self.refresh()

    def switch_to(self, session: Session) -> None:
        self._session, self.machine, self._keys = session, session.machine, LiveKeys(session)
        session.paced = self.is_open
        self._close_speaker()  # which has followed the old machine's notes

    def close(self) -> None:
        """The debugger goes on without the window, at full speed."""
        if display := self._display:
            self._display, self._session.paced = None, False
            self._keys.down.clear()
            display.close()
            self._close_speaker()

    def refresh(self) -> None:
        """Show the screen and take keys, while the machine stands still."""
        if self._in_the_past():
            self._keys.typed.clear()  # typed while it was rewinding, so not meant for this moment
        self._take_input(0)
        self._give_keys()
        self._show()
        self._paced_to = self.machine.cycles
        self._pacer.restart()

    def attend(self, pause: Pause) -> None:
        """The same, in the middle of a move."""
        if self._display and pause == "frame":
            passed, self._paced_to = self.machine.cycles - self._paced_to, self.machine.cycles
            if sleeps_deaf(self.machine.board):
                self._announce("Asleep, and nothing can wake it. Esc stops", 10 * POLL_SECONDS)
            self._controls.wants_close = False
            self._pace(passed if 0 < passed < FRAME_CYCLES else FRAME_CYCLES)
            self._give_keys()
        elif time.monotonic() - self._polled_at >= _UNPACED_SECONDS:
            self._show()
            self._take_input(0)

    def _status(self, banner: str) -> Status:
        return self._controls.status(self._notice if time.monotonic() < self._notice_ends else "")

    def _accept(self, item: Input) -> None:
        match item:
            case Key(action, code):
                self._keys.take(action, code)
            case Control.ESCAPE | Control.PAUSE | Control.CLOSE:
                self._controls.wants_close = True  # which ends the wait for this frame
                self._interrupt()
                if item is Control.CLOSE:
                    self.close()
            case Control.HELP | Control.RESET | Control.TIMELINE:
                self._announce(_NOTICES[item])
            case Control():
                self._controls.obey(item, self.machine)

    def _give_keys(self) -> None:
        if self._keys.give():
            self._announce("This key starts a new future")

    def _in_the_past(self) -> bool:
        return self.machine.cycles < self._session.history.newest

    def _announce(self, notice: str, seconds: float = _NOTICE_SECONDS) -> None:
        self._notice, self._notice_ends = notice, time.monotonic() + seconds
