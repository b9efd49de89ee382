"""The character that stands for each glyph. A terminal has its own font, so this is a likeness."""

import unicodedata
from functools import lru_cache

from vm.base.cp437 import CHARACTERS, CODES
from vm.font import default_font, glyph

Look = tuple[str, bool]  # a character, and whether ink and paper change places

_SHAPES = "█▀▄▌▐■·•○◘░▒▓▲▼◄►♦"
_MOSTLY_INK, _BLOCK, _SOLID = 44, 48, 60  # pixels of 64
_PLAIN = dict(
    zip(
        "☺☻♥♦♣♠•◘○◙►◄↕‼▬↑↓→←↔▲▼⌂░▒▓▀▄▌▐■·∙°│║─═«»≤≥≈÷±",
        '@@****oooo><|!=^v><-^v^.:#"_||#..o||-=<><>~/+',
        strict=True,
    )
)


@lru_cache(maxsize=4)
def looks(font: bytes, encoding: str) -> list[Look]:
    """By character code."""
    usual = _bitmaps(default_font())
    likenesses = (_likeness(code, bits, usual) for code, bits in enumerate(_bitmaps(font)))
    return [_encodable(look, encoding) for look in likenesses]


def _bitmaps(font: bytes) -> list[int]:
    return [int.from_bytes(glyph(font, code)) for code in range(256)]


def _likeness(code: int, bits: int, usual: list[int]) -> Look:
    character = CHARACTERS[code]
    if bits == usual[code]:
        return character, False
    if bits in usual:
        return CHARACTERS[usual.index(bits)], False
    if "!" <= character <= "~" and bits.bit_count() < _SOLID:
        # Programs redraw the letter that suits the thing, so the letter is the best likeness.
        return character, bits.bit_count() >= _MOSTLY_INK
    if bits.bit_count() >= _BLOCK:
        return "█", False
    shapes = character.strip() + _SHAPES
    return min(shapes, key=lambda shape: (bits ^ usual[CODES[shape]]).bit_count()), False


def _encodable(look: Look, encoding: str) -> Look:
    character, swapped = look
    if character.encode(encoding, "ignore"):
        return look
    if character == "█":
        return " ", not swapped
    if character in _PLAIN:
        return _PLAIN[character], swapped
    if unicodedata.name(character).startswith("BOX"):
        return "+", swapped
    unaccented = unicodedata.normalize("NFKD", character)[0]
    return (unaccented if unaccented.isascii() else "?"), swapped
