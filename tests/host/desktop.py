"""A private X server, with real key events going in and real pixels coming out."""

import os
import subprocess
import time

import numpy as np
from PIL import ImageGrab

from tests.tools import require

PATIENCE = 60  # seconds; reached only when a test is about to fail
SIZE = (1280, 800)


def wait_for(look, what):
    """The first true value of `look()`."""
    deadline = time.monotonic() + PATIENCE
    while not (seen := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return seen


class Desktop:
    def __init__(self, *server_options):
        self._xdotool = require("xdotool")
        command = [require("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
        command += ["-screen", "0", "{}x{}x24".format(*SIZE), *server_options]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.name = f":{int(self._server.stdout.readline())}"
        self.env = {"DISPLAY": self.name}

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with self._server:
            self._server.terminate()

    def xdotool(self, command):
        arguments = [self._xdotool, *command.split()]
        return subprocess.run(
            arguments, env=os.environ | self.env, capture_output=True, text=True, timeout=PATIENCE
        ).stdout

    def windows(self):
        return self.xdotool("search --onlyvisible --name Tick32").split()

    def wait_for_window(self, process):
        def look():
            assert process.poll() is None, process.stderr.read().decode()
            return self.windows()

        window = wait_for(look, "the window")[0]
        wait_for(
            lambda: self.xdotool("getwindowfocus -f").strip() == window, "it to take the focus"
        )
        return window

    def pixels(self, width=SIZE[0], height=SIZE[1]):
        """The top left of the desktop, which is where a window opens with no window manager."""
        return np.asarray(ImageGrab.grab((0, 0, width, height), xdisplay=self.name))

    def wait_for_picture(self, picture, what):
        height, width, _ = picture.shape
        wait_for(lambda: np.array_equal(self.pixels(width, height), picture), what)
