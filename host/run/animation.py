"""A run as an animated GIF, in machine time."""

import struct

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from host.display.pixels import PALETTE, colour_numbers
from vm.base.units import CLOCK_HZ
from vm.machine import Machine
from vm.screen import Screen

# A GIF counts hundredths of a second. Browsers show a frame of less than two for ten.
_SHORTEST, _LONGEST, _LAST = 2, 65535, 100
_SIXTEEN_COLOURS = 0xF3
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"


class Animation:
    """Pillow's own writer keeps every frame's pixels, so this packs each change as it comes."""

    def __init__(self, scale: int = 1) -> None:
        self._scale = scale
        self._start(None)

    def _start(self, machine: Machine | None) -> None:
        self._machine = machine
        self._frames = bytearray()
        self._canvas: NDArray[np.uint8] = np.zeros((0, 0), np.uint8)  # what the frames add up to
        self._showing: Screen | None = None  # not yet written, since its length is not known
        self._since = 0

    def add(self, machine: Machine) -> None:
        """Take the screen as it is now. A new machine, after a reset, starts a new animation."""
        if machine is not self._machine:
            self._start(machine)
        screen, now = machine.screen, _hundredths(machine)
        if screen != self._showing:
            if self._showing is not None and now > self._since:
                self._write(self._showing, now - self._since)
            self._showing, self._since = screen, now

    def finish(self, machine: Machine) -> bytes:
        """The file. Its last screen stays for at least a second before it starts again."""
        self.add(machine)
        self._write(machine.screen, max(_hundredths(machine) - self._since, _LAST))
        height, width = (side * self._scale for side in self._canvas.shape)
        header = b"GIF89a" + struct.pack("<HHBBB", width, height, _SIXTEEN_COLOURS, 0, 0)
        return header + PALETTE.tobytes() + _LOOP_FOR_EVER + self._frames + b";"

    def _write(self, screen: Screen, hundredths: int) -> None:
        pixels = colour_numbers(screen)
        shape = tuple(map(max, pixels.shape, self._canvas.shape))
        canvas = np.zeros(shape, np.uint8)
        canvas[: pixels.shape[0], : pixels.shape[1]] = pixels
        changed = canvas != self._canvas if shape == self._canvas.shape else np.ones(shape, bool)
        changed[0, 0] |= not changed.any()  # a frame needs at least one pixel
        rows, columns = (np.flatnonzero(changed.any(axis)) for axis in (1, 0))
        patch = canvas[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        self._canvas = canvas

        image = Image.fromarray(patch.repeat(self._scale, 0).repeat(self._scale, 1))
        offset = (int(columns[0]) * self._scale, int(rows[0]) * self._scale)
        duration = 10 * min(max(hundredths, _SHORTEST), _LONGEST)
        self._frames += b"".join(GifImagePlugin.getdata(image, offset, duration=duration))


def _hundredths(machine: Machine) -> int:
    return machine.cycles * 100 // CLOCK_HZ
