"""The one paced loop: a machine that keeps to the wall clock, with a display and a speaker."""

import time
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from host.display.interface import Display, Input, Status
from host.run.controls import Controls
from host.run.pacer import Pacer
from vm.machine import Machine

if TYPE_CHECKING:
    from host.sound.speaker import Speaker

POLL_SECONDS = 0.02


class LiveRun(ABC):
    machine: Machine

    def __init__(self, speed: float = 1.0) -> None:
        self._display: Display | None = None
        self._speaker: Speaker | None = None
        self._pacer = Pacer(speed)
        self._controls = Controls(self._pacer)
        self._polled_at = 0.0

    @abstractmethod
    def _accept(self, item: Input) -> None:
        """Every key and command from the display comes through here."""

    @abstractmethod
    def _status(self, banner: str) -> Status:
        """What to show beside the screen."""

    def _pace(self, cycles: int) -> None:
        """After the machine has run for `cycles`: draw, and take input until they are over."""
        self._play(cycles)
        self._pacer.add(cycles)
        self.machine.board.has_time_to_spare = self._pacer.remaining() > 0
        self._pacer.draw_if_due(self._show)
        self._take_input(0)
        while self._pacer.remaining() and not self._controls.leaving:
            self._take_input(min(self._pacer.remaining(), POLL_SECONDS))
            if self._pacer.remaining() > POLL_SECONDS:
                self._show()  # in slow motion the window must still answer at once

    def _play(self, cycles: int) -> None:
        """Opening the speaker takes a moment, so one that may be needed is opened at the start."""
        board = self.machine.board
        is_needed = self._speaker or board.tones.total or "SOUND" in board.rom.symbols
        if self._controls.is_muted or not is_needed:
            return
        if not self._speaker:
            from host.sound.speaker import Speaker

            self._speaker = Speaker()
            self._pacer.restart()
        self._speaker.play(board, cycles, self._pacer.speed)

    def _close_speaker(self, lets_it_finish: bool = False) -> None:
        if speaker := self._speaker:
            self._speaker = None
            speaker.close(lets_it_finish)

    def _show(self, banner: str = "") -> None:
        if self._display:
            self._display.show(self.machine.screen, self._status(banner))

    def _take_input(self, timeout: float) -> None:
        for item in self._display.poll(timeout) if self._display else ():
            self._accept(item)
        self._polled_at = time.monotonic()
