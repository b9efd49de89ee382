"""What the host's own keys do: help, pause, speed, sound, screenshots, reset and close."""

import itertools
import os
import time
from pathlib import PurePath

from host.display.interface import Control, Status
from host.run.pacer import Pacer
from vm.base.files import write_whole
from vm.machine import Machine

_SPEEDS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16)
_NOTICE_SECONDS = 2.0


class Controls:
    def __init__(self, pacer: Pacer) -> None:
        self.wants_reset = False
        self.wants_close = False
        self.wants_strip = False
        self.is_muted = False
        self.screenshot_scale = 1
        self._pacer = pacer
        self._speeds = sorted({*_SPEEDS, pacer.speed})
        self._paused = False
        self._help = False
        self._notice = ""
        self._notice_ends = 0.0

    @property
    def halted(self) -> bool:
        """Whether the machine is to stand still."""
        return self._paused or self._help

    @property
    def leaving(self) -> bool:
        """Whether this machine is finished with."""
        return self.wants_reset or self.wants_close

    def status(self, banner: str = "") -> Status:
        """What to show, where `banner` is what the run loop has to say."""
        if time.monotonic() < self._notice_ends:
            banner = self._notice
        return Status(self._help, banner or ("Paused. F2 resumes" if self._paused else ""))

    def obey(self, command: Control, machine: Machine) -> None:
        self._notice_ends = 0.0
        match command:
            case Control.HELP:
                self._help = not self._help
            case Control.ESCAPE if self._help:
                self._help = False
            case Control.ESCAPE | Control.CLOSE:
                self.wants_close = True
            case Control.PAUSE:
                self._paused = not self._paused
            case Control.SLOWER | Control.FASTER:
                self._change_speed(1 if command is Control.FASTER else -1)
            case Control.RESET:
                self.wants_reset = True
                self._paused = self._help = False
                self._announce("Reset")
            case Control.TIMELINE:
                self.wants_strip = not self.wants_strip
            case Control.MUTE:
                self.is_muted = not self.is_muted
                self._announce("Sound off" if self.is_muted else "Sound on")
            case Control.SCREENSHOT:
                self._save_screenshot(machine)

    def _change_speed(self, step: int) -> None:
        position = self._speeds.index(self._pacer.speed) + step
        self._pacer.speed = self._speeds[min(max(position, 0), len(self._speeds) - 1)]
        self._pacer.restart()
        self._announce(f"Speed x{self._pacer.speed:g}")

    def _save_screenshot(self, machine: Machine) -> None:
        from host.display.pixels import to_png  # and with it numpy, which a short run is spared

        names = (f"{PurePath(machine.rom.name).stem}-{n}.png" for n in itertools.count(1))
        name = next(name for name in names if not os.path.lexists(name))
        try:
            write_whole(name, to_png(machine.screen, self.screenshot_scale))
        except OSError as error:
            self._announce(f"Not saved: {error.strerror}")
        else:
            self._announce(f"Saved {name}")

    def _announce(self, notice: str) -> None:
        self._notice, self._notice_ends = notice, time.monotonic() + _NOTICE_SECONDS
