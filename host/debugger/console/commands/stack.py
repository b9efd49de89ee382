"""Commands that show how the program got where it is, and what each frame can see."""

import re

from host.base.quantities import quoted
from host.debugger.console import views
from host.debugger.console.commands import arguments
from host.debugger.console.debugger import Debugger
from host.debugger.console.stop_report import position
from host.debugger.engine import frames, variables
from host.debugger.engine.frames import Level
from host.debugger.engine.variables import TypedVariable
from host.follow.call_stack import StackFrame
from vm.base.errors import OptionError

_MAX_FRAMES = 50


def backtrace(debugger: Debugger, text: str) -> None:
    limit = arguments.count(debugger, text) if text else _MAX_FRAMES
    for number, level in enumerate(frames.backtrace(debugger.session, limit)):
        debugger.say(*_rows(debugger, number, level))
    if (levels := debugger.session.calls.depth + 1) > limit:
        debugger.say(f"... and {levels - limit} more: `backtrace {levels}`")


def frame(debugger: Debugger, text: str) -> None:
    _select(debugger, debugger.value(text) if text else debugger.session.selected)


def up(debugger: Debugger, text: str, *, direction: int = 1) -> None:
    """With a count, it goes as far as it can."""
    session = debugger.session
    wanted = session.selected + direction * (debugger.value(text) if text else 1)
    number = min(max(wanted, 0), session.calls.depth)
    if number != wanted and not text:
        end = "outermost frame: nothing has called it" if wanted > 0 else "innermost frame"
        raise OptionError(f"this is the {end}")
    _select(debugger, number)


def info_frame(debugger: Debugger, text: str) -> None:
    session, rom = debugger.session, debugger.rom
    scope = session.scope(debugger.value(text) if text else None)
    level = frames.backtrace(session, scope.level + 1)[-1]
    rows = [f"pc is {rom.name_address(level.pc)}, and sp is 0x{level.sp:08x}."]
    if left := scope.left_by:
        how = f"Stopped by {_cause(debugger, left)}" if left.is_trap else "It has called"
        rows.append(
            f"{how}{', which went to' * left.is_trap} {views.routine(debugger, left.entry)}."
        )
    if begun := scope.begun_by:
        how = f"Entered by {_cause(debugger, begun)} in" if begun.is_trap else "Called from"
        rows.append(f"{how} {views.place(debugger, begun.pc)}, at cycle {begun.cycle}.")
        if not begun.is_trap:
            rows.append(
                f"It returns to {rom.name_address(debugger.machine.board.memory.after(begun.pc))}."
            )
        moved = f"{abs(begun.sp - level.sp)} bytes {'higher' if begun.sp > level.sp else 'lower'}"
        rows.append(
            f"On entry sp was 0x{begun.sp:08x}, {'the same' if begun.sp == level.sp else moved}."
        )
    else:
        rows.append("It is the outermost frame.")
    if given := variables.arguments(scope):
        rows.append(f"Arguments: {', '.join(_named(debugger, each) for each in given)}")
    debugger.say(_rows(debugger, scope.level, level)[-1], *(f"    {row}" for row in rows))


def info_locals(debugger: Debugger, text: str, *, parameters: bool = False) -> None:
    scope = debugger.session.scope()
    if scope.function is None:
        raise OptionError(
            f"{views.routine(debugger, scope.pc)} is not C that was compiled with -g, so it names "
            "no variables of its own; try `info registers` or `info variables`"
        )
    found = variables.arguments(scope) if parameters else variables.local_variables(scope)
    rows = [_named(debugger, variable) for variable in found]
    debugger.say(*rows or ["No arguments." if parameters else "No locals."])


def info_variables(debugger: Debugger, text: str) -> None:
    try:
        pattern = re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise OptionError(f"{quoted(text)} is not a regular expression: {error}") from None
    scope = debugger.session.scope()
    by_file: dict[str, list[str]] = {}
    for variable in (*variables.c_globals(scope), *variables.data_labels(scope)):
        if pattern.search(variable.name):
            address = " " * 10 if variable.address is None else f"0x{variable.address:08x}"
            declaration = variable.datum.type.spelled(debugger.paint("name", variable.name))
            by_file.setdefault(variable.file, []).append(f"{address}  {declaration}")
    for file, rows in by_file.items():
        debugger.say(debugger.paint("place", f"{file}:"), *rows)
    if not by_file:
        debugger.say(f"No variable matches {quoted(text)}." if text else "There are no variables.")


def _select(debugger: Debugger, number: int) -> None:
    session = debugger.session
    session.selected, debugger.listing = session.scope(number).level, None
    if number == 0:
        debugger.say(*position(debugger, None))
        return
    level = frames.backtrace(session, number + 1)[-1]
    debugger.say(*_rows(debugger, number, level), *views.rows_around(debugger, level.pc))


def _rows(debugger: Debugger, number: int, level: Level) -> list[str]:
    row = f"#{number:<2} {views.place(debugger, level.pc)}{level.within and f', in {level.within}'}"
    if not (trap := level.trap):
        return [row]
    cause = f"<{debugger.rom.machine.describe_cause(trap.cause)}, at cycle {trap.cycle}>"
    return [f"    {debugger.paint('event', cause)}", row]


def _cause(debugger: Debugger, trap: StackFrame) -> str:
    return f"a trap ({debugger.rom.machine.describe_cause(trap.cause)})"


def _named(debugger: Debugger, variable: TypedVariable) -> str:
    return f"{variable.name} = {debugger.paint('value', variable.value)}"
