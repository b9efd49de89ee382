"""The debugger's window, on a display that plays a part."""

import pytest

from host.debugger.engine.stops import Stoppoint
from host.display.interface import Control, Key
from host.run import pacer
from tests.host.debugger.driving import Driven
from tests.host.samples import DRAW, ECHO_KEYS, SLEEP_FOR_EVER
from tick32 import Machine, assemble
from vm.base.units import CLOCK_HZ
from vm.machines.tick32 import TICK32

LEFT = 0x82


@pytest.fixture
def start(stage, monkeypatch):

    monkeypatch.setattr("host.debugger.live_window.time", pacer.time)
    monkeypatch.setattr("host.debugger.live_window.open_window", lambda *_: stage.open())

    def start(source, *cues):
        stage.cues = list(cues)
        session = Driven(Machine(assemble(source)))
        session.driver.window.open()
        return session, session.driver.window

    return start


def test_it_keeps_real_time_and_keys_are_replayed(start, stage):
    session, _ = start(ECHO_KEYS, (0.5, Key("press", 97)), (1, Key("press", 113)))
    assert session.resume().exit_code == 7
    end = session.machine.cycles
    assert stage.now == pytest.approx(end / CLOCK_HZ, abs=0.03) == pytest.approx(1, abs=0.05)
    session.reverse_resume()
    assert session.resume().exit_code == 7
    assert (session.machine.cycles, session.machine.console) == (end, "97\n113\n")


def test_the_picture_goes_backwards(start, stage):
    session, window = start(DRAW + SLEEP_FOR_EVER)
    for cycle, text in ((100, "A"), (0, "")):
        session.goto(cycle)
        window.refresh()
        assert stage.shown[-1][0].text.strip() == text


@pytest.mark.parametrize("command", [Control.ESCAPE, Control.PAUSE, Control.CLOSE])
def test_the_window_stops_the_run_and_not_the_debugger(start, stage, command):
    session, window = start(SLEEP_FOR_EVER, (0.2, command))
    assert session.resume().reason == "interrupted"
    assert any("nothing can wake it" in banner for banner in stage.banners())
    assert stage.closed == (command is Control.CLOSE)
    window.refresh()
    assert session.resume(CLOCK_HZ).reason == "done"
    window.close()
    assert stage.closed == 1


def test_a_release_never_drops_the_future(start, stage):
    session, window = start(ECHO_KEYS, (0.1, Key("hold", LEFT)))
    session.resume(CLOCK_HZ)
    session.goto(CLOCK_HZ // 2)
    stage.cues = [(0, Key("release", LEFT))]
    window.refresh()
    session.resume(CLOCK_HZ * 3 // 4)
    assert session.history.newest == CLOCK_HZ
    assert session.machine.read_word(TICK32.at.KEY_HELD) == 4
    session.resume(2 * CLOCK_HZ)
    assert session.machine.read_word(TICK32.at.KEY_HELD) == 0


def test_a_key_in_the_past_starts_a_future_in_which_no_key_is_stuck(start, stage):
    session, window = start(ECHO_KEYS, (0.1, Key("hold", LEFT)), (0.8, Key("release", LEFT)))
    session.resume(CLOCK_HZ)
    session.goto(CLOCK_HZ // 2)
    stage.cues = [(0, Key("press", 113))]
    window.refresh()
    assert session.history.newest == CLOCK_HZ // 2
    assert "new future" in stage.shown[-1][1].banner
    assert session.machine.read_word(TICK32.at.KEY_HELD) == 0
    assert session.resume().exit_code == 7


def test_a_key_held_from_the_prompt_stays_down(start):
    session, window = start(ECHO_KEYS, (0.1, Key("hold", LEFT)), (0.2, Key("release", LEFT)))
    session.resume(CLOCK_HZ)
    session.change(lambda machine: machine.hold("left"))
    window.refresh()
    assert session.machine.read_word(TICK32.at.KEY_HELD) == 4


def test_a_key_typed_while_rewinding_is_ignored(start, stage):
    session, window = start(ECHO_KEYS)
    session.resume(CLOCK_HZ)
    session.stops.add(Stoppoint("catch"))
    stage.cues = [(0, Key("press", 97))]
    stage.sleep(1)
    session.reverse_resume()
    assert not stage.cues
    window.refresh()
    assert session.history.newest == CLOCK_HZ


def test_it_shows_and_paces_a_program_that_is_loaded_again(start, stage):
    session, window = start(SLEEP_FOR_EVER)
    again = Driven(Machine(assemble(DRAW + SLEEP_FOR_EVER)))
    again.goto(100)
    session.driver.switch_to(again)
    window.refresh()
    assert again.paced and stage.shown[-1][0].text.strip() == "A"
