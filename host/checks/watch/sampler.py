"""Choosing which stretches of a run to trace, since Python could not follow all of it.

The start is traced. After that the core skims at full speed, with a breakpoint on each
instruction that has not been traced yet. When a stretch holds something new, the machine goes
back and that stretch is traced, with the one before it. So all code that runs is seen.
"""

from collections import deque

import numpy as np

from host.checks.scenario import Progress, Scenario, ServiceBudget
from host.checks.watch.ledger import Ledger
from host.checks.watch.shadow import SP
from host.checks.watch.tracer import KINDS, Tracer
from vm.board import Board, Snapshot, Stop
from vm.isa import WORD
from vm.memory_map import RAM
from vm.notes import TRAP
from vm.observer import Notes, Observation

_STRETCH = 10_000  # busy cycles
_OPENING = 120_000  # notes that are traced whatever they hold
_IN_HANDLERS = 600_000  # up to this many notes, a handler is traced to its end
_MOST = 3_000_000  # and from this many on, only the end of the run is
_TRAPS = 24  # of each cause, that are traced
_SPOT_CHECKS = 256  # one stretch in this many is traced anyway


class Sampler:
    def __init__(self, scenario: Scenario, board: Board, tracer: Tracer, ledger: Ledger) -> None:
        self._end, self._board, self._tracer, self._ledger = scenario.end, board, tracer, ledger
        size = board.memory.size
        self._tracing = Observation(size, log=KINDS, on_notes=tracer.take)
        self._skimming = Observation(size, log=TRAP, on_notes=self._look_at_traps)
        self._untraced = np.asarray(self._skimming.observer.breakpoints)
        self._untraced[:] = 1
        self._cleared = 0  # how many of the tracer's instructions have lost their breakpoint
        self._lasting: set[int] = set()
        self._saw_rare_trap = False
        self.budget = ServiceBudget(board)

    def run(self, progress: Progress) -> Stop:
        board, tracer = self._board, self._tracer
        skimmed: deque[Snapshot] = deque(maxlen=2)
        count = 0
        while True:
            count += 1
            in_handler = tracer.cpu.trap is not None and tracer.steps < _IN_HANDLERS
            if not skimmed and (tracer.steps < _OPENING or in_handler):
                stop = self._run(self._tracing)
            else:
                if not skimmed:
                    self._begin_gap()
                skimmed.append(board.snapshot())
                stop, is_new = self._skim()
                wanted = (is_new or count % _SPOT_CHECKS == 0) and tracer.steps < _MOST
                if wanted or self._is_over(stop):
                    stop = self._retrace(skimmed)
            if self._is_over(stop):
                return stop
            progress("watching the run", board.state.clock / self._end)

    def _is_over(self, stop: Stop) -> bool:
        ended = stop.reason not in ("time", "breakpoint") or self._board.state.clock >= self._end
        return ended or self._ledger.derailed or self.budget.is_spent

    def _run(self, observation: Observation, busy_cycles: int = _STRETCH) -> Stop:
        self._board.observation = observation
        return self._board.run(self._end, busy_cycles, self.budget)

    def _begin_gap(self) -> None:
        traced = list(self._tracer.ops)
        for pc in traced[self._cleared :]:
            self._mark(pc, 0)
        self._cleared = len(traced)
        self._gap_began = self._board.state.clock
        self._lasting = set(self._tracer.lasting_calls())
        for call in self._lasting:
            self._mark(call, 1)
            self._mark(call + 4, 1)

    def _mark(self, pc: int, flag: int) -> None:
        if self._board.memory.contains(pc):
            self._untraced[(pc - RAM) // 4] = flag

    def _drop_call(self, call: int) -> None:
        self._lasting.discard(call)
        for pc in (call, call + 4):
            if pc in self._tracer.ops and not self._lasting & {pc, pc - 4}:
                self._mark(pc, 0)

    def _skim(self) -> tuple[Stop, bool]:
        """Run one stretch, or up to something new in it. True if there was."""
        state, stack = self._board.state, self._tracer.stack
        self._saw_rare_trap = False
        self._skimming.plan.passed_cycle = -1
        had_room = state.x[SP] & WORD >= stack.floor
        while (stop := self._run(self._skimming)).reason == "breakpoint":
            if state.pc not in self._tracer.ops and self._tracer.steps < _MOST:
                return stop, True
            self._drop_call(state.pc)
            self._drop_call(state.pc - 4)
            self._mark(state.pc, 0)
        overflowed = bool(stack.top) and had_room and state.x[SP] & WORD < stack.floor
        return stop, self._saw_rare_trap or (overflowed and not stack.switched)

    def _look_at_traps(self, notes: Notes) -> None:
        counts = self._tracer.traps
        self._saw_rare_trap |= any(counts[c] < _TRAPS for c in set(notes["value"].tolist()))

    def _retrace(self, skimmed: deque[Snapshot]) -> Stop:
        board, state = self._board, self._board.state
        reached = state.clock - state.idle_cycles
        board.restore(skimmed[0])
        skimmed.clear()
        if state.clock != self._gap_began:
            self._tracer.skip(self._lasting)
        for call in list(self._lasting):
            self._drop_call(call)
        board.observation = self._tracing
        return board.run(self._end, reached - (state.clock - state.idle_cycles) + _STRETCH // 4)
