"""The run that is being checked, which can be started again as often as a check needs."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace

from host.scripts.recording import script_text
from vm.base.files import write_whole
from vm.board import ServiceLimits
from vm.events import Event, KeyScript
from vm.files.given import GivenFiles
from vm.machine import Machine
from vm.rom import Rom

Progress = Callable[[str, float], None]  # what is being done, and how much of it, from 0 to 1

SERVICE_LIMITS = ServiceLimits(calls=100_000)  # of a run that is followed


@dataclass(frozen=True)
class Scenario:
    rom: Rom
    script: KeyScript  # with every option in it: seed, settings, RAM, keys and all console input
    end: int  # the cycle at which checking stops
    files: GivenFiles | None = None

    def boot(self, script: KeyScript | None = None) -> Machine:
        """A machine at reset, playing the scenario's script or a variation on it."""
        return Machine(self.rom, keys=script or self.script, files=self.files)

    def with_events(self, events: list[Event], end: int) -> KeyScript:
        merged = sorted((*self.script.events, *events), key=lambda event: event.cycle)
        return replace(self.script, events=tuple(e for e in merged if e.cycle <= end), end=end)

    def write_witness(
        self, script: KeyScript, folder: str | os.PathLike[str], name: str, title: str
    ) -> str:
        os.makedirs(folder, exist_ok=True)
        path, end = os.path.join(folder, name), self.end if script.end is None else script.end
        write_whole(path, script_text(self.boot(script), script, title, end).encode())
        return path
