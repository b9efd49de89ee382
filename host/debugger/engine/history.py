"""One run of a machine, any moment of which can be visited again.

A run is decided by its start and by the changes made to it, each at a known cycle. So going back
is restoring a checkpoint and running forwards, making the same changes on the way. A moment is
named by its clock, since every step takes at least one cycle.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

from host.follow.call_stack import CallStack, SavedCalls, StackFrame
from host.follow.checkpoints import Checkpoint, Checkpoints
from vm import isa
from vm.base.units import NEVER
from vm.board import Stop
from vm.machine import Machine
from vm.observer import Observation

_CHECKPOINT_SECONDS = 0.02  # of running, which is then about the most that a replay takes
_NEAR = 2000  # busy cycles; stepping back makes a checkpoint this close
_MOST_REMEMBERED = 256
_STEP_COSTS = sorted(
    {entry.cycles for entry in isa.INSTRUCTIONS}
    | {isa.TAKEN_BRANCH_CYCLES, isa.DIVIDE_BY_ZERO_CYCLES, isa.TRAP_CYCLES}
)


class Intervention(NamedTuple):
    clock: int
    asleep: int  # waking takes no time, so the clock alone does not say whether it came first
    action: Callable[[Machine], object]


class _Seen(NamedTuple):
    changes: int  # how many of the history's changes lie behind
    calls: SavedCalls


class History:
    def __init__(self, machine: Machine, on_output: Callable[[int, bytes], None]) -> None:
        """`machine` is at reset. `on_output` gets each printed byte once, however often it runs."""
        self.machine = machine
        self._board = board = machine.board
        self._state = board.state
        self._state.ebreak_stops = 1
        self.observation = board.observation = Observation(board.memory)
        self._quiet = Observation(board.memory, calls_of=self.observation)
        self.calls = CallStack(board, self.observation)
        self.frame_ended = False  # whether the last `advance` saw the awaited frame end
        self.newest = 0  # the furthest that the clock has been

        self._changes: list[Intervention] = []
        self._made = 0  # how many of them lie behind
        self._on_output = on_output
        self._printed = self._shown = 0
        board.on_output = self._print
        self._unsaved_seconds = 0.0
        self._registers: dict[StackFrame, dict[str, int]] = {}
        self.checkpoints = Checkpoints(board, self._seen(), lambda seen: len(seen.calls.frames))

    @property
    def clock(self) -> int:
        return self._state.clock

    @property
    def busy(self) -> int:
        return self._board.busy

    def advance(self, bound: int = NEVER, busy_bound: int = NEVER) -> Stop:
        """Run on for a short while at most. The caller loops, and so can be interrupted."""
        started = time.perf_counter()
        deadline = started + _CHECKPOINT_SECONDS - self._unsaved_seconds
        self._make_due_changes()
        if self._made < len(self._changes):
            bound = min(bound, self._changes[self._made].clock)
        busy_cycles = None if busy_bound == NEVER else busy_bound - self.busy
        before = self.clock
        stop = self._board.run(bound, busy_cycles, lambda: time.perf_counter() > deadline)
        self.frame_ended = self.calls.settle() and self.clock > before
        self._make_due_changes()
        self.newest = max(self.newest, self.clock)
        self._unsaved_seconds += time.perf_counter() - started
        if self._unsaved_seconds >= _CHECKPOINT_SECONDS and stop.reason in ("time", "breakpoint"):
            self.save()
        return stop

    def save(self) -> None:
        self.checkpoints.keep(self._seen())
        self._unsaved_seconds = 0.0

    def change(self, action: Callable[[Machine], object]) -> bool:
        """Do something to the machine, now and in every replay. True if a future was dropped."""
        action(self.machine)
        was_past = self.clock < self.newest
        self._forget_future()
        self._changes.append(Intervention(self.clock, self._state.asleep, action))
        self._made += 1
        return was_past

    @property
    def changes(self) -> list[Intervention]:
        """All of them, in order. The list is the history's own."""
        return self._changes

    @property
    def past_changes(self) -> list[Intervention]:
        return self._changes[: self._made]

    def expect(self, changes: list[Intervention]) -> None:
        """At reset: repeat another history of the same program. The two share this list."""
        self._changes = changes
        self._make_due_changes()

    def restart(self) -> None:
        """Go to reset, and forget every change but those made there."""
        self._restore(self.checkpoints.at_or_before(0))
        self._forget_future()

    def go_to(self, clock: int) -> None:
        """Go to the first moment at or after `clock`, which is not beyond `newest`."""
        self._replay(self.checkpoints.at_or_before(clock), clock, NEVER)

    def go_to_busy(self, busy: int) -> None:
        """Go to the first moment at which the CPU had worked for `busy` cycles."""
        self._replay(self.checkpoints.before_busy(busy), self.newest, max(busy, 0))

    def step_back(self) -> bool:
        """Undo one instruction or trap entry, and any sleep before it. False at reset."""
        clock, busy = self.clock, self.busy
        if busy - self.checkpoints.before_busy(busy).busy > 2 * _NEAR:
            self.go_to_busy(busy - _NEAR)
            self.save()
        # Aiming into the middle of the last step lands after it. Its true cost lands before.
        for cost in _STEP_COSTS:
            self.go_to_busy(busy - cost)
            if self.busy < busy:
                break
        return self.clock < clock

    def registers_before(self, frame: StackFrame) -> dict[str, int]:
        """As a call or a trap found them. Going back to look needs no tables, and is exact."""
        if frame not in self._registers:
            if len(self._registers) >= _MOST_REMEMBERED:
                self._registers.clear()
            machine, frame_ended = self.machine, self.frame_ended
            floats = isa.FLOAT_REGISTERS if machine.rom.hardware.has_floats else ()
            present = Checkpoint(self.clock, self.busy, self._board.snapshot(), self._seen())
            try:
                self.go_to(frame.cycle)
                self._registers[frame] = {n: machine.regs[n] for n in (*isa.REGISTERS, *floats)}
            finally:
                self._restore(present)
                self.frame_ended = frame_ended
        return self._registers[frame]

    def _replay(self, start: Checkpoint[_Seen], clock: int, busy: int) -> None:
        self._restore(start)
        self._board.observation = self._quiet
        try:
            while self.clock < clock and self.busy < busy:
                stop = self.advance(clock, busy)
                assert stop.reason in ("time", "breakpoint") or self.clock >= clock, stop
        finally:
            self._board.observation = self.observation

    def _seen(self) -> _Seen:
        return _Seen(self._made, self.calls.save())

    def _restore(self, checkpoint: Checkpoint[_Seen]) -> None:
        self._made, calls = self.checkpoints.go_back(checkpoint)
        self.calls.restore(calls)
        self._printed = self._board.output.total
        self._unsaved_seconds = 0.0
        self._make_due_changes()

    def _make_due_changes(self) -> None:
        while self._made < len(self._changes) and self._changes[self._made].clock <= self.clock:
            change = self._changes[self._made]
            self._made += 1
            change.action(self.machine)
            self._state.asleep = change.asleep

    def _forget_future(self) -> None:
        del self._changes[self._made :]
        self._registers = {f: held for f, held in self._registers.items() if f.cycle < self.clock}
        self.checkpoints.forget_after(self.clock)
        self.newest = self.clock
        self._shown = self._printed

    def _print(self, descriptor: int, data: bytes) -> None:
        new = data[max(self._shown - self._printed, 0) :]
        self._printed += len(data)
        self._shown = max(self._shown, self._printed)
        if new:
            self._on_output(descriptor, new)
