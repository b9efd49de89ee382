"""Readings of small programs, and places in them."""

from functools import cache

import roms
from host.language.reading import Reading

POINTER = "‸"  # stands before the character that is asked about


def read(text, name="main.s", others=None, **options):
    held = {name: text, **(others or {})}
    return Reading([name], {name: text.encode() for name, text in held.items()}, **options)


def pointed(text, name="main.s", others=None, **options):
    """The reading, the file, the line and the column."""
    rows = text[: text.index(POINTER)].split("\n")
    reading = read(text.replace(POINTER, ""), name, others, **options)
    return reading, name, len(rows), len(rows[-1]) + 1


@cache
def snake():
    held = {path.name: path.read_bytes() for path in (roms.FOLDER / "snake").glob("*.s")}
    return Reading(["snake.s"], held)
