"""A machine under a debugger, and the three ways to shift it that moves.py builds on."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Literal, NamedTuple

from host.debugger.engine import expressions
from host.debugger.engine.c.dwarf import CProgram
from host.debugger.engine.history import History
from host.debugger.engine.scope import FrameScope
from host.debugger.engine.sources import Sources
from host.debugger.engine.stops import Hit, Stoppoint, Stops
from host.follow.call_stack import StackFrame
from vm.base.errors import OptionError
from vm.base.units import FRAME_CYCLES, NEVER
from vm.isa import Op
from vm.machine import Machine

Reason = Literal[
    "done",  # the move is complete
    "hit",  # see Halt.hits
    "ebreak",
    "exit",
    "fault",
    "asleep",  # and nothing can wake it
    "input",  # the program waits for console input, and none was given
    "interrupted",  # a front end has abandoned the move
    "starved",  # interrupts come so fast that the stepped code never runs
    "end",  # the key script's
    "reset",  # going back, there is no more history
]
Pause = Literal[
    "work",  # before each piece of it, which takes some milliseconds at most
    "frame",  # one has just ended, in a paced session
    "input",  # the move ends here, unless `feed` is called before it goes on
]

_FIRST_WINDOW = 256  # busy cycles that a backward search looks at first


class Halt(NamedTuple):
    reason: Reason
    hits: tuple[Hit, ...] = ()
    message: str = ""  # the fault report, or why it sleeps
    exit_code: int | None = None


DONE = Halt("done")

# A move does nothing until it is iterated. Closing it at any pause abandons it at a whole step,
# with no stop passed over. Only one may be under way. It keeps the stops that it began with, and
# only a forward one allows a `change` in a pause.
Move = Generator[Pause, None, Halt]
Goals = tuple[Stoppoint, ...]  # stops that belong to one move, which is done when it meets one


class Session:
    def __init__(
        self,
        machine: Machine,
        *,
        on_output: Callable[[int, bytes], None] = lambda descriptor, data: None,
        script_end: int | None = None,
        folder: Path = Path(),
    ) -> None:
        """`folder` holds the program's file."""
        self.machine, self.rom = machine, machine.rom
        self.history = History(machine, on_output)
        self.calls = self.history.calls
        # Every key and every write goes through here. Its action must do the same in each replay.
        self.change = self.history.change
        self.stops = Stops(machine, self.history.observation, self.calls)
        self.selected = 0  # the level of the backtrace that is being looked at
        self._program = CProgram(machine.rom)
        self.sources = Sources(machine.rom, folder)
        self.paced = False  # whether forward moves pause at each frame's end, as a display needs
        self.frame_cycles = FRAME_CYCLES  # slow motion needs shorter frames
        self._script_end = script_end

    @property
    def top(self) -> StackFrame | None:
        """The innermost call or trap."""
        return self.calls.at_level(0)

    def scope(self, level: int | None = None) -> FrameScope:
        """Of that level of the backtrace, or of the selected one."""
        level = self.selected if level is None else level
        if not 0 <= level <= (last := self.calls.depth):
            known = f"the frames are 0 to {last}" if last else "the only frame is 0"
            raise OptionError(f"there is no frame {level}: {known}")
        return FrameScope(self.history, self._program, level)

    def value(self, text: str) -> int:
        return expressions.parse(text, self.rom, self.scope()).value(self.machine)

    def feed(self, line: bytes) -> None:
        """Give the console a line, or no bytes for the end of input."""
        self.change(lambda machine: machine.feed(line) if line else machine.close_input())

    def forward(
        self,
        *,
        bound: int = NEVER,
        one_step: bool = False,
        frame: StackFrame | None = None,
        goals: Goals = (),
        leaving: bool = True,
        stopping: bool = True,
    ) -> Move:
        """To the next stop, or else to the cycle `bound` or the end of `frame`.

        With `leaving`, a breakpoint at the very start does not count.
        """
        history, board = self.history, self.machine.board
        self._arm(goals, leaving, stopping)
        self.calls.await_end(frame)
        busy_bound = history.busy + 1 if one_step else NEVER
        end = self._script_end
        end = end if stopping and end is not None and history.clock < end else NEVER
        while history.clock < bound and history.busy < busy_bound:
            yield "work"
            if history.clock >= end:
                return Halt("end")
            paced, length = self.paced and stopping, self.frame_cycles
            frame_end = (history.clock // length + 1) * length if paced else NEVER
            halt = self._unignored(self._advance(min(bound, end, frame_end), busy_bound)[0])
            if halt.reason == "input":
                unfed = board.input
                yield "input"
                halt = Halt("input") if board.input is unfed else DONE
            if halt is not DONE and (stopping or halt.reason != "ebreak"):
                return self._counted(halt, goals)
            if history.frame_ended:
                break
            if history.clock >= frame_end:
                yield "frame"
        return DONE

    def backward(
        self, frame: StackFrame | None = None, goals: Goals = (), *, stopping: bool = True
    ) -> Move:
        """To the last stop before now, or else to just before `frame` began, or to reset.

        The past is searched by running it again, in stretches that grow as they go back.
        """
        history, state = self.history, self.machine.board.state
        now, floor, width = history.clock, frame.cycle if frame else 0, _FIRST_WINDOW
        can_stop = goals or any(point.enabled for point in self.stops) or state.ebreaks
        while can_stop and (end := history.clock) > floor:
            busy = history.busy
            history.go_to_busy(max(busy - width, history.checkpoints.before_busy(busy).busy))
            if history.clock < floor:
                history.go_to(floor)
            found, cycle = DONE, history.clock
            self._arm(goals, leaving=False, on=stopping)
            while history.clock < end:
                try:
                    yield "work"
                except GeneratorExit:  # the rest of this stretch may hold a stop
                    history.go_to(end)
                    raise
                halt, at = self._advance(end, NEVER)
                hits = tuple(hit for hit in halt.hits if not hit.has_left)
                if (hits or (stopping and halt.reason == "ebreak")) and at < now:
                    found, cycle = halt._replace(hits=hits), at
            history.go_to(cycle)
            if found is DONE:
                width *= 8
            elif (found := self._unignored(found)) is DONE:
                now, width = cycle, _FIRST_WINDOW
            else:
                return self._counted(found, goals)
        history.go_to(floor)
        return DONE if frame else Halt("reset")

    def undo_step(self) -> Move:
        """Back over one instruction or trap entry."""
        yield "work"
        history = self.history
        after = history.clock
        if not history.step_back():
            return Halt("reset")
        if not any(point.enabled and point.kind.endswith("watch") for point in self.stops):
            return DONE
        before, hits = history.clock, DONE.hits
        self._arm(leaving=False)
        while history.clock < after:  # take the step again, to see what it sets off
            hits = self._advance(after, NEVER)[0].hits or hits
        history.go_to(before)
        watched = self.stops.unignored(tuple(hit for hit in hits if hit.new is not None))
        return self._counted(Halt("hit", watched)) if watched else DONE

    def arrive(self, halt: Halt = DONE) -> Halt:
        """A move that ends on a breakpoint says so."""
        if halt is DONE:
            self._arm()
            if hits := self.stops.unignored(self.stops.breakpoints_here()):
                return self._counted(Halt("hit", hits))
        return halt

    def _arm(self, goals: Goals = (), leaving: bool = True, on: bool = True) -> None:
        self.stops.arm(goals, on)
        self.calls.await_end(None)
        self.history.observation.plan.passed_cycle = self.history.clock if leaving else -1

    def _advance(self, bound: int, busy_bound: int) -> tuple[Halt, int]:
        """A short run, with what it ended on, and the cycle at which going back would stop."""
        history, plan = self.history, self.history.observation.plan
        passed, ebreaks = plan.passed_cycle, self.machine.board.state.ebreaks
        stop = history.advance(bound, busy_bound)
        hits, began = self.stops.after_step()
        here = self.stops.breakpoints_here() if plan.passed_cycle != passed else ()
        if hits or here:
            watched = any(hit.point.kind != "catch" and not hit.has_left for hit in hits)
            return Halt("hit", hits + here), began if watched else history.clock
        if self.machine.board.state.ebreaks != ebreaks:
            return Halt("ebreak", message=self._advise_on_ebreak()), history.clock
        if stop.reason == "time" or stop.reason == "breakpoint":
            return DONE, history.clock
        return Halt(stop.reason, (), stop.message, stop.exit_code), history.clock

    def _advise_on_ebreak(self) -> str:
        """On the one that has just run."""
        memory, pc = self.machine.board.memory, self.machine.pc
        op = memory.instruction_at(pc) if memory.contains(pc) else Op()
        if (op.name, op.rd, op.rs1, op.imm) != ("srai", 0, 0, 7):  # the mark that follows one
            return ""
        return "It is a semihosting call, which `--machine virt` serves in machine mode."

    def _unignored(self, halt: Halt) -> Halt:
        if not halt.hits:
            return halt
        return halt._replace(hits=hits) if (hits := self.stops.unignored(halt.hits)) else DONE

    def _counted(self, halt: Halt, goals: Goals = ()) -> Halt:
        """Only the hits that end a move count, not those that a search runs through."""
        hits = tuple(hit for hit in halt.hits if hit.point not in goals)
        for hit in hits:
            hit.point.hit_count += not hit.has_left
            if hit.point.temporary or hit.has_left:
                self.stops.delete(hit.point)
        return DONE if halt.hits and not hits else halt._replace(hits=hits)
