"""The page's machine, with the surveys that follow it."""

import re
import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from host.debugger.engine.history import Intervention
from host.debugger.engine.locations import code_addresses
from host.debugger.engine.session import Session
from host.debugger.engine.stops import Stoppoint
from host.language.reading import Reading
from host.scripts.reading import other_rom_warning
from host.web.service.pacing import SLICE_SECONDS, PacedRun
from host.web.service.project import Setup
from host.web.service.survey import LaneSurvey, LineSurvey, Rerun
from vm.base.errors import OptionError
from vm.isa import FLOAT_REGISTERS

_SURVEY_SECONDS = 0.004  # of each slice, while the machine moves


class PageRun(PacedRun):
    def __init__(self, reading: Reading, setup: Setup, changes: list[Intervention]) -> None:
        if reading.rom is None:
            raise OptionError("the program has errors")
        setup = setup.for_program(reading)
        self.reading, self._boot = reading, partial(setup.boot, reading.rom)
        end = setup.script.end if setup.script else None
        super().__init__(Session(self._boot(), script_end=end))
        self.history.expect(changes)
        self.lanes = LaneSurvey(self._boot, self.history)
        self.lines: LineSurvey | None = None
        named = replace(reading.rom, name="this program")
        self.other_rom = other_rom_warning(setup.script, named, "The key script")

    @cached_property
    def floats_named(self) -> set[int]:
        """The float registers that the program's text mentions."""
        words = re.findall(r"\bf[tsa]?\d+\b", "\n".join(self.reading.texts.values()))
        return {FLOAT_REGISTERS[word] for word in words if word in FLOAT_REGISTERS}

    @property
    def surveys(self) -> list[Rerun]:
        return [self.lanes, self.lines] if self.lines else [self.lanes]

    def set_breakpoints(self, lines: dict[str, list[int]]) -> None:
        stops = self.session.stops
        for point in stops:
            stops.delete(point)
        for file, numbers in lines.items():
            name = self.reading.name_in_rom(file)
            for number in numbers if name else ():
                with suppress(OptionError):  # no code comes after that line
                    first, *copies = code_addresses(self.session, f"{name}:{number}")
                    stops.add(Stoppoint("break", first, copies=tuple(copies)))
        self._run_anew()

    def count_lines(self, is_wanted: bool) -> None:
        self.lines = (self.lines or LineSurvey(self._boot, self.history)) if is_wanted else None

    def survey(self, surveys: list[Rerun]) -> None:
        seconds = SLICE_SECONDS if self.rest is None else _SURVEY_SECONDS
        for survey in surveys:
            survey.work(time.perf_counter() + seconds / len(surveys))

    def _fork(self) -> None:
        super()._fork()
        for survey in self.surveys:
            survey.fork(self.history.clock)
