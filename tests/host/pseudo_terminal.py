"""A real pseudo-terminal, with pyte as the independent emulator at its other end."""

import copy
import fcntl
import os
import select
import struct
import subprocess
import termios
import time

import pyte

from tests.host.samples import ROOT

_PATIENCE = 30  # seconds
_ALTERNATE_SCREEN = 1049
_UNWANTED = ("DISPLAY", "COLORTERM", "NO_COLOR", "PYTHONUTF8", "PYTHONIOENCODING")


class _Screen(pyte.Screen):
    """pyte has no alternate screen."""

    normal = None

    def set_mode(self, *modes, **options):
        if _ALTERNATE_SCREEN in modes and self.normal is None:
            self.normal = copy.deepcopy(dict(self.buffer)), self.cursor.x, self.cursor.y
        super().set_mode(*modes, **options)

    def reset_mode(self, *modes, **options):
        if _ALTERNATE_SCREEN in modes and self.normal is not None:
            rows, self.cursor.x, self.cursor.y = self.normal
            self.buffer.clear()
            self.buffer.update(rows)
            self.normal = None
        super().reset_mode(*modes, **options)


class PseudoTerminal:
    def __init__(self, command, cwd, size=(80, 40), env=None, **streams):
        self._master, self._slave = os.openpty()
        self.screen = _Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.received, self._lines = b"", []
        self.resize(*size)
        self._first_modes = termios.tcgetattr(self._master)
        environment = {name: value for name, value in os.environ.items() if name not in _UNWANTED}
        environment |= {"PYTHONPATH": str(ROOT), "TMPDIR": str(cwd)}
        environment |= {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **(env or {})}
        self.process = subprocess.Popen(
            command,
            cwd=cwd,
            env=environment,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(self._slave, termios.TIOCSCTTY, 0),
            **dict.fromkeys(("stdin", "stdout", "stderr"), self._slave) | streams,
        )

    @property
    def lines(self):
        """pyte is slow to give them, so they are kept until the screen may have changed."""
        self._lines = self._lines or [line.rstrip() for line in self.screen.display]
        return self._lines

    @property
    def text(self):
        return "\n".join(self.lines).rstrip()

    @property
    def restored(self):
        screen = self.screen
        return (
            termios.tcgetattr(self._master) == self._first_modes
            and screen.normal is None
            and not screen.cursor.hidden
            and pyte.modes.DECAWM in screen.mode
            and screen.cursor.attrs == screen.default_char
        )

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._lines = []
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def send(self, text):
        os.write(self._master, text.encode())

    def wait_until(self, condition):
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting at:\n{self.text}"
            self._read()

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def finish(self):
        """The exit status, with all output read."""
        self.wait_until(lambda: self.process.poll() is not None)
        while self._read():
            pass
        return self.process.returncode

    def hang_up(self):
        os.close(self._master)
        self._master = None

    def close(self):
        if self._master is not None:
            self.hang_up()
        os.close(self._slave)
        with self.process:
            self.process.kill()

    def _read(self):
        if not select.select([self._master], [], [], 0.02)[0]:
            return False
        data = os.read(self._master, 65536)
        self.received += data
        self._stream.feed(data)
        self._lines = []
        return bool(data)
