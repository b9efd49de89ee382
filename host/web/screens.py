"""The machine's screen as JSON."""

from base64 import b64encode
from typing import Any

from vm.screen import Pixels, Screen

_LONGEST_RUN = 256


def screen_json(screen: Screen) -> dict[str, Any]:
    shown: dict[str, Any] = {
        "columns": screen.columns,
        "rows": screen.rows,
        "cells": b64encode(screen.cells).decode(),
        "font": b64encode(screen.font).decode(),
        "text": screen.text,
    }
    if pixels := screen.pixels:
        shown["bitmap"] = {
            "width": pixels.width,
            "height": pixels.height,
            "address": pixels.address,
            "runs": b64encode(_runs(pixels)).decode(),
            "isAlone": screen.is_blank,
        }
    return shown


def palette_json() -> list[str]:
    from host.display.pixels import PALETTE

    return [f"#{colour.tobytes().hex()}" for colour in PALETTE]


def _runs(pixels: Pixels) -> bytes:
    """A word for each run of one colour, whose spare top byte says how many more pixels it has."""
    import numpy as np

    from host.display.pixels import words_of

    words = words_of(pixels).ravel()
    is_edge = np.ones(len(words) + 1, bool)
    is_edge[1:-1] = words[1:] != words[:-1]
    is_edge[::_LONGEST_RUN] = True
    edges = np.flatnonzero(is_edge)
    runs = words.take(edges[:-1]) | (np.diff(edges) - 1).astype(np.uint32) << np.uint32(24)
    return bytes(runs.data)
