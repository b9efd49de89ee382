"""Races of any shape, in a program that says by its exit code whether all went well.

The next key or tick is brought forward to each instruction in turn, and the run goes on to its end.
A program may mean to fail when a key comes much too soon or its time runs out, so a bad ending
counts only if less than a millisecond decides it. A tick is brought forward by a stall, and a
program may rightly object to the time lost, so that needs more care still.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from host.checks.finding import Bug
from host.checks.races.replay import Delivery, Replay
from host.checks.races.trace import clock_half
from host.checks.scenario import Progress, Scenario
from vm import causes
from vm.base.units import CLOCK_HZ, FRAME_CYCLES, NEVER
from vm.board import Stop
from vm.events import Event, key_name
from vm.explain.faults import diagnose_fault
from vm.explain.gates import gates_of, key_wakes
from vm.notes import INSTRUCTION, LOAD, TRAP, TRAP_RETURN
from vm.observer import Notes
from vm.schedule import Schedule

_NEAR = CLOCK_HZ // 1000
_CLOSE_PROBES = (2, 8, 32, 128)  # cycles from a bad moment to a harmless one
_PROBES = (*_CLOSE_PROBES, 512, 2048, _NEAR)
_LONGEST_RUN = 200_000  # busy cycles, as every trial runs to the end
_SHORT_WINDOW = 64  # instructions
_VISITS = (0, -1, 1, -2, 2, 3)  # which of an instruction's runs are tried, best first
_PATIENCE = CLOCK_HZ // 10  # beyond twice the time that it should take
_ON_PURPOSE = (causes.BREAKPOINT, causes.ILLEGAL_INSTRUCTION)  # how programs abort
_WELL = Stop("exit", 0)
_WHAT = "the ending after an early interrupt"


class Hastened(NamedTuple):
    """An interrupt of the run as given, and what brings it forward."""

    due: int
    event: Event

    @property
    def is_key(self) -> bool:
        return self.event.action != "stall"


def find_bad_ending(scenario: Scenario, progress: Progress) -> tuple[Bug | None, list[str]]:
    """For a scenario that exits with 0. Gives the bug, and what was not covered."""
    return _Search(scenario).run(progress)


class _Search:
    def __init__(self, scenario: Scenario) -> None:
        self.replay = Replay(scenario)
        self.board, self.events = self.replay.board, scenario.script.events
        self.exit_cycle, self.first_tick = 0, NEVER
        self.last_timed = -1  # when code other than a handler last read the clock

    def run(self, progress: Progress) -> tuple[Bug | None, list[str]]:
        work, moments = self.replay.work, self._moments()
        if moments is None:
            return None, [f"{_WHAT}, as the program works for over {_LONGEST_RUN:,} cycles"]
        for made, (rank, cycle) in enumerate(moments):
            if work.share_done == 1:
                left = f"{_WHAT} at some instructions, as the limit on work was reached"
                return None, [left] if rank == 0 else []
            progress("trying endings", max(made / len(moments), work.share_done))
            with work.trial():
                for hastened in self._next_interrupts(cycle):
                    if bug := self._judge(cycle, hastened):
                        return bug, []
        return None, []

    def _moments(self) -> list[tuple[int, int]] | None:
        """A rank and a cycle for some runs of each instruction, or None if the run is too long."""
        replay, batches = self.replay, list[Notes]()
        replay.observe(log=INSTRUCTION | LOAD | TRAP | TRAP_RETURN)
        replay.listen(batches.append)
        if replay.run(replay.scenario.end, _LONGEST_RUN).reason != "exit" or not batches:
            return None
        self.exit_cycle, notes = replay.state.clock, np.concatenate(batches)
        is_tick = (notes["kind"] == TRAP) & (notes["value"] == causes.TIMER_INTERRUPT)
        self.first_tick = int(notes["cycle"][is_tick].min(initial=NEVER))
        self.last_timed = self._last_look_at_the_clock(notes)
        notes = notes[notes["kind"] != LOAD]
        # Two ticks with no instruction between them are more than a program has to bear.
        returned = np.roll(np.isin(notes["cycle"], notes["cycle"][notes["kind"] == TRAP_RETURN]), 1)
        notes = notes[~returned & (notes["kind"] == INSTRUCTION)]
        ranks: dict[int, int] = {}
        for pc in np.unique(notes["pc"]):
            cycles = notes["cycle"][notes["pc"] == pc]
            for rank, visit in enumerate(_VISITS):
                if -len(cycles) <= visit < len(cycles):
                    ranks.setdefault(int(cycles[visit]), rank)
        return sorted((rank, cycle) for cycle, rank in ranks.items())

    def _last_look_at_the_clock(self, notes: Notes) -> int:
        kinds, op_at = notes["kind"], self.board.memory.instruction_at
        readers = [
            pc for pc in np.unique(notes["pc"]).tolist() if clock_half(op_at(pc)) is not None
        ]
        reads = (kinds == LOAD) & (notes["address"] & ~4 == self.board.at.MTIME)
        reads |= np.isin(notes["pc"], readers)
        is_outside = np.cumsum(kinds == TRAP) <= np.cumsum(kinds == TRAP_RETURN)
        return int(notes["cycle"][reads & is_outside].max(initial=-1))

    def _next_interrupts(self, cycle: int) -> list[Hastened]:
        self.replay.go_to(cycle)
        board, now, found = self.board, self.replay.state.clock, []
        if board.state.in_handler and not self.replay.interrupts_are_on:
            return []  # it would wait until the handler is done
        stall = Delivery().event(board)
        if stall and now < board.deadline and gates_of(board, causes.TIMER).can_wake:
            found.append(Hastened(board.deadline, stall))
        keys = list(islice(self._keys_after(now), 2))
        if keys and len(keys) == len({key.cycle for key in keys}) and key_wakes(board):
            found.append(Hastened(keys[0].cycle, keys[0]._replace(cycle=now)))  # a burst stays one
        return found

    def _at(self, cycle: int, like: Hastened) -> Hastened | None:
        """The same interrupt brought to another moment, if it can come there."""
        for other in self._next_interrupts(cycle):
            if (other.due, other.is_key) == (like.due, like.is_key):
                return other
        return None

    def _keys_after(self, cycle: int) -> Iterator[Event]:
        return (e for e in self.events if e.cycle > cycle and e.action in ("press", "hold"))

    def _events_with(self, hastened: Hastened) -> list[Event]:
        events = [*self.events, hastened.event]
        if hastened.is_key:
            events.remove(hastened.event._replace(cycle=hastened.due))
        return sorted(events, key=lambda event: event.cycle)

    def _bound(self, hastened: Hastened) -> int:
        return 2 * max(self.exit_cycle, hastened.due) + _PATIENCE

    def _ending(self, hastened: Hastened, on_traps: Callable[[Notes], None] | None = None) -> Stop:
        now = hastened.event.cycle
        self.replay.go_to(now)
        if on_traps:
            self.replay.observe(log=TRAP)
            self.replay.listen(on_traps)
        later = [e for e in self._events_with(hastened) if e.cycle > now]
        schedule = Schedule([hastened.event, *later], self.board.hardware)
        schedule.typed, self.board.schedule = self.board.schedule.typed, schedule
        return self.replay.run(self._bound(hastened), 2 * _LONGEST_RUN + FRAME_CYCLES)

    def _endings_near(
        self, cycle: int, hastened: Hastened, direction: int, distances: tuple[int, ...] = _PROBES
    ) -> Iterator[Stop | None]:
        """With the same interrupt a little earlier or later. None is where it cannot come."""
        for distance in distances:
            other = max(cycle + direction * distance, 0)
            if other < min(hastened.due, self.exit_cycle):
                same = self._at(other, hastened)
                yield same and self._ending(same)
            elif self._comes_by_itself(hastened):
                yield _WELL

    def _comes_by_itself(self, hastened: Hastened) -> bool:
        """Whether the run as given has it. A deadline may be put off, or lie past the end."""
        self.replay.go_to(hastened.due - 1)
        stands = hastened.is_key or self.board.deadline == hastened.due
        return stands and hastened.due < self.exit_cycle

    def _judge(self, cycle: int, hastened: Hastened) -> Bug | None:
        board, stop = self.board, self._ending(hastened)
        if stop == _WELL:
            return None
        is_slight, is_stuck = hastened.due - cycle <= _NEAR, False
        is_crash = stop.reason == "fault" and board.state.fault_cause not in _ON_PURPOSE
        if stop.reason not in ("exit", "fault"):
            # With keys, it may rightly have let one go by, and wait for another.
            is_stuck = not any(self._keys_after(cycle))
            is_slight &= is_stuck
        if not hastened.is_key and self.first_tick < cycle and not self._comes_by_itself(hastened):
            return None  # one more tick than the program waits for rightly changes its count
        if not is_crash:
            if not (is_stuck or hastened.is_key) and self._may_be_just_late(cycle, hastened):
                return None
            if _WELL not in self._endings_near(cycle, hastened, 1):
                return None
            harmless = (_WELL, None) if is_stuck else (_WELL,)
            earlier = self._endings_near(cycle, hastened, -1)
            if not is_slight and not any(ending in harmless for ending in earlier):
                return None
        return self._bug(self._last_to_harm(hastened))

    def _may_be_just_late(self, cycle: int, tick: Hastened) -> bool:
        """Whether it times itself, or the harm lasts long, as it does with a limit on time."""
        if cycle <= self.last_timed:
            return True
        later, earlier = (self._endings_near(cycle, tick, way, _CLOSE_PROBES) for way in (1, -1))
        return _WELL not in later or not any(ending in (_WELL, None) for ending in earlier)

    def _last_to_harm(self, first: Hastened) -> Hastened:
        """Where a short window closes is the instruction that comes too late."""
        last = first
        for _ in range(_SHORT_WINDOW):
            following = self._at(last.event.cycle + 1, first)
            if following is None:
                break
            if self._ending(following) == _WELL:
                return last
            last = following
        return first

    def _bug(self, hastened: Hastened) -> Bug:
        replay, board, event = self.replay, self.board, hastened.event
        traps = [replay.no_notes]
        stop = self._ending(hastened, traps.append)
        what, end = f"exits with {stop.exit_code}", replay.state.clock + FRAME_CYCLES
        others = [
            (pc, f"the handler is entered for {causes.name_culprit(cause)} here")
            for pc, cause in np.concatenate(traps)[["pc", "value"]].tolist()
            if 0 <= cause < causes.USER_CALL
        ][:1]
        if stop.reason == "fault":
            _, headline, pc, _, _ = diagnose_fault(board)
            what, others = "faults", [(pc, f"it faults here: {headline}")]
        elif stop.reason != "exit":
            what, end = "does not end", replay.state.clock
            others = others or [(board.place, "it stays in this loop")]
        events = tuple(e for e in self._events_with(hastened) if e.cycle <= end)
        witness = replace(replay.scenario.script, events=events, end=end)
        how = f"`{key_name(event.value)}` is pressed" if hastened.is_key else "the timer falls due"
        message = (
            f"the program {what} if {how} just before this instruction. With the same interrupt "
            "later, it exits with 0"
        )
        fix = (
            "an interrupt can come before any instruction. Step on from here, and see what the "
            "handler finds half done or not yet set up, or what it does that is then undone. Turn "
            "interrupts on only when all is ready for the handler"
        )
        replay.go_to(event.cycle)
        return Bug("timing", replay.state.pc, event.cycle, message, fix, others, witness)
