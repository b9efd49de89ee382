"""The editor's breakpoints. They outlast a program, and become the stops of each one loaded."""

import operator
import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal

from host.base.quantities import quoted
from host.debugger.engine import variables
from host.debugger.engine.locations import code_addresses
from host.debugger.engine.stops import Stoppoint, catchable
from host.debugger.engine.watching import set_condition
from host.editors.dap.debuggee import Debuggee
from host.editors.dap.memory import address_in, reference_to
from host.editors.dap.places import real_name
from host.editors.dap.watches import ACCESSES, watched_by
from host.editors.dap.wire import Details, Json, Wire
from vm.base.errors import OptionError, Tick32Error

Sort = Literal["source", "function", "instruction", "data", "exception"]

FILTERS = {
    "timer": ("Timer interrupts", "Stop on entering the handler for the timer"),
    "keyboard": ("Keyboard interrupts", "Stop on entering the handler for a key or the UART"),
    "ecall": ("ecall to a handler", "Stop when an ecall goes to the program's own handler"),
    "trap": ("All traps", "Stop on entering the handler for any interrupt or exception"),
}
_MOST = 1000  # in one request
_HIT_COUNT = re.compile(r"\s*(==?|[<>]=?|%)?\s*([1-9][0-9]{0,17})\s*")
_HIT_TESTS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "%": lambda hits, step: hits % step == 0,
}


@dataclass
class _Wish:
    """One breakpoint as the editor asked for it, and what became of it."""

    id: int
    sort: Sort
    asked: Json
    point: Stoppoint | None = None
    problem: str = ""


class EditorBreakpoints:
    def __init__(self, wire: Wire) -> None:
        self._wire, self._ids = wire, count(1)
        self._groups: dict[tuple[Sort, object], list[_Wish]] = {}  # each is replaced as a whole
        self._debuggee: Debuggee | None = None

    def in_source(self, arguments: Details) -> Json:
        source = arguments.part("source")
        key = source.amount("sourceReference") or real_name(source.need("path", str))
        wanted = [it.given | {"source": source.given} for it in arguments.parts("breakpoints")]
        return self._replace("source", wanted, key)

    def of_sort(self, sort: Sort, arguments: Details) -> Json:
        return self._replace(sort, [it.given for it in arguments.parts("breakpoints")])

    def on_exceptions(self, arguments: Details) -> Json:
        names: list[object] = arguments.get("filters", [])
        with_options = [it.given for it in arguments.parts("filterOptions")]
        return self._replace("exception", [{"filterId": name} for name in names] + with_options)

    def move_to(self, debuggee: Debuggee) -> None:
        self._debuggee = debuggee
        for wish in self._wishes():
            self._place(wish)
            self._tell_of(wish)

    def tell_of_losses(self) -> None:
        """A command may switch a stop off or delete it, and a watch on a local ends by itself."""
        alive = set(self._debuggee.session.stops) if self._debuggee else set()
        for wish in self._wishes():
            if wish.point:
                is_on = wish.point in alive and wish.point.enabled
                problem = "" if is_on else "it has been disabled or deleted"
                if problem != wish.problem:
                    wish.problem = problem
                    self._tell_of(wish)

    def behind(self, point: Stoppoint) -> tuple[Sort, int] | None:
        """The sort and the id of the breakpoint, unless a command made that stop."""
        return next(((wish.sort, wish.id) for wish in self._wishes() if wish.point is point), None)

    def _wishes(self) -> Iterator[_Wish]:
        return (wish for group in self._groups.values() for wish in group)

    def _replace(self, sort: Sort, wanted: list[Json], key: object = None) -> Json:
        if len(wanted) > _MOST:
            raise OptionError(f"a request can set at most {_MOST} breakpoints")
        old, kept = self._groups.get((sort, key), []), []
        for asked in wanted:  # one that is asked for again keeps its count of hits
            same = next((wish for wish in old if wish.asked == asked and not wish.problem), None)
            old = [wish for wish in old if wish is not same]
            kept.append(same or _Wish(next(self._ids), sort, asked))
        self._groups[sort, key] = kept
        if self._debuggee:
            stops = self._debuggee.session.stops
            for point in filter(None, (wish.point for wish in old)):
                stops.delete(point)
            for wish in kept:
                if wish.point is None:
                    self._place(wish)
            stops.rearm()
        return {"breakpoints": [self._json(wish) for wish in kept]}

    def _place(self, wish: _Wish) -> None:
        debuggee, asked = self._debuggee, Details(wish.asked)
        assert debuggee
        wish.point, wish.problem = None, ""
        try:
            if not debuggee.is_debugged:
                raise OptionError("the program is running without debugging")
            point = self._stop_for(debuggee, wish.sort, asked)
            set_condition(debuggee.session, point, asked.get("condition", "").strip())
            hits, message = asked.get("hitCondition", "").strip(), asked.get("logMessage", "")
            if hits or message:
                point.condition = _Passes(debuggee, point.condition, hits, message)
            wish.point = debuggee.session.stops.add(point)
        except Tick32Error as error:
            wish.problem = str(error)

    def _stop_for(self, debuggee: Debuggee, sort: Sort, asked: Details) -> Stoppoint:
        session = debuggee.session
        if sort == "data":
            if (kind := ACCESSES.get(asked.get("accessType", "write"))) is None:
                raise OptionError(f"`accessType` is one of {', '.join(ACCESSES)}")
            return watched_by(asked.need("dataId", str)).stop(session, kind)
        if sort == "exception":
            known, event = catchable(session.rom), asked.need("filterId", str)
            event = "external" if event == "keyboard" and "external" in known else event
            if event not in known:
                raise OptionError(f"the {session.rom.machine.name} machine has no such interrupt")
            return Stoppoint("catch", event=event, text=event)
        if sort == "instruction":
            return Stoppoint("break", address_in(asked, "instructionReference"))
        if sort == "function":
            place = asked.need("name", str).strip() or "?"
        else:
            line = asked.need("line", int) + 1 - self._wire.first_line
            place = f"{debuggee.places.file_of(asked.part('source'))}:{min(max(line, 1), 10**8)}"
        first, *copies = code_addresses(session, place)
        return Stoppoint("break", first, copies=tuple(copies))

    def _json(self, wish: _Wish) -> Json:
        if not (self._debuggee and wish.point) or wish.problem:
            reason = "failed" if wish.problem else "pending"
            message = wish.problem or "the program is not loaded yet"
            return {"id": wish.id, "verified": False, "reason": reason, "message": message}
        shown: Json = {"id": wish.id, "verified": True}
        if wish.point.kind == "break":
            shown |= self._debuggee.places.at(wish.point.address)
            shown["instructionReference"] = reference_to(wish.point.address)
        return shown

    def _tell_of(self, wish: _Wish) -> None:
        self._wire.event("breakpoint", reason="changed", breakpoint=self._json(wish))


class _Passes:
    """A stop's condition, with a hit count or a log message.

    Going back runs the past again, so each pass is known by its cycle, and counts only once.
    """

    def __init__(
        self, debuggee: Debuggee, condition: Callable[[], object] | None, hits: str, message: str
    ) -> None:
        if not (match := _HIT_COUNT.fullmatch(hits or ">=1")):
            raise OptionError(f"{quoted(hits)} is not a hit count such as 5, >= 5 or % 5")
        self._test, self._number = _HIT_TESTS[match[1] or "="], int(match[2])
        self._debuggee, self._condition, self._message = debuggee, condition, message
        self._cycles = array("q")
        self._logged = (0, -1)  # in which move, and at which cycle

    def __call__(self) -> bool:
        if self._condition and not self._condition():
            return False
        debuggee, now = self._debuggee, self._debuggee.history.clock
        before, is_forward = bisect_left(self._cycles, now), debuggee.is_going_forward
        if is_forward:
            del self._cycles[before:]
            self._cycles.append(now)
        is_due = self._test(before + 1, self._number)
        if is_due and is_forward and self._message and self._logged != (debuggee.moves, now):
            self._logged = (debuggee.moves, now)
            debuggee.transcript.log(re.sub(r"\{([^{}]+)\}", self._value, self._message))
        return is_due and not self._message

    def _value(self, braces: re.Match[str]) -> str:
        try:
            return variables.evaluate(braces[1], self._debuggee.session.scope(0)).value
        except Tick32Error as error:
            return f"<{error}>"
