"""Commands that run the machine, forwards or backwards."""

import re
from functools import partial

from host.base.quantities import parse_time
from host.debugger.console import formats, views
from host.debugger.console.commands import arguments
from host.debugger.console.commands.reloading import restart
from host.debugger.console.debugger import Debugger
from host.debugger.console.stop_report import move_and_report
from host.debugger.engine import moves
from vm.base.errors import OptionError
from vm.events import LAST_CYCLE


def step(debugger: Debugger, text: str, *, over: bool = False, backwards: bool = False) -> None:
    skip: moves.Skip = "calls" if over else "calls without source"
    move = partial(moves.reverse_step if backwards else moves.step, debugger.session, skip)
    series = moves.repeated(move, arguments.count(debugger, text))
    move_and_report(debugger, series, backwards=backwards)


def stepi(debugger: Debugger, text: str, *, over: bool = False, backwards: bool = False) -> None:
    skip: moves.Skip = "calls" if over else "nothing"
    move = partial(moves.stepi, debugger.session, skip, backwards=backwards)
    series = moves.repeated(move, arguments.count(debugger, text))
    move_and_report(debugger, series, backwards=backwards, by_instruction=True)


def resume(debugger: Debugger, text: str, *, backwards: bool = False) -> None:
    move = partial(moves.reverse_resume if backwards else moves.resume, debugger.session)
    series = moves.repeated(move, arguments.count(debugger, text), "hit")
    move_and_report(debugger, series, backwards=backwards)


def finish(debugger: Debugger, text: str, *, backwards: bool = False) -> None:
    session, level = debugger.session, debugger.session.selected
    frame = session.calls.at_level(level)

    def done() -> str:
        assert frame  # or the move would have been refused
        name = views.routine(debugger, frame.entry)
        if frame.is_trap:
            return f"Back before the trap into {name}." if backwards else f"Left {name}."
        if backwards:
            return f"Back at the call of {name}."
        result = formats.brief(debugger.machine.regs["a0"], debugger.rom)
        if "F" in debugger.rom.extensions:
            result += (
                f" and fa0 = {formats.float_register(debugger.machine.regs['fa0'], debugger.rom)}"
            )
        return f"{name} returned, with a0 = {result}."

    if level and not frame:  # said now, while that frame is still selected
        raise OptionError("this is the outermost frame: nothing has called it")
    move = moves.finish(session, level=level, backwards=backwards)
    move_and_report(debugger, move, done, backwards=backwards)


def until(debugger: Debugger, text: str) -> None:
    session = debugger.session
    if text:
        move = moves.until(session, debugger.code_address(text), session.selected)
    else:
        move = moves.leave_loop(session)
    move_and_report(debugger, move)


def run(debugger: Debugger, text: str) -> None:
    restart(debugger)
    move_and_report(debugger, moves.resume(debugger.session, leaving=False))


def start(debugger: Debugger, text: str) -> None:
    restart(debugger)
    session, main = debugger.session, debugger.rom.symbols.get("main")
    if main is None or main == debugger.machine.pc:
        move_and_report(debugger, moves.goto(session, 0), lambda: "At reset.")
    else:
        move_and_report(debugger, moves.until(session, main))


def run_for(debugger: Debugger, text: str) -> None:
    cycles = parse_time(text)
    move = moves.resume(debugger.session, min(debugger.machine.cycles + cycles, LAST_CYCLE))
    move_and_report(debugger, move, lambda: f"Ran for {formats.duration(cycles)}.")


def goto(debugger: Debugger, text: str) -> None:
    if text in ("start", "end"):
        cycle = debugger.session.history.newest if text == "end" else 0
    elif re.fullmatch(r"(?!0[xXbB])[0-9.][0-9._,]*\s*[^\W\d]+", text):
        cycle = parse_time(text)
    elif re.fullmatch(r"[0-9][0-9,_]{0,30}", text):  # it may need more than an expression's 32 bits
        cycle = int(re.sub("[,_]", "", text))
    else:
        cycle = debugger.value(text) + (debugger.machine.cycles if text[0] in "+-" else 0)
    if not 0 <= cycle <= LAST_CYCLE:
        raise OptionError(f"the clock counts from 0 to {LAST_CYCLE}, so it is never {cycle}")
    move_and_report(debugger, moves.goto(debugger.session, cycle))
