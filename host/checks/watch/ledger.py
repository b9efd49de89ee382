"""The bugs of one run. A bug that has done harm hides what follows from it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from host.checks.finding import Bug, Kind, Place
from host.checks.report import is_silenced
from host.checks.scenario import Scenario
from vm.events import Event

# After "values", the program computes with wrong data. After "control", it is off its rails.
Harm = Literal["none", "values", "control"]


class Ledger:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._bugs: dict[tuple[Kind, int], Bug] = {}
        self.harmed_at: int | None = None
        self.derailed = False

    @property
    def bugs(self) -> list[Bug]:
        return list(self._bugs.values())

    def add(
        self,
        kind: Kind,
        pc: int,
        cycle: int,
        message: str,
        fix: str,
        others: Iterable[tuple[int, str]] = (),
        harm: Harm = "none",
        event: Event | None = None,
    ) -> None:
        """`event` is what must happen, besides the scenario, for the bug to show."""
        rom, script = self._scenario.rom, self._scenario.script
        if self.derailed or is_silenced(rom, kind, pc):
            return
        follows = self.harmed_at is not None and self.harmed_at <= cycle
        if (kind, pc) not in self._bugs and not (follows and kind not in _STAND_ALONE):
            if event:
                events = sorted((*script.events, event), key=lambda event: event.cycle)
                end = self._scenario.end + (event.value if event.action == "stall" else 0)
                script = replace(script, events=tuple(events), end=end)
            places = tuple(Place(*other) for other in others)
            self._bugs[kind, pc] = Bug(kind, pc, cycle, message, fix, places, script)
        if harm != "none" and not follows:
            self.harmed_at = cycle
        self.derailed = harm == "control"

    def has(self, kind: Kind) -> bool:
        return any(found == kind for found, _ in self._bugs)


# Wrong data in the main code does not bring these about.
_STAND_ALONE = ("clobbered-register", "unacknowledged", "nested-trap")
