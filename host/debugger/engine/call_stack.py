"""The calls and traps under way, task by task. vm/core/calls.py follows the ordinary ones."""

from typing import NamedTuple

import numpy as np

from vm.board import Board
from vm.causes import INTERRUPT
from vm.core.calls import CALL, FULL, MRET
from vm.isa import REGISTERS, WORD
from vm.observer import Observation

_MAX_WAITING = 256  # stacks of tasks
_MAX_KEPT = 1024  # frames of a waiting task, and frames searched for a return

Waiting = dict[tuple[int, int], bytes]


class StackFrame(NamedTuple):
    """A call or a trap that has not returned yet."""

    cycle: int  # when it began
    pc: int  # the call, or where the trap struck
    sp: int
    entry: int  # the routine or handler
    cause: int  # mcause, or CALL

    @property
    def is_trap(self) -> bool:
        return self.cause != CALL

    @property
    def is_interrupt(self) -> bool:
        return self.is_trap and bool(self.cause & INTERRUPT)


class SavedCalls(NamedTuple):
    frames: bytes  # with the one that ended last on top
    ended_at: int
    waiting: Waiting


class CallStack:
    def __init__(self, board: Board, observation: Observation) -> None:
        self._state = board.state
        self._calls, self._frames = observation.calls, observation.frames
        self._calls.followed = 1
        self._calls.ended_at = self._calls.awaited = -1
        # The stacks of tasks that were switched away from, by their top frame's pc and sp.
        # It is replaced, never changed, because checkpoints share it.
        self._waiting: Waiting = {}

    @property
    def depth(self) -> int:
        return self._calls.depth

    def frames(self, limit: int | None = None) -> list[StackFrame]:
        """Innermost first."""
        rows = self._frames[: self.depth][::-1][:limit].tolist()
        return [StackFrame(*row) for row in rows]

    def last_ended(self) -> tuple[StackFrame, int] | None:
        """The frame that last returned and the cycle of its return, if no call came after."""
        if self._calls.ended_at < 0:
            return None
        return StackFrame(*self._frames[self.depth].tolist()), self._calls.ended_at

    def await_end(self, frame: StackFrame | None) -> None:
        self._calls.awaited = frame.cycle if frame else -1

    def settle(self) -> bool:
        """Bring the stack up to date after a run. True if the awaited frame has just ended."""
        calls = self._calls
        puzzle, calls.puzzle = calls.puzzle, 0
        ended: list[StackFrame] = []
        if puzzle == FULL:  # the outer half goes: it is a runaway recursion, or `jal` as a goto
            self._replace(self._frames[self.depth // 2 : self.depth].tobytes())
        elif puzzle:
            ended = self._follow_odd_return(puzzle == MRET)
        elif last := self.last_ended():
            ended = [last[0]]
        return any(frame.cycle == calls.awaited for frame in ended)

    def save(self) -> SavedCalls:
        frames = self._frames[: self.depth + 1].tobytes()
        return SavedCalls(frames, self._calls.ended_at, self._waiting)

    def restore(self, saved: SavedCalls) -> None:
        self._replace(saved.frames)
        self._calls.depth -= 1
        self._calls.ended_at = saved.ended_at
        self._waiting = saved.waiting

    def _follow_odd_return(self, by_mret: bool) -> list[StackFrame]:
        """Gives the frames that it ends."""
        target, sp = self._state.pc, self._state.x[REGISTERS["sp"]] & WORD
        frames = self.frames(_MAX_KEPT)
        places = [(target - 4, sp), (target, sp)] if by_mret else [(target - 4, sp)]
        if resumed := next((place for place in places if place in self._waiting), None):
            self._switch_away(frames, resumed)
            return self._pop(1)

        for count, frame in enumerate(frames, 1):
            goes_back = (frame.pc + 4, frame.pc) if frame.is_trap else (frame.pc + 4,)
            # With the same code and another stack, it is another task, which starts here.
            if target in goes_back and (frame.sp == sp or not by_mret):
                return self._pop(count)
        traps = [count for count, frame in enumerate(frames, 1) if frame.is_trap]
        if by_mret and traps and abs(frames[traps[0] - 1].sp - sp) <= 256 and not self._waiting:
            return self._pop(traps[0])  # a handler that has only got mepc or sp a little wrong
        self._switch_away(frames, None)
        self._calls.ended_at = -1
        return []

    def _switch_away(self, frames: list[StackFrame], resumed: tuple[int, int] | None) -> None:
        waiting = dict(list(self._waiting.items())[-_MAX_WAITING:])
        stack = self._waiting[resumed] if resumed else b""
        if resumed:
            waiting.pop(resumed, None)
        if frames:
            kept = self._frames[self.depth - len(frames) : self.depth]
            waiting[frames[0].pc, frames[0].sp] = kept.tobytes()
        self._waiting = waiting
        self._replace(stack)

    def _pop(self, count: int) -> list[StackFrame]:
        ended = self.frames(count)
        self._calls.depth -= count
        return ended

    def _replace(self, stack: bytes) -> None:
        rows = np.frombuffer(stack, self._frames.dtype)
        self._frames[: len(rows)] = rows
        self._calls.depth = len(rows)
