"""A debugger's own stack of the calls and traps under way, kept as the program runs.

It needs no frame pointers and no unwinding tables, so it works on any assembly. The core deals
with returns that go where they should. It stops at any other, such as a switch of tasks, and
leaves that to the debugger.
"""

from ctypes import Structure

from vm.core.basics import core, record
from vm.core.state import BREAKPOINT, State
from vm.isa import REGISTERS, WORD

CALL = -1  # a frame's cause, if it is not a trap
NO_BASE = -1

# What the core could not deal with.
RET = 1
MRET = 2
FULL = 3

_RA = REGISTERS["ra"]
_SP = REGISTERS["sp"]
_T0 = REGISTERS["t0"]  # links GCC's shared prologues, which return with a lower sp


@record
class Frame(Structure):
    cycle: int  # when the call or trap began; no two frames have the same
    pc: int  # the call, or where the trap struck
    sp: int
    entry: int  # the routine or handler
    cause: int


@record
class Calls(Structure):
    followed: int
    depth: int
    ended_at: int  # the cycle of the last return. Its frame is still there, just above the top
    awaited: int  # stop when the frame with this cycle ends
    puzzle: int


@core
def follow_jump(
    state: State, calls: Calls, frames: list[Frame], links: bool, base: int, target: int
) -> None:
    """The jump at `state.pc`. `base` is the register that a `jalr` goes by, or NO_BASE."""
    if links:
        push_frame(state, calls, frames, target, CALL)
    elif base != NO_BASE:
        # Through another register than ra it may be a plain jump, as into a table.
        pop_frame(state, calls, frames, target, RET if base == _RA else 0, base == _T0)


@core
def push_frame(state: State, calls: Calls, frames: list[Frame], entry: int, cause: int) -> None:
    frame = frames[calls.depth]
    frame.cycle = state.clock
    frame.pc = state.pc
    frame.sp = state.x[_SP] & WORD
    frame.entry = entry
    frame.cause = cause
    calls.depth += 1
    calls.ended_at = -1
    if calls.depth == len(frames) - 1:
        calls.puzzle = FULL
        state.stop = BREAKPOINT


@core
def pop_frame(
    state: State, calls: Calls, frames: list[Frame], target: int, how: int, may_move_sp: bool
) -> None:
    top = frames[max(calls.depth - 1, 0)]
    is_trap = top.cause != CALL
    goes_back = 0 < target - top.pc <= 4 or (is_trap and target == top.pc)
    has_its_stack = may_move_sp or top.sp == state.x[_SP] & WORD
    if calls.depth and goes_back and has_its_stack and is_trap == (how == MRET):
        calls.depth -= 1
        calls.ended_at = state.clock
        if top.cycle == calls.awaited:
            state.stop = BREAKPOINT
    elif how:
        calls.ended_at = state.clock
        calls.puzzle = how
        state.stop = BREAKPOINT
