"""The screen as pixels."""

import io

import numpy as np
from numpy.typing import NDArray

from host.display.interface import Bitmap
from vm.screen import Screen

CELL = 8  # pixels across and down a character

# The 16 CGA colours, by attribute nibble.
PALETTE = np.frombuffer(
    bytes.fromhex(
        "000000 0000AA 00AA00 00AAAA AA0000 AA00AA AA5500 AAAAAA"
        "555555 5555FF 55FF55 55FFFF FF5555 FF55FF FFFF55 FFFFFF"
    ),
    np.uint8,
).reshape(16, 3)

_EVERY_BYTE = np.uint64(0x0101010101010101)


def colour_numbers(screen: Screen) -> NDArray[np.uint8]:
    """Each pixel's place in PALETTE, height x width."""
    # A glyph's row of 8 pixels is handled as one 64-bit word, with a byte for each pixel.
    glyphs = np.unpackbits(np.frombuffer(screen.font, np.uint8)).view(np.uint64).reshape(-1, CELL)
    inked = glyphs[screen.chars].transpose(0, 2, 1)  # screen row, glyph row, column
    attrs = screen.attrs[:, np.newaxis, :].astype(np.uint64)
    ink, paper = attrs & np.uint64(15), attrs >> np.uint64(4)
    words = np.ascontiguousarray(inked * (ink ^ paper) ^ paper * _EVERY_BYTE)
    return words.view(np.uint8).reshape(screen.rows * CELL, screen.columns * CELL)


def widened(bitmap: Bitmap, most: int) -> Bitmap:
    """With its elastic columns repeated as often as fits in `most` pixels."""
    elastic = bitmap.elastic
    repeats = np.ones(bitmap.width, int)
    repeats[elastic] = times = 1 + max(most - bitmap.width, 0) // len(elastic)
    pixels = np.frombuffer(bitmap.colours, np.uint8).reshape(bitmap.height, -1).repeat(repeats, 1)
    elastic = range(elastic.start, elastic.start + times * len(elastic))
    return Bitmap(pixels.shape[1], bitmap.height, pixels.tobytes(), elastic)


def to_rgb(screen: Screen) -> NDArray[np.uint8]:
    """Height x width x 3, top row first."""
    return PALETTE.take(colour_numbers(screen), axis=0)


def to_png(screen: Screen, scale: int = 1) -> bytes:
    from PIL import Image

    image = Image.fromarray(colour_numbers(screen).repeat(scale, axis=0).repeat(scale, axis=1))
    image.putpalette(PALETTE.tobytes())
    stream = io.BytesIO()
    image.convert("RGB").save(stream, "PNG")
    return stream.getvalue()
