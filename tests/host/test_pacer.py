import pytest

from host.run.pacer import MAX_LAG, Pacer
from vm.base.units import FRAME_CYCLES


class Clock:
    now = 0.0

    def perf_counter(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("host.run.pacer.time", clock)
    return clock


def play(clock, frames, speed=1.0, oversleep=0.0, draw_seconds=0.0):
    """The seconds that the frames take, and how many of them are drawn."""
    draws = []
    pacer = Pacer(speed)

    def draw():
        draws.append(clock.now)
        clock.now += draw_seconds

    for _ in range(frames):
        clock.now += 0.0002
        pacer.add(FRAME_CYCLES)
        pacer.draw_if_due(draw)
        if pacer.remaining():
            clock.now += pacer.remaining() + oversleep
    return clock.now, len(draws)


@pytest.mark.parametrize("speed", [0.25, 1, 4])
def test_late_wake_ups_do_not_add_up(clock, speed):
    assert play(clock, 500, speed, oversleep=0.003)[0] == pytest.approx(10 / speed, abs=0.01)


def test_every_frame_is_drawn_at_normal_speed(clock):
    assert play(clock, 500, oversleep=0.003, draw_seconds=0.012)[1] == 500


def test_fast_play_does_not_draw_more_than_can_be_seen(clock):
    seconds, draws = play(clock, 800, speed=16)
    assert 50 <= draws / seconds <= 100


def test_slow_drawing_costs_pictures_not_time(clock):
    seconds, draws = play(clock, 500, draw_seconds=0.05)
    assert seconds == pytest.approx(10, abs=0.2)
    assert 100 < draws <= 200


def test_catching_up_after_a_stall_is_capped(clock):
    pacer = Pacer()
    clock.now = 60.0
    frames = 0
    while not pacer.remaining():
        pacer.add(FRAME_CYCLES)
        frames += 1
    assert frames == pytest.approx(MAX_LAG * 50, abs=1)
