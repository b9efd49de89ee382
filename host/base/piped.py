"""Standard input that is a file or a pipe, which may be slow to end, or endless."""

import threading
import time

from host.base.console import read_chunk
from host.base.streams import tell
from vm.base.errors import OptionError
from vm.base.units import MIB

MOST_HELD = 16 * MIB
_QUIET_SECONDS = 0.3  # with no byte in this time, a pipe counts as one that stays open
_PROMPT_SECONDS = 2.0  # and so it does if it has not ended by now


class PipedInput:
    """It reads ahead, in a thread: only a thread can wait on every kind of input everywhere."""

    def __init__(self) -> None:
        self._held = bytearray()
        self._has_ended = False
        self._changed = threading.Condition()
        threading.Thread(target=self._read_ahead, daemon=True).start()

    @property
    def is_used_up(self) -> bool:
        with self._changed:
            return self._has_ended and not self._held

    def take(self, seconds: float = 0) -> bytes:
        """What has come, after waiting up to this long for anything at all."""
        with self._changed:
            self._changed.wait_for(lambda: self._held or self._has_ended, seconds)
            data, self._held = bytes(self._held), bytearray()
            self._changed.notify_all()
            return data

    def wait_briefly(self) -> bool:
        """Whether the end has come, or else as much as can be held."""
        deadline = time.monotonic() + _PROMPT_SECONDS
        with self._changed:
            while not self._is_settled() and time.monotonic() < deadline:
                if not self._changed.wait(_QUIET_SECONDS):
                    break
            return self._is_settled()

    def whole(self, is_awaited: bool = True) -> bytes:
        """Up to the end. Unless it `is_awaited`, a pipe that stays silent counts as empty."""
        if not self.wait_briefly() and not is_awaited and not self._held:
            tell("note: nothing came on standard input at once, so the program gets no input")
            return b""
        with self._changed:
            if not self._changed.wait_for(self._is_settled, _PROMPT_SECONDS):
                tell("note: waiting for the end of standard input, which the program gets whole")
            while not self._changed.wait_for(self._is_settled, _QUIET_SECONDS):
                pass  # on Windows, Ctrl-C cannot break into one long wait
            if not self._has_ended:
                raise OptionError(f"standard input is over the limit of {MOST_HELD // MIB} MiB")
        return self.take()

    def _is_settled(self) -> bool:
        return self._has_ended or len(self._held) > MOST_HELD

    def _read_ahead(self) -> None:
        while not self._has_ended:
            chunk = read_chunk()
            with self._changed:
                self._held += chunk
                self._has_ended = not chunk
                self._changed.notify_all()
                self._changed.wait_for(lambda: len(self._held) <= MOST_HELD)
