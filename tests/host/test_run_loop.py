"""Live runs, on a display that plays a part and a wall clock that only pretends to wait."""

import pytest

from host.display.interface import Control, Key
from host.scripts.reading import parse_keys
from tests.host.samples import (
    DRAW,
    ECHO_INPUT,
    ECHO_KEYS,
    EXIT,
    FAULT,
    SLEEP_FOR_EVER,
    exit_with,
    sleep_ms,
)
from tick32 import Machine, assemble
from vm.base.units import CLOCK_HZ
from vm.machines.tick32 import TICK32


def about(seconds):
    return pytest.approx(seconds, abs=0.05)


def press(character):
    return Key("press", ord(character))


@pytest.mark.parametrize("speed", [0.5, 1, 4])
def test_a_display_runs_by_the_wall_clock(stage, speed):
    stage.run(ECHO_KEYS, stop_at=2 * CLOCK_HZ, speed=speed)
    assert (stage.opened, stage.now) == (1, about(2 / speed))


def test_with_nothing_to_show_only_sleep_takes_time(stage):
    count_down = "li t0, 5000\nagain: div t1, t0, t0\naddi t0, t0, -1\nbnez t0, again\n"
    machine = stage.run(count_down + sleep_ms(1500) + exit_with(0))
    assert machine.cycles - machine.idle_cycles > CLOCK_HZ / 50
    assert (stage.opened, stage.now) == (0, pytest.approx(1.5, abs=0.001))


def test_a_live_run_equals_the_headless_one(stage):
    keys = '15ms type "abc"\n+33ms stall 50ms\n+1ms press q'
    live = stage.run(ECHO_KEYS, keys=keys)
    headless = Machine(assemble(ECHO_KEYS), keys=parse_keys(keys))
    headless.run()
    assert (live.cycles, live.console) == (headless.cycles, headless.console)


def test_an_exit_just_after_a_key_closes_the_display(stage):
    machine = stage.run(ECHO_KEYS, (1, press("a")), (2, press("q")))
    assert (machine.console, stage.outcome.status, stage.now) == ("97\n113\n", 7, about(2))


@pytest.mark.parametrize(
    ("ending", "status", "banner"),
    [(exit_with(3), 3, "Exited with 3. Esc closes"), (FAULT, 125, "Fault: see the terminal")],
)
def test_any_other_end_keeps_the_last_screen_up(stage, ending, status, banner):
    stage.run(sleep_ms(10) + DRAW + sleep_ms(1000) + ending, (0.2, press("a")), (5, Control.ESCAPE))
    screen, last_status = stage.shown[-1]
    assert (stage.outcome.status, stage.now, screen.text.strip()) == (status, about(5), "A")
    assert last_status.banner.startswith(banner)


def test_the_last_screen_stays_no_longer_than_the_bound(stage):
    stage.run(DRAW + exit_with(3), stop_at=2 * CLOCK_HZ)
    assert (stage.outcome.status, stage.now) == (3, about(2))


@pytest.mark.parametrize("halt", [Control.PAUSE, Control.HELP])
def test_a_halt_stops_the_clock_and_drops_presses_but_not_releases(stage, halt):
    left = 0x82
    machine = stage.run(
        ECHO_KEYS,
        (0.5, Key("hold", left)),
        (1, halt),
        (2, press("q")),
        (2, Key("release", left)),
        (4, halt),
        (5, Control.CLOSE),
    )
    assert (machine.cycles / CLOCK_HZ, machine.console) == (about(2), f"{left}\n")
    assert (machine.read_word(TICK32.at.KEY_HELD), stage.outcome.reason) == (0, "closed")


def test_escape_leaves_the_help_before_it_closes(stage):
    stage.run(ECHO_KEYS, (1, Control.HELP), (2, Control.ESCAPE), (3, Control.ESCAPE))
    assert (stage.now, stage.outcome.status) == (about(3), 0)
    assert [any(status.help for _, status in stage.shown), stage.shown[-1][1].help] == [True, False]


def test_the_speed_keys(stage):
    cues = [(0, Control.FASTER), (1, Control.SLOWER), (1, Control.SLOWER), (3, Control.CLOSE)]
    assert stage.run(ECHO_KEYS, *cues).cycles / CLOCK_HZ == pytest.approx(3, abs=0.1)
    assert {"Speed x2", "Speed x0.5"} <= stage.banners()


def test_reset_starts_again_even_after_the_end(stage, capfd):
    source = DRAW + "li a0, 5\nli a7, 1\necall\n" + EXIT
    stage.run(source, (1, Control.RESET), (2, Control.CLOSE))
    assert (capfd.readouterr().out, stage.opened, stage.outcome.status) == ("55", 1, 5)


def test_the_screenshot_key_overwrites_nothing(stage, tmp_path):
    stage.run(ECHO_KEYS, (1, Control.SCREENSHOT), (2, Control.SCREENSHOT), (3, Control.CLOSE))
    saved = {f"Saved {path.name}" for path in tmp_path.glob("*.png")}
    assert len(saved) == 2
    assert saved <= stage.banners()


def test_the_display_lives_while_the_program_waits_for_input(stage):
    stage.lines = [(1, b"hi\n")]
    machine = stage.run(DRAW + ECHO_INPUT, (3, Control.CLOSE))
    assert (machine.console, stage.outcome.reason, stage.now) == ("hi\n", "closed", about(3))
    assert machine.cycles < 1000
    assert "Waiting for input in the terminal" in stage.banners()


@pytest.mark.parametrize(("source", "notes"), [(DRAW + SLEEP_FOR_EVER, 1), (ECHO_KEYS, 0)])
def test_a_sleep_that_no_key_can_end_is_explained_once(stage, source, notes):
    told = []
    stage.tell = told.append
    stage.run(source, (1, Control.CLOSE))
    assert (len(told), stage.outcome.status) == (notes, 0)


@pytest.mark.parametrize("draw", ["", DRAW], ids=["console", "window"])
def test_a_long_stall_is_not_waited_for(stage, draw):
    machine = stage.run(draw + sleep_ms(100) + ECHO_KEYS, keys="50ms stall 430s\n431s end")
    assert machine.cycles == 431 * CLOCK_HZ
    assert stage.now == about(1)
