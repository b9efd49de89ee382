"""Every way to move a machine, forwards and backwards. `run_slice` makes a move happen."""

import time
from collections.abc import Callable
from typing import Literal

from host.debugger.engine.locations import instructions
from host.debugger.engine.session import DONE, Halt, Move, Pause, Reason, Session
from host.debugger.engine.stops import Stoppoint
from host.follow.call_stack import StackFrame
from vm import isa
from vm.base.errors import OptionError
from vm.base.units import NEVER

# What a step runs through, unseen. Each includes those before it.
Skip = Literal["nothing", "interrupts", "calls without source", "calls"]

_STARVED_AFTER = 1000  # interrupts in a row


def run_slice(move: Move, seconds: float = 0) -> Halt | Pause:
    """Work for about this long. Gives the end of the move, or else why it pauses."""
    deadline = time.perf_counter() + seconds
    try:
        while (pause := next(move)) == "work" and time.perf_counter() < deadline:
            pass
    except StopIteration as end:
        halt: Halt = end.value or DONE  # a move that had ended already gives nothing
        return halt
    return pause


def repeated(move: Callable[[], Move], times: int, going_on: Reason = "done") -> Move:
    halt = DONE
    for _ in range(times):
        if (halt := (yield from move())).reason != going_on:
            break
    return halt


def resume(session: Session, until_cycle: int = NEVER, *, leaving: bool = True) -> Move:
    """Continue. Without `leaving`, a breakpoint on the very first instruction counts."""
    if not leaving and (halt := session.arrive()) is not DONE:
        return halt
    return (yield from session.forward(bound=until_cycle))


def reverse_resume(session: Session) -> Move:
    return session.backward()


def until(session: Session, address: int, level: int = 0) -> Move:
    """As far as `address`, or the end of that level's routine."""
    return session.forward(
        frame=session.calls.at_level(level), goals=(Stoppoint("break", address),)
    )


def next_interrupt(session: Session, *, backwards: bool = False) -> Move:
    """To the first instruction of its handler. An exception, such as a system call, counts too."""
    goals = (Stoppoint("catch", event="trap"),)
    return session.backward(goals=goals) if backwards else session.forward(goals=goals)


def last_write(session: Session, place: int | str, length: int = 4) -> Move:
    """Back to the instruction that last wrote an address or a register. If none did, it stays."""
    if isinstance(place, int):
        goal = Stoppoint("write", place, length)
    else:
        goal = Stoppoint("watch" if place in isa.STANDARD_CSRS else "write", register=place)
    now = session.history.clock
    if (halt := (yield from session.backward(goals=(goal,), stopping=False))).reason == "reset":
        session.history.go_to(now)
    return halt


def stepi(session: Session, skip: Skip = "nothing", *, backwards: bool = False) -> Move:
    """One instruction. If nothing is skipped, the entry into a trap is a step too."""
    if skip == "nothing":
        move = session.undo_step() if backwards else session.forward(one_step=True)
    else:
        move = (_undo_own_instruction if backwards else _own_instruction)(session, skip)
    return session.arrive((yield from move))


def step(session: Session, skip: Skip = "calls without source") -> Move:
    """To another source line. Skipping "calls" makes it `next`."""
    machine, line_at = session.machine, session.rom.line_at
    start, leaving = line_at(machine.pc), True
    while (halt := (yield from _own_instruction(session, skip, leaving))) is DONE:
        line, leaving = line_at(machine.pc), False
        if start is None or line is None or line[2:] != start[2:]:
            if line is None or line.address == machine.pc or start is None:
                break
            start = line  # a return into the middle of a line goes on to the next
        elif machine.pc == start.address:  # a loop on one line has come round
            break
    return session.arrive(halt)


def reverse_step(session: Session, skip: Skip = "calls without source") -> Move:
    """To the start of the line that ran last."""
    while (halt := (yield from stepi(session, skip, backwards=True))) is DONE:
        line = session.rom.line_at(session.machine.pc)
        if line is None or line.address == session.machine.pc:
            break
    return halt


def finish(session: Session, *, level: int = 0, backwards: bool = False) -> Move:
    """Until that level's routine or handler has returned, or back to just before it began."""
    if (frame := session.calls.at_level(level)) is None:
        raise OptionError("this is the outermost code: nothing has called it")
    move = session.backward(frame) if backwards else session.forward(frame=frame)
    return session.arrive((yield from move))


def leave_loop(session: Session) -> Move:
    """Like `next`, but a jump backwards goes on until the loop is over."""
    machine, depth = session.machine, session.calls.depth
    line = session.rom.line_at(machine.pc)
    end = line.address + line.size if line else machine.board.memory.after(machine.pc)
    while (halt := (yield from step(session, "calls"))) is DONE:
        if session.calls.depth < depth or machine.pc >= end:
            break
        if len(exits := _exits(session, end)) == 1:  # then it can run at full speed
            return (yield from until(session, exits.pop()))
    return halt


def goto(session: Session, cycle: int) -> Move:
    """To the first instruction boundary from `cycle` on, ignoring every stop."""
    history = session.history
    known = min(cycle, history.newest)
    history.go_to(history.checkpoints.at_or_before(known).clock)
    # Whatever once ended a run on the way, such as the program's exit, is no news now.
    yield from session.forward(bound=known, stopping=False)
    return (yield from session.forward(bound=cycle, stopping=False))


def _own_instruction(session: Session, skip: Skip, leaving: bool = True) -> Move:
    """Run one instruction of the code at hand, and all of any handler that comes first."""
    for _ in range(_STARVED_AFTER):
        before = session.history.clock
        halt = yield from session.forward(one_step=True, leaving=leaving)
        top = session.top
        if halt is not DONE or top is None or top.cycle < before or not _skips(session, top, skip):
            return halt
        halt = yield from session.forward(frame=top, leaving=False)
        if halt is not DONE or not top.is_interrupt:
            return halt
    return Halt("starved")


def _undo_own_instruction(session: Session, skip: Skip) -> Move:
    for _ in range(_STARVED_AFTER):
        ended = session.calls.last_ended()
        halt = yield from session.undo_step()
        if halt is not DONE or ended is None or ended[1] < session.history.clock:
            return halt
        frame = ended[0]  # the step that was undone was its return
        if not _skips(session, frame, skip):
            return halt
        if (halt := session.arrive()) is DONE:
            halt = yield from session.backward(frame)
        if halt is not DONE or not frame.is_interrupt:
            return halt
    return Halt("starved")


def _skips(session: Session, frame: StackFrame, skip: Skip) -> bool:
    if frame.is_interrupt or skip == "calls":
        return True
    line_at = session.rom.line_at
    return skip == "calls without source" and bool(line_at(frame.pc) and not line_at(frame.entry))


def _exits(session: Session, end: int) -> set[int]:
    """Where the code from here to `end` can go on to, calls apart."""
    exits, first = set(), session.machine.pc
    for address, op in instructions(session.machine, first, end):
        target = op.target(address)
        if target is not None and not op.is_call and not first <= target < end:
            exits.add(target)
        if address + op.size == end and (op.format != isa.JUMP or op.is_call):
            exits.add(end)
    return exits
