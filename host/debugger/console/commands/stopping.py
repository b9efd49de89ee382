"""Commands that say where to stop."""

import re
from functools import partial

from host.base.quantities import quoted
from host.debugger.console import views
from host.debugger.console.commands import arguments
from host.debugger.console.debugger import Debugger
from host.debugger.engine import expressions, locations
from host.debugger.engine.expression_names import advise_on_width
from host.debugger.engine.stops import Kind, Stoppoint, catchable
from vm.base.errors import OptionError

_EVENTS = {"trap": "any interrupt or exception", "ecall": "an `ecall` that goes to the handler"}


def set_break(debugger: Debugger, text: str, *, temporary: bool = False) -> None:
    where, condition = _split_condition(text)
    first, *others = locations.code_addresses(debugger.session, where, debugger.listed)
    _add(debugger, Stoppoint("break", first, copies=tuple(others), temporary=temporary), condition)
    if (start := locations.instruction_start(debugger.machine, first)) != first:
        debugger.say(
            f"It may never be reached: it is in the middle of the instruction at "
            f"{debugger.rom.name_address(start)}."
        )


def watch(debugger: Debugger, text: str, *, kind: Kind = "watch") -> None:
    what, condition = _split_condition(re.sub(r"^-l(ocation)?\s+", "", text))
    term = expressions.parse(what, debugger.rom)
    if (place := term.place(debugger.machine)) is None:
        raise OptionError(
            f"{quoted(what)} is a value, not a place: watch a variable, *ADDRESS, "
            f"screen[ROW][COL] or a $register, and put any test after `if`"
        )
    point = Stoppoint(kind, place.address, place.length, place.register, text=what)
    point.is_float = term.type.is_float
    _add(debugger, point, condition)
    debugger.say(*advise_on_width(what, debugger.rom))


def catch(debugger: Debugger, text: str) -> None:
    word, condition = _split_condition(text)
    known = catchable(debugger.rom)
    events = [event for event in known if event.startswith(word)]
    if len(events) != 1:
        raise OptionError(f"`catch` takes one of {', '.join(known)}, not {quoted(word)}")
    _add(debugger, Stoppoint("catch", event=events[0], text=events[0]), condition)


def condition(debugger: Debugger, text: str) -> None:
    number, *test = text.split(maxsplit=1)
    for point in _chosen(debugger, number):
        _set_condition(debugger, point, re.sub(r"^if\b\s*", "", "".join(test)))
        news = f"stops only if {point.condition_text}" if test else "has no condition"
        debugger.say(f"{views.title(point)} now {news}.")


def delete(debugger: Debugger, text: str) -> None:
    for point in _chosen(debugger, text):
        debugger.session.stops.delete(point)


def clear(debugger: Debugger, text: str) -> None:
    address, stops = debugger.code_address(text), debugger.session.stops
    points = [point for point in stops if address in point.break_addresses]
    if not points:
        raise OptionError(f"there is no breakpoint at {quoted(text) if text else 'this place'}")
    for point in points:
        stops.delete(point)
        debugger.say(f"{views.title(point)} is deleted.")


def enable(debugger: Debugger, text: str, *, enabled: bool = True) -> None:
    for point in _chosen(debugger, text):
        point.enabled = enabled


def info_breakpoints(debugger: Debugger, text: str) -> None:
    rows = [
        f"{point.number:<4}{'t' * point.temporary + point.kind:8}{'ny'[point.enabled]:5}"
        f"{point.hit_count:<6}{_what(debugger, point)}"
        for point in _chosen(debugger, text)
    ]
    heading = "Num Type    Enb  Hits  What" if rows else "No breakpoints or watchpoints."
    debugger.say(heading, *rows)


def _split_condition(text: str) -> tuple[str, str]:
    what, *test = re.split(r"(?:^|\s)if\b", text, maxsplit=1)
    if test and not test[0].strip():
        raise OptionError("`if` needs a condition after it, such as $a0 == 5")
    return what.strip(), "".join(test).strip()


def _add(debugger: Debugger, point: Stoppoint, condition: str) -> None:
    _set_condition(debugger, point, condition)
    title = views.title(debugger.session.stops.add(point))
    debugger.say(f"{title}{' in' if point.kind == 'break' else ':'} {_what(debugger, point)}")


def _set_condition(debugger: Debugger, point: Stoppoint, text: str) -> None:
    test = expressions.condition(text, debugger.rom) if text else None
    point.condition = partial(test, debugger.machine) if test else None
    point.condition_text = text


def _chosen(debugger: Debugger, text: str) -> list[Stoppoint]:
    stops = debugger.session.stops
    return [stops[number] for number in arguments.numbers(text)] if text else list(stops)


def _what(debugger: Debugger, point: Stoppoint) -> str:
    if point.kind == "break":
        what = views.place(debugger, point.address)
        what += f" ({len(point.break_addresses)} copies)" if point.copies else ""
    elif point.kind == "catch":
        what = _EVENTS.get(point.event, f"{point.event} interrupt")
    else:
        what = point.text
    return what + (f" if {point.condition_text}" if point.condition_text else "")
