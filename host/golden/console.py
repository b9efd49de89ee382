"""Goldens of what a program printed, for a machine that has no screen."""

import difflib
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from host.golden.files import read_small_text
from vm.base.decoding import normalize_text
from vm.base.text import printable
from vm.screen import Screen

_MOST_SHOWN = 60


@dataclass(frozen=True, repr=False)
class NoScreen(Screen):
    """The blank `m.screen` of such a machine in a test, which must not match just any golden."""

    console: str


def golden_text(console: str) -> str:
    """As its file has it: nothing that an editor or git would change, or a terminal obey."""
    lines = printable(normalize_text(console), lines=True).split("\n")
    text = "\n".join(line.rstrip(" \t") for line in lines).rstrip("\n")
    return f"{text}\n" if text else ""


def console_difference(path: Path, console: str) -> str | None:
    """The report on how the console differs, or None."""
    wanted, got = (golden_text(text).split("\n") for text in (read_small_text(path), console))
    if wanted == got:
        return None
    pairs = enumerate(zip(wanted, got, strict=False))
    first = next((n for n, (one, other) in pairs if one != other), min(len(wanted), len(got)) - 1)
    near = slice(max(first - 3, 0), first + _MOST_SHOWN)  # difflib is slow on long texts
    rows = islice(difflib.unified_diff(wanted[near], got[near], lineterm=""), 3, 3 + _MOST_SHOWN)
    title = f"the console differs from {path}, from line {first + 1} (- golden, + actual)"
    return "\n".join([printable(title), "", *(row[:200] for row in rows if row[:2] != "@@")])
