"""How tools watch the machine: the core writes notes in a log, and stops where it is told to.

Functions of the core take `observer`, which is None when nobody watches. That case is
compiled apart, without any `if observer is not None`, so watching costs nothing when unused.
"""

from ctypes import Structure, c_int64
from typing import Annotated, NamedTuple

from vm.core.basics import apart, core, low_bytes, record
from vm.core.calls import MRET, Calls, Frame, pop_frame, push_frame
from vm.core.ram import Decoded, width_of
from vm.core.state import BREAKPOINT, PAUSED, RUNNING, Integers, State
from vm.isa import REGISTERS, WORD
from vm.notes import FIRST_FLOAT, INSTRUCTION, JUMP, MAX_WATCHES, SINK, STORE, TRAP, TRAP_RETURN

LOG_SIZE = 16384
MOST_FRAMES = 65536
_NOTES_PER_STEP = 4  # no step writes more, so the log is handed over before it can overflow
_SP = REGISTERS["sp"]


@record
class Note(Structure):
    kind: int
    cycle: int  # at the start of the step
    pc: int
    sp: int  # after the step
    address: int
    value: int
    size: int  # of a load or store
    register: int  # the one written, or SINK


@record
class Plan(Structure):
    """What to log and where to stop. Stops come after the step, except at breakpoints."""

    log_kinds: int
    stop_kinds: int
    stop_registers: int  # a bit for each register whose writing stops the run
    stop_floats: int
    passed_cycle: int  # a breakpoint that was reported at this cycle lets the run go on
    address: int  # that the instruction about to be noted uses
    has_breakpoints: int  # if not, those in memory are another observation's
    note_count: int
    watch_count: int
    watched_start: int  # of a range that holds all the watches
    watched_end: int
    watch_starts: Annotated[Integers, c_int64 * MAX_WATCHES]
    watch_ends: Annotated[Integers, c_int64 * MAX_WATCHES]
    watch_kinds: Annotated[Integers, c_int64 * MAX_WATCHES]  # LOAD, STORE or both


class Observer(NamedTuple):
    plan: Plan
    notes: list[Note]
    breakpoints: Integers  # a flag for each slot
    calls: Calls
    frames: list[Frame]


@core
def note(
    state: State,
    observer: Observer,
    kind: int,
    address: int,
    value: int,
    size: int,
    register: int,
    stops: bool,
) -> None:
    """Note what the step at `state.pc` and `state.clock` did. What stops a run is logged too."""
    plan = observer.plan
    if stops or kind & plan.stop_kinds:
        if state.stop in (RUNNING, PAUSED):
            state.stop = BREAKPOINT
    elif not kind & plan.log_kinds:
        return
    entry = observer.notes[plan.note_count]
    entry.kind = kind
    entry.cycle = state.clock
    entry.pc = state.pc
    entry.sp = state.x[_SP] & WORD
    entry.address = address
    entry.value = value
    entry.size = size
    entry.register = register
    plan.note_count += 1
    if plan.note_count + _NOTES_PER_STEP > len(observer.notes) and state.stop == RUNNING:
        state.stop = PAUSED


@core
def may_be_watched(plan: Plan, address: int, size: int) -> bool:
    return address < plan.watched_end and plan.watched_start < address + size


@core
def is_watched(plan: Plan, kind: int, address: int, size: int) -> bool:
    if not may_be_watched(plan, address, size):
        return False
    for watch in range(plan.watch_count):
        overlaps = plan.watch_starts[watch] < address + size and address < plan.watch_ends[watch]
        if overlaps and plan.watch_kinds[watch] & kind:
            return True
    return False


@core
def kinds_to_attend(observer: Observer) -> int:
    """The kinds of instruction that might be interesting. With INSTRUCTION, any might."""
    plan = observer.plan
    kinds = plan.log_kinds | plan.stop_kinds
    for watch in range(plan.watch_count):
        kinds |= plan.watch_kinds[watch]
    return kinds | INSTRUCTION if plan.stop_registers else kinds


@core
def is_interesting(observer: Observer, instruction: Decoded, address: int) -> bool:
    """A quick test of whether `note_instruction` would have anything to do."""
    plan = observer.plan
    if (plan.log_kinds | plan.stop_kinds) & (instruction.kind | INSTRUCTION):
        return True
    if plan.stop_registers >> instruction.rd & 1:
        return True
    return instruction.kind != 0 and is_watched(
        plan, instruction.kind, address, width_of(instruction)
    )


@core
def note_instruction(
    state: State, observer: Observer, instruction: Decoded, address: int, next_pc: int
) -> None:
    """Note an instruction that has done its work, before `state.pc` and the clock move on."""
    plan = observer.plan
    kind = instruction.kind & 0xFF
    size = width_of(instruction)
    rd = instruction.rd & 0xFF
    result = state.x[rd] & WORD
    if kind == JUMP:
        note(state, observer, JUMP, next_pc, result, 0, rd, False)
    elif kind:
        value = low_bytes(state.x[instruction.rs2] if kind == STORE else result, size)
        note(state, observer, kind, address, value, size, rd, is_watched(plan, kind, address, size))
    note(state, observer, INSTRUCTION, next_pc, result, 0, rd, plan.stop_registers >> rd & 1 != 0)


@apart
def note_access(
    state: State, observer: Observer, kind: int, address: int, value: int, size: int, register: int
) -> None:
    """Of an atomic or a float instruction."""
    watched = is_watched(observer.plan, kind, address, size)
    note(state, observer, kind, address, value, size, register, watched)


@apart
def note_result(state: State, observer: Observer, register: int, next_pc: int) -> None:
    """Likewise, once it has done its work."""
    if register < FIRST_FLOAT:
        result = state.x[register] & WORD
        stops = observer.plan.stop_registers >> register & 1
    else:
        result = state.f[register - FIRST_FLOAT]
        stops = observer.plan.stop_floats >> register - FIRST_FLOAT & 1
    fcsr = state.frm << 5 | state.fflags
    note(state, observer, INSTRUCTION, next_pc, result, fcsr, register, stops != 0)


@core
def note_trap(state: State, observer: Observer, handler: int, cause: int) -> None:
    note(state, observer, TRAP, handler, cause, 0, SINK, False)
    if observer.calls.followed:
        push_frame(state, observer.calls, observer.frames, handler, cause)


@core
def note_trap_return(state: State, observer: Observer, target: int) -> None:
    note(state, observer, TRAP_RETURN, target, state.mstatus, state.is_user, SINK, False)
    if observer.calls.followed:
        pop_frame(state, observer.calls, observer.frames, target, MRET, False)


@core
def stops_at_breakpoint(state: State, observer: Observer, clock: int) -> bool:
    if clock == observer.plan.passed_cycle or not observer.plan.has_breakpoints:
        return False
    observer.plan.passed_cycle = clock
    state.stop = BREAKPOINT
    return True
