"""The terminal as the keyboard of a serial line: every byte as it is typed, with no echo."""

import signal
import time

from host.display.terminal.device import Device
from host.display.terminal.signals import Signals, ignore_hang_up

_CTRL_C = b"\x03"


class TypedInput:
    """It takes the terminal over at the first `read`, and again after `give_back`."""

    def __init__(self) -> None:
        self.is_gone = False
        self._device = Device(is_serial=True)
        self._signals = Signals()
        self._signals.catch()
        self._is_taken = False

    def read(self, seconds: float) -> bytes:
        """What was typed, after waiting up to this long for anything at all."""
        self.obey_signals()
        if self.is_gone or self._device.in_background():  # the keys are the shell's
            time.sleep(seconds)
            return b""
        try:
            data = self._device.read(seconds) if self._is_taken else self._take()
        except OSError:
            ignore_hang_up()
            self.is_gone = True
            return b""
        if _CTRL_C in data:  # where the terminal has not made it a signal
            signal.raise_signal(signal.SIGINT)
        return data

    def obey_signals(self) -> None:
        if self._signals.stop_asked:
            self.give_back()
            self._signals.stop()
        if self._signals.continued:  # the shell may have set its own modes meanwhile
            self._signals.continued = self._is_taken = False

    def give_back(self) -> None:
        self._is_taken = False
        self._device.restore()

    def close(self) -> None:
        try:
            self.give_back()
        finally:
            self._signals.release()
            self._device.close()

    def _take(self) -> bytes:
        self._device.take()
        self._is_taken = True
        # In what was typed ahead, the terminal has already turned Enter into a newline.
        return self._device.read(0).replace(b"\n", b"\r")
