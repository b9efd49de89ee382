"""Commands that run the machine, forwards or backwards."""

import re
import sys
from collections.abc import Callable
from functools import partial

from host.base.quantities import parse_time
from host.debugger.console import formats, views
from host.debugger.console.commands import arguments
from host.debugger.console.debugger import Debugger
from host.debugger.console.stop_report import BeforeMove, report
from host.debugger.engine import locations
from host.debugger.engine.session import Halt
from vm import isa
from vm.base.errors import OptionError
from vm.events import LAST_CYCLE

Move = Callable[[], Halt]


def step(debugger: Debugger, text: str, *, over: bool = False, backwards: bool = False) -> None:
    session = debugger.session
    move = partial(session.reverse_step if backwards else session.step, over)
    _go(debugger, _repeated(move, arguments.count(debugger, text)), backwards=backwards)


def stepi(debugger: Debugger, text: str, *, over: bool = False, backwards: bool = False) -> None:
    session = debugger.session
    if backwards:
        move = session.reverse_nexti if over else session.reverse_stepi
    else:
        move = session.nexti if over else session.stepi
    moves = _repeated(move, arguments.count(debugger, text))
    _go(debugger, moves, backwards=backwards, by_instruction=True)


def resume(debugger: Debugger, text: str, *, backwards: bool = False) -> None:
    move: Move = debugger.session.reverse_resume if backwards else debugger.session.resume
    _go(debugger, _repeated(move, arguments.count(debugger, text), "hit"), backwards=backwards)


def finish(debugger: Debugger, text: str, *, backwards: bool = False) -> None:
    session = debugger.session
    frames = session.calls.frames(1)

    def done() -> str:
        name = views.routine(debugger, frames[0].entry)
        if frames[0].is_trap:
            return f"Back before the trap into {name}." if backwards else f"Left {name}."
        if backwards:
            return f"Back at the call of {name}."
        return f"{name} returned, with a0 = {formats.brief(debugger.machine.regs['a0'], debugger.rom)}."

    move = session.reverse_finish if backwards else session.finish
    _go(debugger, move, done, backwards=backwards)


def until(debugger: Debugger, text: str) -> None:
    if text:
        address = locations.code_address(debugger, text)
        _go(debugger, partial(debugger.session.resume, until_address=address))
    else:
        _go(debugger, partial(_leave_loop, debugger))


def run(debugger: Debugger, text: str) -> None:
    session = debugger.session
    session.restart()
    _go(debugger, lambda: session.resume(leaving=False))


def start(debugger: Debugger, text: str) -> None:
    session, main = debugger.session, debugger.rom.symbols.get("main")
    session.restart()
    if main in (None, debugger.machine.pc):
        _go(debugger, lambda: Halt("done"), lambda: "At reset.")
    else:
        _go(debugger, partial(session.resume, until_address=main))


def run_for(debugger: Debugger, text: str) -> None:
    cycles = parse_time(text)
    bound = min(debugger.machine.cycles + cycles, LAST_CYCLE)
    move = partial(debugger.session.resume, until_cycle=bound)
    _go(debugger, move, lambda: f"Ran for {formats.duration(cycles)}.")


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
    _go(debugger, partial(debugger.session.goto, cycle))


def _go(
    debugger: Debugger,
    move: Move,
    done: Callable[[], str] = str,
    *,
    backwards: bool = False,
    by_instruction: bool = False,
) -> None:
    before = BeforeMove.of(debugger.machine)
    try:
        halt = move()
    except KeyboardInterrupt:  # between two moves of a series
        halt = Halt("interrupted")
    if halt.reason == "interrupted" and sys.stdout.isatty():
        debugger.output.mid_line = True  # the terminal has echoed ^C
    words = done() if halt.reason == "done" else ""
    report(debugger, halt, before, done=words, backwards=backwards, by_instruction=by_instruction)


def _repeated(move: Move, times: int, going_on: str = "done") -> Move:
    def moves() -> Halt:
        for _ in range(times):
            if (halt := move()).reason != going_on:
                break
        return halt

    return moves


def _leave_loop(debugger: Debugger) -> Halt:
    """Like `next`, but a jump backwards goes on until the loop is over."""
    session, machine = debugger.session, debugger.machine
    line, depth = debugger.rom.line_at(machine.pc), session.calls.depth
    end = line.address + line.size if line else machine.pc + 4
    halt = session.step(over=True)
    while halt.reason == "done" and session.calls.depth >= depth and machine.pc < end:
        exits = _exits(debugger, machine.pc, end)
        if len(exits) == 1:  # then it can run at full speed
            return session.resume(until_address=exits.pop())
        halt = session.step(over=True)
    return halt


def _exits(debugger: Debugger, first: int, end: int) -> set[int]:
    """Where the code from `first` to `end` can go on to, calls apart."""
    exits, address = set(), first
    while address < end:
        op = debugger.machine.board.memory.instruction_at(address)
        target, is_jump = op.target(address), op.name == "jal" and not op.rd
        if (
            target is not None
            and (is_jump or op.format == isa.BRANCH)
            and not first <= target < end
        ):
            exits.add(target)
        address += op.size
        if address == end and not is_jump:
            exits.add(end)
    return exits
