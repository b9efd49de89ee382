"""Keys for a program that uses the keyboard and was given none."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

from host.checks.scenario import SERVICE_LIMITS, Scenario
from vm.base.units import CYCLES_PER_MS
from vm.events import HELD_BITS, Event, key_code
from vm.notes import LOAD, STORE
from vm.observer import Observation, Watch

# Space starts a game. `q` would end one, and `p` would pause it.
_KEYS = "space up left a space down right d enter w s 1 space left b up right x 2 down"
# Neither is a round number, so that keys do not keep step with a program's timer.
_GAP = 113 * CYCLES_PER_MS + 7
_HELD = 71 * CYCLES_PER_MS + 3
_MOST = 10_000


def with_trial_keys(scenario: Scenario) -> Scenario:
    """The scenario with keys, from when the program first touches the keyboard, if it does."""
    board = scenario.boot().board
    at = board.at
    board.observation = Observation(board.memory)
    board.observation.set_watches(
        [
            Watch(at.KEY_STATUS, at.KEY_DATA + 4, LOAD | STORE),
            Watch(at.KEY_HELD, at.KEY_HELD + 4, LOAD),
        ]
    )
    stop = board.run(scenario.end, should_pause=lambda: SERVICE_LIMITS.passed_by(board))
    if stop.reason != "breakpoint":
        return scenario
    events = sorted((*scenario.script.events, *_events(board.state.clock, scenario.end)))
    return replace(scenario, script=replace(scenario.script, events=tuple(events)))


def _events(start: int, end: int) -> Iterator[Event]:
    first = start + min(_GAP, (end - start) // 4)
    for at, name in zip(range(first, end, _GAP)[:_MOST], cycle(_KEYS.split())):
        code = key_code(name)
        if code in HELD_BITS:
            yield Event(at, "hold", code)
            yield Event(at + _HELD, "release", code)
        else:
            yield Event(at, "press", code)
