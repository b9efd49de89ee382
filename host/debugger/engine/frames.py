"""How the program got where it is: the calls and traps under way."""

from typing import NamedTuple

from host.debugger.engine.locations import routine_at
from host.debugger.engine.session import Session
from host.follow.call_stack import StackFrame
from vm.base.diagnostics import Location
from vm.explain.report import is_in_library
from vm.isa import TRAP_CYCLES


class Level(NamedTuple):
    """One row of a backtrace."""

    pc: int
    sp: int
    routine: str  # empty if there is no label
    location: Location
    trap: StackFrame | None  # the one that struck here, if it was not a call that left this place
    within: str  # the routine that was called, if the nearest label is another


def backtrace(session: Session, limit: int | None = None) -> list[Level]:
    """Innermost first, beginning with where the machine is."""
    machine, rom = session.machine, session.rom
    calls = list(session.calls.frames(limit))
    callers = [(f.pc, f.sp, f if f.is_trap else None) for f in calls]
    rows = [(machine.pc, machine.regs["sp"], None), *callers][:limit]
    called = [routine_at(rom, frame.entry) for frame in calls]
    levels = []
    for (pc, sp, trap), within in zip(rows, [*called, ""], strict=False):
        nearest = routine_at(rom, pc)
        levels.append(Level(pc, sp, nearest, rom.locate(pc), trap, within * (within != nearest)))
    return levels


def innermost_trap(session: Session) -> StackFrame | None:
    """No CSR says whether a handler is running; the record of calls does."""
    if session.rom.hardware.has_user_mode and session.machine.mode == "user":
        return None
    return next((frame for frame in session.calls.frames() if frame.is_trap), None)


def trap_just_taken(session: Session) -> StackFrame | None:
    machine, top = session.machine, session.top
    if top and top.is_trap and top.entry == machine.pc:
        return top if machine.cycles - top.cycle <= TRAP_CYCLES else None
    return None


def own_caller(session: Session) -> StackFrame | None:
    """In the library, the call from the program's own lines that has led there."""
    board = session.machine.board
    frames = session.calls.frames() if is_in_library(board, board.state.pc) else []
    outside = next((f for f in frames if f.is_trap or not is_in_library(board, f.pc)), None)
    return None if outside is None or outside.is_trap else outside
