"""The help and banner. Each is a small screen of its own, in the machine's font."""

from collections.abc import Sequence
from functools import cache, lru_cache

from vm.base.cp437 import CODES
from vm.font import default_font
from vm.screen import Screen

_FRAME, _KEY, _TEXT = 0x1B, 0x1E, 0x1F  # attributes

_HELP = (
    ("F1", "show or hide this help"),
    ("F2", "pause or resume"),
    ("F3", "slower"),
    ("F4", "faster"),
    ("F5", "reset the machine"),
    ("F6", "show or hide timeline"),
    ("F7", "sound off or on"),
    ("F11", "full screen"),
    ("F12", "save a screenshot"),
    ("Esc", "close"),
)
_HELP_WIDTH = 30  # inside the frame
_KEY_WIDTH = 7


@cache
def help_panel() -> Screen:
    return _panel(_HELP, spaced=True)


@cache
def terminal_help_panel() -> Screen:
    keys = [entry for entry in _HELP if entry[0] not in ("F6", "F11")]
    return _panel([*keys, ("^L", "draw everything again"), ("^Z", "suspend")], spaced=False)


def _panel(keys: Sequence[tuple[str, str]], spaced: bool) -> Screen:
    side = _cells("║", _FRAME)
    gap = side + _cells(" " * _HELP_WIDTH, _TEXT) + side
    gaps = [gap] if spaced else []
    rows = [_cells(f"╔{' Tick32 ':═^{_HELP_WIDTH}}╗", _FRAME), *gaps]
    for name, action in keys:
        key = _cells(f"  {name}".ljust(_KEY_WIDTH), _KEY)
        rows += [side + key + _cells(action.ljust(_HELP_WIDTH - _KEY_WIDTH), _TEXT) + side, *gaps]
    rows.append(_cells(f"╚{'═' * _HELP_WIDTH}╝", _FRAME))
    return _screen(rows)


@lru_cache(maxsize=1)
def banner(text: str) -> Screen:
    side, edge = _cells("│", _FRAME), "─" * (len(text) + 2)
    middle = side + _cells(f" {text} ", _TEXT) + side
    return _screen([_cells(f"┌{edge}┐", _FRAME), middle, _cells(f"└{edge}┘", _FRAME)])


def _cells(text: str, attribute: int) -> bytes:
    return bytes(byte for c in text for byte in (CODES.get(c, ord("?")), attribute))


def _screen(rows: list[bytes]) -> Screen:
    return Screen(len(rows[0]) // 2, len(rows), b"".join(rows), default_font())
