"""Commands that say where to stop."""

import re

from host.base.quantities import quoted
from host.debugger.console import views
from host.debugger.console.commands import arguments
from host.debugger.console.debugger import Debugger, Draft
from host.debugger.console.formats import counted
from host.debugger.engine import locations
from host.debugger.engine.expression_names import advise_on_width
from host.debugger.engine.stops import Kind, Stoppoint, catchable
from host.debugger.engine.watching import set_condition, watchpoint
from vm.base.errors import OptionError

_EVENTS = {"trap": "any interrupt or exception", "ecall": "an `ecall` that goes to the handler"}


def set_break(debugger: Debugger, text: str, *, temporary: bool = False) -> None:
    where, condition = _split_condition(text)
    first, *others = locations.code_addresses(debugger.session, where, debugger.listed)
    point = Stoppoint("break", first, copies=tuple(others), temporary=temporary, location=where)
    _add(debugger, point, condition)
    debugger.sources.keep_text_at(first)
    if (start := locations.instruction_start(debugger.machine, first)) != first:
        debugger.say(
            f"It may never be reached: it is in the middle of the instruction at "
            f"{debugger.rom.name_address(start)}."
        )


def watch(debugger: Debugger, text: str, *, kind: Kind = "watch") -> None:
    what, condition = _split_condition(re.sub(r"^-l(ocation)?\s+", "", text))
    point = watchpoint(debugger.session.scope(), what, kind)
    _add(debugger, point, condition)
    debugger.say(*[] if point.datum else advise_on_width(what, debugger.rom))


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
        set_condition(debugger.session, point, re.sub(r"^if\b\s*", "", "".join(test)))
        news = f"stops only if {point.condition_text}" if test else "has no condition"
        debugger.say(f"{views.title(point)} now {news}.")


def ignore(debugger: Debugger, text: str) -> None:
    number, *count = text.split(maxsplit=1)
    points = _chosen(debugger, number)
    if not count:
        raise OptionError(f"`ignore` needs a count too, as in `ignore {number} 5`")
    times = max(debugger.value(count[0]), 0)
    for point in points:
        point.ignore_count = times
        news = f"lets {counted(times, 'hit')} pass" if times else "stops at its next hit"
        debugger.say(f"{views.title(point)} now {news}.")


def commands(debugger: Debugger, text: str) -> None:
    """The interpreter gathers the lines that follow."""
    if not (text or debugger.session.stops.last_number):
        raise OptionError("there is no stop to give commands to; set one first, as with `break`")
    debugger.draft = Draft(_chosen(debugger, text or str(debugger.session.stops.last_number)), [])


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
    rows = []
    for point in _chosen(debugger, text):
        rows.append(
            f"{point.number:<4}{'t' * point.temporary + point.kind:8}{'ny'[point.enabled]:5}"
            f"{point.hit_count:<6}{_what(debugger, point)}"
        )
        if point.ignore_count:
            rows.append(f"    It lets {counted(point.ignore_count, 'more hit')} pass.")
        rows += [f"    > {line}" for line in point.commands]
    heading = "Num Type    Enb  Hits  What" if rows else "No breakpoints or watchpoints."
    debugger.say(heading, *rows)


def _split_condition(text: str) -> tuple[str, str]:
    what, *test = re.split(r"(?:^|\s)if\b", text, maxsplit=1)
    if test and not test[0].strip():
        raise OptionError("`if` needs a condition after it, such as $a0 == 5")
    return what.strip(), "".join(test).strip()


def _add(debugger: Debugger, point: Stoppoint, condition: str) -> None:
    set_condition(debugger.session, point, condition)
    title = views.title(debugger.session.stops.add(point))
    debugger.say(f"{title}{' in' if point.kind == 'break' else ':'} {_what(debugger, point)}")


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
