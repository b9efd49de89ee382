"""Keys from a real keyboard, for a machine whose time can go back."""

from dataclasses import dataclass
from typing import Literal

from host.debugger.engine.changes import Change
from host.debugger.engine.session import Session
from vm.base.units import NEVER

Stroke = Literal["press", "hold", "release"]


@dataclass
class _Hold:
    """The cycles between which a key was held down."""

    code: int
    start: int
    end: int = NEVER


class LiveKeys:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.typed: list[Change] = []  # not yet given to the machine
        self.down: set[int] = set()  # on the real keyboard
        self._holds: list[_Hold] = []

    def take(self, stroke: Stroke, code: int) -> None:
        if stroke == "release":
            self.down.discard(code)
            return
        self.typed.append(Change(stroke, code))
        if stroke == "hold":
            self.down.add(code)

    def give(self) -> bool:
        """Hand the keys to the machine. True if that drops a future."""
        history = self._session.history
        typed, self.typed, is_new_future = self.typed, [], False
        for key in typed:
            is_new_future |= history.change(key)
            if key.deed == "hold":
                self._holds.append(_Hold(int(key.target), history.clock))
        if history.clock >= history.newest:
            self._release(history.clock)
        return is_new_future

    def _release(self, now: int) -> None:
        """Let go of keys that are up, also where their release was lost with a dropped future."""
        self._holds = [hold for hold in self._holds if hold.start <= now]
        for hold in self._holds:
            if hold.end > now and hold.code in self.down:
                hold.end = NEVER
            elif hold.end > now:
                hold.end = now
                self._session.change(Change("release", hold.code))
