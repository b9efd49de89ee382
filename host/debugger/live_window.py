"""`vmdbg --window`: the live screen beside the prompt, and keys from it."""

import time
from dataclasses import dataclass
from operator import methodcaller

from host.debugger.engine.session import Session
from host.display import open_window
from host.display.interface import Control, Display, Key
from host.run.controls import Controls
from host.run.pacer import Pacer
from vm import engine
from vm.base.units import FRAME_CYCLES, NEVER
from vm.causes import KEYBOARD
from vm.explain.gates import gates_of

_POLL_SECONDS = 0.02
_UNPACED_SECONDS = 0.05  # between looks at the window during a move that has no frames
_NOTICE_SECONDS = 3.0
_NOTICES = {
    Control.HELP: "Esc stops, F3 slower, F4 faster, F12 screenshot",
    Control.RESET: "To start again, type run at the prompt",
    Control.TIMELINE: "The timeline is in vmrun's window",
}


@dataclass
class _Hold:
    """The cycles between which the window held a key down."""

    code: int
    start: int
    end: int = NEVER


class LiveWindow:
    def __init__(self, session: Session, scale: int | None = None) -> None:
        self._session, self._machine = session, session.machine
        self._display: Display | None = open_window(self._machine.rom.name, scale)
        self._pacer = Pacer()
        self._controls = Controls(self._pacer, scale or 1)
        self._paced_to = self._machine.cycles
        self._polled_at = self._notice_ends = 0.0
        self._notice = ""
        self._typed: list[Key] = []  # not yet given to the machine
        self._down: set[int] = set()  # on the real keyboard
        self._holds: list[_Hold] = []
        engine.prepare(True)  # now, and not as a stall in the middle of play
        session.on_frame = self._on_frame
        session.on_progress.append(self._on_progress)
        self.refresh()

    def refresh(self) -> None:
        """Show the screen and take keys, while the machine stands still."""
        if self._in_the_past():
            self._typed.clear()  # typed while it was rewinding, so not meant for this moment
        self._poll(0)
        self._give_keys()
        self._show()
        self._paced_to = self._machine.cycles
        self._pacer.restart()

    def close(self) -> None:
        """The debugger goes on without the window, at full speed."""
        if display := self._display:
            self._display = self._session.on_frame = None
            self._session.on_progress.remove(self._on_progress)
            self._down.clear()
            display.close()

    def _on_frame(self) -> None:
        cycles = self._machine.cycles
        passed, self._paced_to = cycles - self._paced_to, cycles
        self._pacer.add(passed if 0 < passed < FRAME_CYCLES else FRAME_CYCLES)
        board = self._machine.board
        if board.stuck and not gates_of(board.state, KEYBOARD).can_wake:
            self._announce("Asleep, and nothing can wake it. Esc stops", 10 * _POLL_SECONDS)
        self._pacer.draw_if_due(self._show)
        going = self._poll(0)
        while going and (left := self._pacer.remaining()):
            going = self._poll(min(left, _POLL_SECONDS))
        self._give_keys()

    def _on_progress(self) -> None:
        if time.monotonic() - self._polled_at >= _UNPACED_SECONDS:
            self._show()
            self._poll(0)

    def _show(self) -> None:
        if self._display:
            notice = self._notice if time.monotonic() < self._notice_ends else ""
            self._display.show(self._machine.screen, self._controls.status(notice))

    def _poll(self, timeout: float) -> bool:
        """Take the window's input. False if it asks for the run to stop."""
        going = True
        for item in self._display.poll(timeout) if self._display else ():
            match item:
                case Key("release", code):
                    self._down.discard(code)
                case Key(action, code):
                    self._typed.append(item)
                    if action == "hold":
                        self._down.add(code)
                case Control.ESCAPE | Control.PAUSE | Control.CLOSE:
                    going = False
                    self._session.interrupt()
                    if item is Control.CLOSE:
                        self.close()
                case Control.HELP | Control.RESET | Control.TIMELINE:
                    self._announce(_NOTICES[item])
                case Control():
                    self._controls.obey(item, self._machine)
        self._polled_at = time.monotonic()
        return going

    def _give_keys(self) -> None:
        typed, self._typed = self._typed, []
        for action, code in typed:
            if self._session.change(methodcaller(action, code)):
                self._announce("This key starts a new future")
            if action == "hold":
                self._holds.append(_Hold(code, self._machine.cycles))
        if not self._in_the_past():
            self._release_keys()

    def _release_keys(self) -> None:
        """Let go of keys that are up, also where their release was lost with a dropped future."""
        now = self._machine.cycles
        self._holds = [hold for hold in self._holds if hold.start <= now]
        for hold in self._holds:
            if hold.end > now and hold.code in self._down:
                hold.end = NEVER
            elif hold.end > now:
                hold.end = now
                self._session.change(methodcaller("release", hold.code))

    def _in_the_past(self) -> bool:
        return self._machine.cycles < self._session.history.newest

    def _announce(self, notice: str, seconds: float = _NOTICE_SECONDS) -> None:
        self._notice, self._notice_ends = notice, time.monotonic() + seconds
