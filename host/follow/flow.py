"""What a return returns from, and which task goes on after it.

The CPU knows neither routines nor tasks. A call is a jump that links (`Op.is_call`), a return goes
to where a call or a trap left off, and a task is known by where it stopped and on which stack.
"""

from collections.abc import Iterable
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

from vm.isa import REGISTERS
from vm.memory import Memory

_SP = REGISTERS["sp"]
_MOST_WAITING = 256

Kept = TypeVar("Kept")
Spot = tuple[int, int]  # a pc, and sp there


class Begun(Protocol):
    """A call or a trap that has not returned."""

    @property
    def pc(self) -> int: ...

    @property
    def sp(self) -> int: ...

    @property
    def is_trap(self) -> bool: ...


class Struck(NamedTuple):
    """Where a trap struck, and where it went."""

    pc: int
    sp: int
    handler: int
    is_trap: bool = True


def returns_to(memory: Memory, begun: Begun, target: int) -> bool:
    """A call returns to the next instruction. A trap may also run its instruction again."""
    return (begun.is_trap and target == begun.pc) or _follows(memory, begun.pc, target)


def _follows(memory: Memory, pc: int, target: int) -> bool:
    """Compressed code can be read with certainty only forwards."""
    if memory.alignment == 4:
        return target == pc + 4
    return 0 < target - pc <= 4 and memory.after(pc) == target


def count_ended(
    memory: Memory, innermost_first: Iterable[Begun], target: int, sp: int | None = None
) -> int:
    """How many calls and traps a jump ends. It may pass over some, as `jal` is also a goto."""
    for count, begun in enumerate(innermost_first, 1):
        if returns_to(memory, begun, target) and sp in (None, begun.sp):
            return count
    return 0


class Turn(NamedTuple, Generic[Kept]):
    """Who goes on: the same task where it left off or elsewhere, a waiting task, or a new one."""

    kind: Literal["back", "elsewhere", "resumed", "new"]
    kept: Kept | None = None  # what the tool left with a task that is resumed

    @property
    def is_switch(self) -> bool:
        return self.kind in ("resumed", "new")


_BACK: Turn[Any] = Turn("back")


class Tasks(Generic[Kept]):
    """The tasks that wait, each with whatever a tool wants back when it goes on."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.waiting: dict[Spot, Kept] = {}  # replaced, never changed, so checkpoints can share it
        self._changes_stacks: dict[int, bool] = {}  # by handler

    def after_mret(self, trap: Struck, target: int, sp: int, kept: Kept) -> Turn[Kept]:
        """The `mret` of a trap goes to `target`. If that switches tasks, `kept` waits."""
        goes_back = returns_to(self._memory, trap, target)
        if goes_back and sp == trap.sp:
            return _BACK
        # With the same code and another sp, either the handler has lost count of its pushes, or a
        # second task starts there. No distance between the stacks tells which, but its code does.
        is_same_stack = sp == trap.sp or (goes_back and not self._may_change_stacks(trap.handler))
        if is_same_stack and not self.waits_at(target, sp):
            return Turn("elsewhere")
        return self.switch((trap.pc, trap.sp), target, sp, kept)

    def waits_at(self, target: int, sp: int) -> Spot | None:
        for pc in (target, target - 4, target - 2):
            if (pc, sp) in self.waiting and (pc == target or _follows(self._memory, pc, target)):
                return pc, sp
        return None

    def switch(self, left: Spot | None, target: int, sp: int, kept: Kept) -> Turn[Kept]:
        """The task that stopped at `left` waits, and the one at `target` goes on."""
        spot, waiting = self.waits_at(target, sp), dict(self.waiting)
        turn: Turn[Kept] = Turn("resumed", waiting.pop(spot)) if spot else Turn("new")
        if len(waiting) == _MOST_WAITING:
            del waiting[next(iter(waiting))]
        if left:
            waiting[left] = kept
        self.waiting = waiting
        return turn

    def _may_change_stacks(self, handler: int) -> bool:
        if handler not in self._changes_stacks:
            writes = (op for op in self._memory.reachable(handler) if op.rd == _SP)
            self._changes_stacks[handler] = any(op.name != "addi" or op.rs1 != _SP for op in writes)
        return self._changes_stacks[handler]
