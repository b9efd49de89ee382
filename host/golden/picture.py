"""A failed comparison as a picture: expected, actual and difference, side by side."""

import io

import numpy as np
from PIL import Image

from host.display.pixels import CELL, to_rgb
from host.golden.comparison import Comparison
from vm.font import default_font
from vm.screen import Screen

_SCALE = 2
_BACKGROUND = (85, 85, 85)
_TITLE_ATTR = 0x8F  # white on the background's grey
_MARK = (220, 0, 0)


def to_png(comparison: Comparison) -> bytes:
    expected, actual = to_rgb(comparison.expected_screen()), to_rgb(comparison.actual)
    difference = np.zeros_like(expected)
    difference[: actual.shape[0], : actual.shape[1]] = actual // 4
    for row, column in comparison.marked:
        cell = difference[row * CELL : (row + 1) * CELL, column * CELL : (column + 1) * CELL]
        cell[:] = np.maximum(cell * 4, _MARK)

    panels = {"expected": expected, "actual": actual, "difference": difference}
    pitch = (max(comparison.columns, *map(len, panels)) + 1) * CELL
    size = (CELL + pitch * len(panels), (comparison.rows + 4) * CELL)
    image = Image.new("RGB", size, _BACKGROUND)
    for index, (title, pixels) in enumerate(panels.items()):
        cells = bytes(byte for code in title.encode() for byte in (code, _TITLE_ATTR))
        heading = to_rgb(Screen(len(title), 1, cells, default_font()))
        image.paste(Image.fromarray(heading), (CELL + index * pitch, CELL))
        image.paste(Image.fromarray(pixels), (CELL + index * pitch, 3 * CELL))
    stream = io.BytesIO()
    image.resize((size[0] * _SCALE, size[1] * _SCALE), Image.Resampling.NEAREST).save(stream, "PNG")
    return stream.getvalue()
