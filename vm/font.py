"""Glyphs as bytes and as drawings, and the font at reset, which is drawn in font.txt."""

import os
from functools import cache

from vm.base.decoding import decode_text
from vm.base.errors import Tick32Error
from vm.memory_map import FONT_SIZE

_SIDE = 8  # pixels across and down a glyph, and glyphs in a band
_BAND_BYTES = _SIDE * _SIDE
_TO_BITS, _TO_PIXELS = str.maketrans("#.", "10"), str.maketrans("10", "#.")


class FontError(Tick32Error, ValueError):
    """A mistake in the drawing of the font."""


def glyph(font: bytes, code: int) -> bytes:
    return font[code * _SIDE : (code + 1) * _SIDE]


def draw_glyph(font: bytes, code: int) -> list[str]:
    return [f"{row:08b}".translate(_TO_PIXELS) for row in glyph(font, code)]


def bytes_of_drawing(rows: list[str]) -> bytes:
    """A byte for each row of `#` and `.`."""
    return int("".join(rows).translate(_TO_BITS), 2).to_bytes(len(rows))


@cache
def default_font() -> bytes:
    """256 glyphs of 8 bytes, a byte for each row, with the top bit leftmost."""
    return read_font(os.path.join(os.path.dirname(__file__), "font.txt"))


def read_font(path: str) -> bytes:
    with open(path, "rb") as stream:
        text = decode_text(stream.read())
    bands: list[list[bytes]] = []
    number = 0
    try:
        for number, line in enumerate(text.splitlines(), 1):  # noqa: B007
            words = line.split()
            if words and not words[0].startswith(";"):
                _read_line(words, bands)
        _check_last_band(bands)
        if len(bands) * _BAND_BYTES != FONT_SIZE:
            raise FontError(f"the font has {len(bands) * _SIDE} glyphs, not 256")
    except FontError as error:
        raise FontError(f"{path}:{number}: error: {error}") from None
    return b"".join(bytes(rows) for band in bands for rows in zip(*band, strict=True))


def _read_line(words: list[str], bands: list[list[bytes]]) -> None:
    heading = f"0x{len(bands) * _SIDE:02X}"
    if words[0].lower() == heading.lower():
        _check_last_band(bands)
        bands.append([])
    elif words[0].lower().startswith("0x") or not bands or len(bands[-1]) == _SIDE:
        raise FontError(f"expected the heading {heading} here, after {_SIDE} rows for each band")
    elif len(words) != _SIDE:
        raise FontError(f"this row has {len(words)} glyphs, not {_SIDE}")
    else:
        for code, pixels in enumerate(words, (len(bands) - 1) * _SIDE):
            if len(pixels) != _SIDE or pixels.strip("#."):
                raise FontError(f"glyph 0x{code:02X} needs {_SIDE} of `#` and `.`, not `{pixels}`")
        bands[-1].append(bytes_of_drawing(words))


def _check_last_band(bands: list[list[bytes]]) -> None:
    if bands and len(bands[-1]) != _SIDE:
        raise FontError(f"the band above has {len(bands[-1])} rows, not {_SIDE}")
