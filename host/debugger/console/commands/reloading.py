"""`reload`: the program as it is on disk now, with the stops carried over to it."""

import re
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher, get_close_matches

from host.base.failures import describe_error
from host.debugger.console import views
from host.debugger.console.debugger import Debugger
from host.debugger.console.stop_report import position
from host.debugger.engine import locations, watching
from host.debugger.engine.session import Session
from host.debugger.engine.stops import Stoppoint, catchable
from vm.base.errors import OptionError, Tick32Error
from vm.base.text import printable

_FIXED_PLACE = re.compile(r"(::)?[\w.]+(\[\w+\][\w.]*)*")


def reload(debugger: Debugger, text: str) -> None:
    _load_again(debugger)
    debugger.say(*position(debugger, None))


def restart(debugger: Debugger) -> None:
    """Go to reset: that of a new program, if its files have changed."""
    if debugger.files and debugger.files.changed():
        _load_again(debugger)
    else:
        debugger.session.history.restart()
    debugger.session.selected = 0


def mention_changes(debugger: Debugger) -> None:
    """Once for each file."""
    changed = debugger.files.changed() if debugger.files else []
    notes = [f"{path.name} has changed on disk; `reload` or `run` loads it." for path in changed]
    if debugger.files and not changed:
        newer = debugger.sources.newer_than(debugger.files.program)
        notes = [f"{file} is newer than {debugger.rom.name}; build it again." for file in newer]
    for note in notes:
        if note not in debugger.mentioned:
            debugger.mentioned.add(note)
            debugger.say(debugger.paint("event", printable(note)))


def _load_again(debugger: Debugger) -> None:
    old, files = debugger.session, debugger.files
    if files is None:
        raise OptionError("`reload` works only at vmdbg's own prompt; here, restart the program")
    try:
        booted = files.boot()
    except (Tick32Error, OSError) as error:
        advice = "The old program is still loaded; `goto start` goes back to its reset."
        raise OptionError(f"{describe_error(error)}\n{advice}") from None
    new = Session(
        booted.machine,
        on_output=debugger.output.from_program,
        script_end=booted.script_end,
        folder=files.program.parent,
    )
    new.stops.last_number = old.stops.last_number
    debugger.switch_to(new)
    debugger.say(debugger.paint("event", f"Loaded {new.rom.name} again."))
    if any(change.clock == 0 for change in old.history.changes):
        debugger.say("What you changed or pressed at cycle 0 is forgotten.")
    for point in old.stops:
        try:
            _carry_over(debugger, point, old, new)
        except Tick32Error as error:
            debugger.say(f"{views.title(point)} is deleted: {error}")


def _carry_over(debugger: Debugger, point: Stoppoint, old: Session, new: Session) -> None:
    if point.kind == "break":
        first, *others = _addresses(point, old, new)
        moved = replace(point, address=first, copies=tuple(others))
    elif point.kind != "catch":
        moved = _watchpoint(point, old, new)
    elif point.event in catchable(new.rom):
        moved = replace(point)
    else:
        raise OptionError(f"this machine has no {point.event} interrupt")
    moved.number, moved.enabled, moved.commands = point.number, point.enabled, point.commands
    moved.ignore_count, moved.condition_text = point.ignore_count, point.condition_text
    new.stops.add(moved)
    if point.kind == "break":
        new.sources.keep_text_at(moved.address)
        if old.rom.locate(point.address)[:2] != new.rom.locate(moved.address)[:2]:
            debugger.say(f"{views.title(moved)} is now in {views.place(debugger, moved.address)}")
    try:
        watching.set_condition(new, moved, point.condition_text)
    except Tick32Error as error:
        moved.condition = None
        debugger.say(f"{views.title(moved)} stops every time, as its condition fails: {error}")


def _addresses(point: Stoppoint, old: Session, new: Session) -> list[int]:
    """One that was set at a label stays with the label, and any other with its line's text."""
    if locations.is_label(point.location):
        with suppress(OptionError):
            return locations.code_addresses(new, point.location)
    if (line := old.rom.line_at(point.address)) is None:
        return [_by_label(point.address, old, new)]
    file = new.sources.find(line.file)
    number = _same_line(old.sources.rows(line.file), new.sources.rows(file), line.line)
    copies = locations.code_addresses(new, f"{file}:{number}")
    before = locations.code_addresses(old, f"{line.file}:{line.line}")
    if list(point.break_addresses) == before:
        return copies
    # It is at one instruction: in the same copy of the line, and as far into it.
    copy = max(sum(start <= point.address for start in before) - 1, 0)
    start = copies[min(copy, len(copies) - 1)]
    address = locations.instruction_start(new.machine, start + point.address - before[copy])
    return [address if new.rom.locate(address)[:2] == new.rom.locate(start)[:2] else start]


def _same_line(old: list[str], new: list[str], number: int) -> int:
    """What has become of a line. If it is gone, the one after it."""
    if number > len(old) or not new:
        return number
    old, new = (["".join(row.split()) for row in rows] for rows in (old, new))
    row, edits = old[number - 1], SequenceMatcher(None, old, new).get_opcodes()
    tag, first, _, start, end = next(edit for edit in edits if edit[1] < number <= edit[2])
    as_far_in = start + number - 1 - first
    if tag == "equal":
        return as_far_in + 1
    added = [n for tag, _, _, low, high in edits if tag != "equal" for n in range(low, high)]
    places = [n for n in added if new[n] == row]
    if not places and (alike := get_close_matches(row, new[start:end], 1)):
        places = [n for n in range(start, end) if new[n] == alike[0]]
    places = places or [max(min(as_far_in, end - 1), start)]
    return min(places, key=lambda n: abs(n - as_far_in)) + 1


def _watchpoint(point: Stoppoint, old: Session, new: Session) -> Stoppoint:
    if point.call or point.looks_at:
        raise OptionError(f"`{point.text}` belonged to a call in the old run")
    if point.register:
        return replace(point)
    label = locations.routine_at(old.rom, point.address)
    if _FIXED_PLACE.fullmatch(point.text) and (not label or label in point.text):
        with suppress(OptionError):
            moved = watching.watchpoint(new.scope(), point.text, point.kind)
            if locations.routine_at(new.rom, moved.address) == label:
                return moved
    # Its pointers and indexes have other values at reset, so the place itself is carried over.
    is_number = re.fullmatch(r"\*\s*[0-9]\w*", point.text)
    address = point.address if is_number else _by_label(point.address, old, new)
    return watching.moved_to(point, address, new.machine)


def _by_label(address: int, old: Session, new: Session) -> int:
    name, _, offset = (old.rom.label_at(address) or "").partition("+")
    return new.rom.find_symbol(name).value + int(offset or 0) if name else address
