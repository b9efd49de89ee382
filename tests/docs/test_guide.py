"""The guide's programs do what it says, and its pictures are of them."""

import re

import numpy as np
import pytest
from PIL import Image

from host.display.pixels import to_rgb
from tests.docs.pages import BLOCKS, PAGES
from tests.host.samples import ROOT
from tick32 import Machine, assemble, check


def source(page, number=0):
    return [block.text for block in BLOCKS if block.page == page][number]


def without(part, text):
    (line,) = [line for line in text.splitlines() if part in line]
    return text.replace(line, "")


def finished(text):
    machine = Machine(assemble(text))
    assert machine.run(seconds=10).exit_code == 0
    return machine


def assert_pictured(name, machine):
    picture = Image.open(ROOT / "docs" / "images" / name).convert("RGB")
    assert np.array_equal(picture, to_rgb(machine.screen).repeat(2, 0).repeat(2, 1))


def place_of(character, machine):
    return next(
        (row, line.index(character))
        for row, line in enumerate(machine.screen.lines)
        if character in line
    )


def two_stars_caught():
    machine = Machine(assemble(source("5-game.md")))
    machine.run(seconds=0.01)
    while not (machine.screen.text.startswith("002") and place_of("*", machine)[0] == 8):
        distance = place_of("*", machine)[1] - place_of("U", machine)[1]
        if distance:
            machine.press("right" if distance > 0 else "left")
        assert machine.run(seconds=0.1).reason == "time"
    return machine


def test_the_programs_print_what_is_promised():
    assert finished(source("1-first-program.md")).console == "42"
    assert finished(source("2-loops-and-memory.md")).console == "100"
    ticking = finished(source("4-interrupts.md"))
    assert (ticking.console, round(ticking.cycles, -5)) == (".....", 25_000_000)


def test_the_screen_and_the_keyboard():
    assert_pictured("stars.png", finished(source("3-screen.md")))
    machine = Machine(assemble(source("3-screen.md", 1)))
    machine.press("k")
    machine.run(cycles=100)
    assert machine.screen.text.strip() == "k"


def test_the_game_can_be_played_and_lost():
    machine = two_stars_caught()
    assert_pictured("catch.png", machine)
    for _ in range(50):
        machine.press("left")
        machine.run(seconds=0.01)
    assert place_of("U", machine) == (14, 0)
    assert (machine.run(seconds=10).exit_code, machine.console.strip()) == (0, "2")
    assert machine.idle_cycles > 0.98 * machine.cycles


@pytest.mark.slow
def test_vmcheck_finds_only_the_bug_that_is_asked_for(tmp_path):
    def kinds(text):
        return [found.kind for found in check(assemble(text), seconds=1, witness_dir=tmp_path)]

    ticking = source("4-interrupts.md")
    assert kinds(ticking) == kinds(source("5-game.md")) == []
    assert kinds(without("lw      t0, 0(sp)", ticking)) == ["clobbered-register"]
    assert kinds(without("move the deadline on", ticking)) == ["unacknowledged"]


def test_each_mistake_with_the_timer_shows():
    def outcome(line, seconds):
        machine = Machine(assemble(without(line, source("4-interrupts.md"))))
        return machine.run(seconds=seconds).reason, len(machine.console)

    assert outcome("csrsi", 1) == ("exit", 0)
    assert outcome("lw      t0, 0(sp)", 5.1) == ("time", 10)
    assert outcome("move the deadline on", 0.501)[1] > 100


def test_each_word_that_the_guide_introduces_is_in_the_glossary():
    chapters = " ".join(text for name, text in PAGES.items() if name[0].isdigit())
    words = {word.lower().removesuffix("s") for word in re.findall(r"(?<=\s)\*(\w+)\*", chapters)}
    assert len(words) > 20
    assert [w for w in words - {"italic"} if f"*{w}" not in PAGES["glossary.md"].lower()] == []
