"""The page's requests to its machine. Each is answered with what has changed on show."""

import time
from collections.abc import Callable
from typing import Any

from host.base.quantities import parse_word
from host.debugger.engine.changes import Change, Deed
from host.debugger.engine.expressions import float_register_bits
from host.debugger.engine.keys import Stroke
from host.debugger.engine.locations import data_address
from host.language.reading import Reading
from host.web.screens import screen_json
from host.web.service import panes
from host.web.service.project import changes_in, rows_of, setup_of
from host.web.service.registers import registers
from host.web.service.reports import Json
from host.web.service.running import PageRun
from host.web.service.status import status
from vm.base.errors import OptionError
from vm.events import LAST_CYCLE
from vm.isa import FLOAT_REGISTERS, WORD

_PANE_SECONDS = 0.1  # while it runs, only the screen is worth showing more often


class Debugging:
    def __init__(self, reading: Callable[[], Reading]) -> None:
        """`reading` gives the editor's program."""
        self._reading = reading
        self.current: PageRun | None = None
        self._wanted: Json = {}  # by pane: what the page has open, and where it looks
        self._speed = (0.0, 1.0)
        self._sent: Json = {}
        self._panes_at = 0.0

    @property
    def _run(self) -> PageRun:
        if self.current is None:
            raise OptionError("no program is loaded")
        return self.current

    def load(
        self,
        options: Json,
        keys: str | None,
        changes: list[Any],
        cycle: int | str | None,
        breakpoints: dict[str, list[int]],
    ) -> Json:
        """Reset the machine with the editor's program, and go to `cycle`, or to the "end"."""
        setup = setup_of(options, keys)
        self.current = run = PageRun(self._reading(), setup, changes_in(changes))
        self._sent = {}
        run.set_speed(*self._speed)
        run.set_breakpoints(breakpoints)
        if cycle == "end":
            end = setup.script.end if setup.script else None
            cycle = LAST_CYCLE if end is None else end
        run.start("start") if cycle is None else run.start("goto", cycle)
        return self.poll()

    def move(self, name: str, target: int | str = 0, length: int = 4) -> Json:
        self._run.start(name, target, length)
        self._panes_at = 0.0
        return self.poll()

    def pause(self) -> Json:
        self._run.pause()
        return self.poll()

    def speed(self, steps: float, times: float) -> Json:
        if self.current:
            self.current.set_speed(steps, times)
        self._speed = (steps, times)
        return self.poll()

    def breakpoints(self, lines: dict[str, list[int]]) -> Json:
        self._run.set_breakpoints(lines)
        return self.poll()

    def watch(self, wanted: Json) -> Json:
        self._wanted, self._panes_at = wanted, 0.0
        return self.poll()

    def key(self, stroke: Stroke, key: str) -> Json:
        self._run.key(stroke, key)
        return self.poll()

    def feed(self, line: str) -> Json:
        self._run.feed(line)
        return self.poll()

    def write(self, target: int | str, text: str) -> Json:
        """To a register or an address. `text` is a number, a label or an expression."""
        deed: Deed = "register" if isinstance(target, str) else "word"
        if isinstance(target, str) and target in FLOAT_REGISTERS:
            value = float_register_bits(text, target, self._run.machine)
        else:
            value = self._number(text)
        self._run.change(Change(deed, target, value))
        return self.poll()

    def interrupt(self, source: str) -> Json:
        self._run.change(Change("interrupt", source))
        return self.poll()

    def address(self, text: str) -> int:
        devices = panes.devices(self._run)
        return devices.get(text.strip(), 0) or data_address(self._run.session, text.strip())

    def record(self) -> Json:
        """What a link needs, besides what the page has."""
        return {"changes": rows_of(self._run.history.changes), "cycle": self._run.history.clock}

    def poll(self) -> Json:
        """Work for a moment. `wait` says in how many milliseconds to ask again, if at all."""
        if (run := self.current) is None:
            return {"view": {}, "wait": None}
        began = time.perf_counter()
        run.work()
        wait = run.rest
        run.count_lines("profile" in self._wanted)
        surveys = [s for s in run.surveys if s is not run.lanes or "timeline" in self._wanted]
        view = self._glance(run)
        are_panes_due = wait is None or wait > 0.03 or began - self._panes_at >= _PANE_SECONDS
        if are_panes_due or (wait and wait > 0.01):
            run.survey(surveys)
        if are_panes_due:
            self._panes_at = began
            view |= self._panes(run)
        if (wait := run.rest) is None and any(survey.is_behind for survey in surveys):
            wait = 0
        news = {name: part for name, part in view.items() if self._sent.get(name) != part}
        self._sent |= news
        if "screen" in news:
            news["screen"] = screen_json(news["screen"]) | {"address": run.machine.board.at.SCREEN}
        reply = {"view": news, "wait": None if wait is None else round(1000 * wait)}
        return reply | {"sound": sound} if (sound := run.sound()) else reply

    def _number(self, text: str) -> int:
        try:
            return parse_word(text) & WORD
        except OptionError:
            return data_address(self._run.session, text.strip())

    def _glance(self, run: PageRun) -> Json:
        clock = {"cycle": run.history.clock, "newest": run.history.newest}
        return {"screen": run.machine.screen, "status": status(run), "clock": clock}

    def _panes(self, run: PageRun) -> Json:
        wanted = self._wanted
        view: Json = {
            "position": panes.position(run),
            "registers": registers(run),
            "console": panes.console(run),
        }
        for pane in (panes.memory, panes.stack, panes.interrupts, panes.timeline, panes.profile):
            if pane.__name__ in wanted:
                view[pane.__name__] = pane(run, **wanted[pane.__name__])
        return view
