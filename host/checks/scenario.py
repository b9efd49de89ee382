"""The run that is being checked, which can be started again as often as a check needs."""

from collections.abc import Callable
from dataclasses import dataclass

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
