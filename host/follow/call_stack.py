"""The calls and traps under way, task by task. vm/core/calls.py follows the ordinary ones."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from host.follow.flow import Spot, Struck, Tasks, count_ended
from vm.board import Board
from vm.causes import INTERRUPT
from vm.core.calls import CALL, FULL, MRET
from vm.isa import REGISTERS, WORD
from vm.observer import Observation

_MAX_KEPT = 1024  # frames of a waiting task, and frames searched for a return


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
    waiting: dict[Spot, bytes]


class CallStack:
    def __init__(self, board: Board, observation: Observation) -> None:
        self._state = board.state
        self._calls = observation.calls
        self._calls.followed = 1
        self._calls.ended_at = self._calls.awaited = -1
        self._memory = board.memory
        self._tasks = Tasks[bytes](board.memory)  # each waits with its frames

    @property
    def _frames(self) -> NDArray[Any]:
        return self._memory.array("frames")

    @property
    def depth(self) -> int:
        return self._calls.depth

    def frames(self, limit: int | None = None) -> list[StackFrame]:
        """Innermost first."""
        rows = self._frames[: self.depth][::-1][:limit].tolist()
        return [StackFrame(*row) for row in rows]

    def at_level(self, level: int) -> StackFrame | None:
        """The innermost is at 0."""
        if not 0 <= level < self.depth:
            return None
        return StackFrame(*self._frames[self.depth - 1 - level].tolist())

    def level_of(self, frame: StackFrame) -> int | None:
        places = np.flatnonzero(self._frames["cycle"][: self.depth] == frame.cycle)
        return self.depth - 1 - int(places[0]) if len(places) else None

    def is_under_way(self, frame: StackFrame) -> bool:
        """In the task that runs, or in one that waits."""
        waiting = (np.frombuffer(kept, self._frames.dtype) for kept in self._tasks.waiting.values())
        stacks = chain([self._frames[: self.depth]], waiting)
        return any(frame.cycle in stack["cycle"] for stack in stacks)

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
        return SavedCalls(frames, self._calls.ended_at, self._tasks.waiting)

    def restore(self, saved: SavedCalls) -> None:
        self._replace(saved.frames)
        self._calls.depth -= 1
        self._calls.ended_at = saved.ended_at
        self._tasks.waiting = saved.waiting

    def _follow_odd_return(self, by_mret: bool) -> list[StackFrame]:
        """Gives the frames that it ends."""
        target, sp = self._state.pc, self._state.x[REGISTERS["sp"]] & WORD
        frames = self.frames(_MAX_KEPT)
        if not self._tasks.waits_at(target, sp) and (
            count := count_ended(self._memory, frames, target, sp if by_mret else None)
        ):
            return self._pop(count)

        # The task stopped at its innermost trap or, if it gave way by itself, at its last call.
        traps = [count for count, frame in enumerate(frames) if frame.is_trap and by_mret]
        inside = traps[0] if traps else 0
        stack = self._frames[self.depth - len(frames) : self.depth - inside].tobytes()
        if traps:
            struck = Struck(frames[inside].pc, frames[inside].sp, frames[inside].entry)
            turn = self._tasks.after_mret(struck, target, sp, stack)
        else:
            left = (frames[0].pc, frames[0].sp) if frames else None
            turn = self._tasks.switch(left, target, sp, stack)
        if not turn.is_switch:
            return self._pop(inside + 1)
        self._replace(turn.kept or b"")
        if turn.kept:
            return self._pop(1)
        self._calls.ended_at = -1
        return []

    def _pop(self, count: int) -> list[StackFrame]:
        ended = self.frames(count)
        self._calls.depth -= count
        return ended

    def _replace(self, stack: bytes) -> None:
        self._frames.view(np.uint8).data[: len(stack)] = stack
        self._calls.depth = len(stack) // self._frames.itemsize
