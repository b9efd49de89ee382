"""Key repeat, which is rule A7's second half."""

import pytest

from tick32 import Machine, assemble
from vm.events import key_code

MS = 10_000


@pytest.fixture
def m():
    return Machine(assemble('.include "repeat.inc"\nidle: wfi\nj idle'))


def hold(m, key):
    m.hold(key)
    assert m.call("repeat_press", key_code(key)) == key_code(key)


def repeats(m, milliseconds):
    """(time, key) for each repeat, asking on every 20 ms tick from now."""
    start, seen = m.cycles, []
    for time in range(20, milliseconds + 1, 20):
        m.run(until=start + time * MS)
        seen += [(time, key) for key in iter(lambda: m.call("repeat_take"), 0)]
    return seen


@pytest.mark.parametrize("start", [0, 2**31 - 200 * MS, 2**32 - 200 * MS])
def test_a_held_key_repeats_after_150_ms_and_then_every_60(m, start):
    m.run(until=start)
    hold(m, "left")
    assert repeats(m, 400) == [(time, 0x82) for time in (160, 220, 280, 340, 400)]
    m.release("left")
    assert repeats(m, 200) == []


def test_a_second_key_does_not_stop_the_first(m):
    hold(m, "right")
    repeats(m, 160)
    hold(m, "space")
    hold(m, "x")
    assert repeats(m, 180) == [(60, 0x83), (120, 0x83), (160, 0x20), (180, 0x83)]


def test_a_key_whose_press_was_not_noted_does_not_repeat(m):
    m.hold("space")
    assert repeats(m, 400) == []


@pytest.mark.parametrize("seconds", [3, 300])
def test_a_pause_is_not_caught_up_on(m, seconds):
    hold(m, "up")
    m.run(seconds=seconds)
    assert [time for time, _ in repeats(m, 60)] == [20]
