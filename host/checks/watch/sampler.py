"""Choosing which stretches of a run to trace, since Python could not follow all of it.

The start is traced. After that the core skims at full speed, with a breakpoint on each
instruction that has not been traced yet. When a stretch holds something new, the machine goes
back and that stretch is traced, with the one before it. So all code that runs is seen, up to a
limit on the notes that grows with the length of the run.
"""

from collections.abc import Callable

from host.checks.scenario import SERVICE_LIMITS, Progress, Scenario
from host.checks.watch.ledger import Ledger
from host.checks.watch.registers import SP
from host.checks.watch.tracer import KINDS, Tracer
from host.follow.checkpoints import Checkpoints
from vm import engine
from vm.board import Board, Stop
from vm.isa import WORD
from vm.notes import TRAP
from vm.observer import Notes, Observation

_STRETCH = 10_000  # busy cycles
_OPENING = 120_000  # notes that are traced whatever they hold
_COMPILE_AFTER = 40_000  # notes: a run that gets so far is traced, and then run several times more
_COMPILE_WITH_HANDLER = 8_000  # sooner, since the search for races is still to come
_IN_HANDLERS = 600_000  # up to this many notes, a handler is traced to its end
_THRIFTY = 200_000  # from this many on, only what is close to something new is
_CLOSE = 600  # cycles before it, and twice as many after
_LEAST, _MOST = 600_000, 3_000_000  # notes in all; after those, only the end of the run is
_CYCLES_EARNING_A_NOTE = 20
_TRAPS = 24  # of each cause, that are traced
_SPOT_CHECKS = 256  # one stretch in this many is traced anyway


class Sampler:
    def __init__(self, scenario: Scenario, board: Board, tracer: Tracer, ledger: Ledger) -> None:
        self._end, self._board, self._tracer, self._ledger = scenario.end, board, tracer, ledger
        self._memory = board.memory
        self._tracing = Observation(board.memory, log=KINDS, on_notes=tracer.take)
        self._skimming = Observation(board.memory, log=TRAP, on_notes=self._look_at_traps)
        self._skimming.break_everywhere()
        self._mark = self._skimming.mark
        self._cleared = 0  # how many of the tracer's instructions have lost their breakpoint
        self._lasting: set[int] = set()
        self._most = min(_LEAST + scenario.end // _CYCLES_EARNING_A_NOTE, _MOST)
        self._news_at: int | None = None  # the first cycle in a skimmed stretch that should be seen
        self.missed: set[int] = set()  # instructions that ran only after the limit
        self.missed_from: int | None = None  # the cycle of the first

    def run(self, progress: Progress) -> Stop:
        board, tracer = self._board, self._tracer
        skimmed: Checkpoints[None] | None = None
        count, is_prepared = 0, False
        while True:
            count += 1
            in_handler = tracer.cpu.trap is not None and tracer.steps < _IN_HANDLERS
            if not skimmed and (tracer.steps < _OPENING or in_handler):
                stop = self._trace(_STRETCH, self._is_spent)
            else:
                skimmed = skimmed or self._begin_gap()
                skimmed.keep(None)
                skimmed.keep_newest(2)
                stop = self._skim()
                wanted = self._news_at is not None or count % _SPOT_CHECKS == 0
                if self._is_over(stop):
                    stop, skimmed = self._retrace(skimmed, None), None
                elif wanted and tracer.steps < self._most:
                    focus = self._news_at if tracer.steps >= _THRIFTY else None
                    stop, skimmed = self._retrace(skimmed, focus), None
            if self._is_over(stop):
                return stop
            enough = _COMPILE_WITH_HANDLER if tracer.had_handler else _COMPILE_AFTER
            if tracer.steps >= enough and not is_prepared:
                engine.prepare(True, board.memory)
                is_prepared = True
            progress("watching the run", board.state.clock / self._end)

    def _is_over(self, stop: Stop) -> bool:
        ended = stop.reason not in ("time", "breakpoint") or self._board.state.clock >= self._end
        return ended or self._ledger.derailed or self._is_spent()

    def _trace(self, cycles: int, should_pause: Callable[[], bool] | None = None) -> Stop:
        self._board.observation = self._tracing
        return self._board.run(self._end, cycles, should_pause)

    def _is_spent(self) -> bool:
        return bool(SERVICE_LIMITS.passed_by(self._board))

    def _begin_gap(self) -> Checkpoints[None]:
        traced = list(self._tracer.ops)
        for pc in traced[self._cleared :]:
            self._mark(pc, False)
        self._cleared = len(traced)
        self._gap_began = self._board.state.clock
        self._lasting = set(self._tracer.lasting_calls())
        for call in self._lasting:
            self._mark(call, True)
            self._mark(self._memory.after(call), True)
        return Checkpoints(self._board, None)

    def _drop_call(self, call: int) -> None:
        self._lasting.discard(call)
        for pc in (call, self._memory.after(call)):
            if pc in self._tracer.ops and not self._lasting & {pc, self._memory.before(pc)}:
                self._mark(pc, False)

    def _skim(self) -> Stop:
        """Run one stretch, or up to new code in it."""
        state, stack = self._board.state, self._tracer.stack
        self._news_at = None
        self._skimming.plan.passed_cycle = -1
        had_room = state.x[SP] & WORD >= stack.floor
        self._board.observation = self._skimming
        while (stop := self._board.run(self._end, _STRETCH, self._is_spent)).reason == "breakpoint":
            if state.pc not in self._tracer.ops:
                if self._tracer.steps < self._most:
                    self._news_at = self._news_at or state.clock
                    return stop
                self.missed.add(state.pc)
                self.missed_from = self.missed_from or state.clock
            self._drop_call(state.pc)
            self._drop_call(self._memory.before(state.pc))
            self._mark(state.pc, False)
        overflowed = bool(stack.top) and had_room and state.x[SP] & WORD < stack.floor
        if overflowed and not stack.switched:
            self._news_at = 0  # somewhere in the stretch
        return stop

    def _look_at_traps(self, notes: Notes) -> None:
        counts = self._tracer.traps
        if self._news_at is None and any(counts[c] < _TRAPS for c in set(notes["value"].tolist())):
            rows = notes[["cycle", "value"]].tolist()
            self._news_at = next(cycle for cycle, cause in rows if counts[cause] < _TRAPS)

    def _retrace(self, skimmed: Checkpoints[None], focus: int | None) -> Stop:
        """Trace what was last skimmed, or only the part around the cycle `focus`."""
        board, state = self._board, self._board.state
        reached, calls = board.busy, board.service_calls
        skimmed.go_back(skimmed.at_or_before(0))
        length = reached - board.busy + _STRETCH // 4
        if focus:
            board.observation = None
            board.run(focus - _CLOSE)
            length = 3 * _CLOSE
        if state.clock != self._gap_began:
            self._tracer.skip(self._lasting)
        for call in list(self._lasting):
            self._drop_call(call)
        stop = self._trace(length)
        board.service_calls = calls  # going over them again does not count
        return stop
