"""The run that is being checked, which can be started again as often as a check needs."""

from collections.abc import Callable
from dataclasses import dataclass

from vm.board import Board
from vm.core.state import RUNNING
from vm.events import KeyScript
from vm.machine import Machine
from vm.rom import Rom

Progress = Callable[[str, float], None]  # what is being done, and how much of it, from 0 to 1


@dataclass(frozen=True)
class Scenario:
    rom: Rom
    script: KeyScript  # with every option in it: seed, settings, RAM, keys and all console input
    end: int  # the cycle at which checking stops

    def boot(self, script: KeyScript | None = None) -> Machine:
        """A machine at reset, playing the scenario's script or a variation on it."""
        return Machine(self.rom, keys=script or self.script)


class ServiceBudget:
    """A `should_pause` that ends a run of endless service calls, which Python serves slowly."""

    _CALLS = 100_000

    def __init__(self, board: Board) -> None:
        self._state = board.state
        self._calls = 0

    def __call__(self) -> bool:
        self._calls += self._state.stop == RUNNING  # as only a served call leaves it
        return self.is_spent

    @property
    def is_spent(self) -> bool:
        return self._calls >= self._CALLS
