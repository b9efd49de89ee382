"""The terminal as the operating system has it: its modes, its size and its bytes.

It is opened apart from the standard streams, so those may be redirected while a game is played.
"""

import os
import sys
from contextlib import suppress

from host.display.interface import DisplayError

_USUAL_SIZE = (80, 24)  # for a serial line, which reports none


def _no_terminal(cause: str) -> DisplayError:
    return DisplayError(
        f"cannot play in the terminal: {cause}\n"
        "help: run it in a terminal; `ssh HOST COMMAND` gives one only with `-t`\n"
        "help: or see the screen as text, with `--headless --for 2s --screenshot -`"
    )


if sys.platform == "win32":
    import ctypes
    import msvcrt
    import struct
    import time
    from ctypes import wintypes

    from host.base.streams import ESCAPE_SEQUENCES
    from host.display.terminal.keys import from_scan_code

    _kernel = ctypes.WinDLL("kernel32")
    _KEY_POLL_SECONDS = 0.004

    class Device:
        encoding = "utf-8"  # Python converts it for the console, whatever the code page

        def __init__(self, is_serial: bool = False) -> None:
            try:
                self._file = open("CONOUT$", "wb")  # noqa: SIM115
            except OSError:
                raise _no_terminal("there is none") from None
            self._handle = wintypes.HANDLE(msvcrt.get_osfhandle(self._file.fileno()))
            self._mode = wintypes.DWORD()
            known = _kernel.GetConsoleMode(self._handle, ctypes.byref(self._mode))
            if not (known and self._set_mode(ESCAPE_SEQUENCES)) and not is_serial:
                self.close()
                raise _no_terminal("this console does not take escape sequences")
            self.restore()

        def in_background(self) -> bool:
            return False

        def take(self) -> None:
            self._set_mode(ESCAPE_SEQUENCES)

        def restore(self) -> None:
            self._set_mode(0)
            while msvcrt.kbhit():
                msvcrt.getch()

        def size(self) -> tuple[int, int]:
            info = ctypes.create_string_buffer(22)  # a CONSOLE_SCREEN_BUFFER_INFO
            if not _kernel.GetConsoleScreenBufferInfo(self._handle, info):
                return _USUAL_SIZE
            left, top, right, bottom = struct.unpack_from("4h", info.raw, 10)
            return right - left + 1, bottom - top + 1

        def read(self, timeout: float) -> bytes:
            deadline = time.monotonic() + timeout
            while not msvcrt.kbhit() and (left := deadline - time.monotonic()) > 0:
                time.sleep(min(left, _KEY_POLL_SECONDS))
            data = b""
            while msvcrt.kbhit():
                byte = msvcrt.getch()
                if byte in b"\x00\xe0" and msvcrt.kbhit():
                    data += from_scan_code(msvcrt.getch()[0])
                else:
                    data += byte.decode(f"cp{_kernel.GetConsoleCP()}", "ignore").encode()
            return data

        def write(self, data: bytes) -> None:
            self._file.write(data)
            self._file.flush()

        def close(self) -> None:
            with suppress(OSError):
                self._file.close()

        def _set_mode(self, extra: int) -> bool:
            return bool(_kernel.SetConsoleMode(self._handle, self._mode.value | extra))

else:
    import locale
    import select
    import signal
    import termios
    import tty
    from typing import Any

    class Device:
        """`read` and `write` raise OSError once the terminal has gone away."""

        def __init__(self, is_serial: bool = False) -> None:
            """One that `is_serial` is standard input, only for typing, and Enter sends 13."""
            self._is_serial = is_serial
            self._descriptor = os.dup(0) if is_serial else _open()
            if os.environ.get("TERM") == "dumb" and not is_serial:
                self.close()
                raise _no_terminal("it cannot move its cursor (TERM is dumb)")
            self.encoding = locale.getencoding()
            self._modes: list[Any] | None = None

        def in_background(self) -> bool:
            try:
                return os.tcgetpgrp(self._descriptor) not in (0, os.getpgrp())
            except OSError:  # not the controlling terminal, so there is no job control
                return False

        def take(self) -> None:
            """Have keys come at once and unechoed. Ctrl-C and Ctrl-Z still make signals."""
            with suppress(termios.error):
                modes = termios.tcgetattr(self._descriptor)
                self._modes = self._modes or termios.tcgetattr(self._descriptor)
                modes[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN)
                modes[tty.IFLAG] &= ~termios.IXON  # or a stray Ctrl-S would freeze the game
                modes[tty.IFLAG] &= ~(termios.ICRNL * self._is_serial)
                modes[tty.CC][termios.VMIN], modes[tty.CC][termios.VTIME] = 1, 0
                termios.tcsetattr(self._descriptor, termios.TCSANOW, modes)

        def restore(self) -> None:
            # The shell may have the terminal back already, and then this would stop us half done.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTOU])
            with suppress(termios.error):
                if self._modes:
                    termios.tcflush(self._descriptor, termios.TCIFLUSH)  # not for the shell
                    termios.tcsetattr(self._descriptor, termios.TCSANOW, self._modes)
            self._modes = None
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

        def size(self) -> tuple[int, int]:
            with suppress(OSError):
                columns, rows = os.get_terminal_size(self._descriptor)
                if columns and rows:
                    return columns, rows
            return _USUAL_SIZE

        def read(self, timeout: float) -> bytes:
            if not select.select([self._descriptor], [], [], timeout)[0]:
                return b""
            if data := os.read(self._descriptor, 4096):
                return data
            raise OSError("the terminal has hung up")

        def write(self, data: bytes) -> None:
            while data:
                data = data[os.write(self._descriptor, data) :]

        def close(self) -> None:
            os.close(self._descriptor)

    def _open() -> int:
        flags = os.O_RDWR | os.O_NOCTTY
        for stream in (1, 2, 0):
            with suppress(OSError):
                return os.open(os.ttyname(stream), flags)
        try:  # after `su` the terminal's own name is not ours to open
            return os.open("/dev/tty", flags)
        except OSError:
            raise _no_terminal("there is none") from None
