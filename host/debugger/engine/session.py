"""A machine under a debugger: every way to move it, forwards and backwards."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, Literal, NamedTuple, ParamSpec

from host.debugger.engine.call_stack import StackFrame
from host.debugger.engine.history import History
from host.debugger.engine.stops import Hit, Stoppoint, Stops
from vm.base.ctrl_c import ctrl_c_calls
from vm.base.errors import OptionError
from vm.base.units import FRAME_CYCLES, NEVER
from vm.machine import Machine

Reason = Literal[
    "done",  # the move is complete
    "hit",  # see Halt.hits
    "ebreak",
    "exit",
    "fault",
    "asleep",  # and nothing can wake it
    "input",  # the program waits for console input, and none was given
    "interrupted",
    "starved",  # interrupts come so fast that the stepped code never runs
    "end",  # the key script's
    "reset",  # going back, there is no more history
]

_STARVED_AFTER = 1000  # interrupts in a row
_FIRST_WINDOW = 256  # busy cycles that a backward search looks at first

P = ParamSpec("P")


class Halt(NamedTuple):
    reason: Reason
    hits: tuple[Hit, ...] = ()
    message: str = ""  # the fault report, or why it sleeps
    exit_code: int | None = None


_DONE = Halt("done")

Skip = Literal["nothing", "calls without source", "calls"]  # what a step runs through, unseen


def _skipped(over: bool) -> Skip:
    return "calls" if over else "calls without source"


def _move(
    method: Callable[Concatenate["Session", P], Halt],
) -> Callable[Concatenate["Session", P], Halt]:
    """Ctrl-C ends a move at a whole step, and only the hits that end one are counted."""

    @wraps(method)
    def wrapper(session: "Session", /, *args: P.args, **kwargs: P.kwargs) -> Halt:
        session._interrupted = False
        with ctrl_c_calls(session._on_ctrl_c):
            halt = method(session, *args, **kwargs)
        session.stops.count(list(halt.hits))
        return halt

    return wrapper


class Session:
    def __init__(
        self,
        machine: Machine,
        *,
        on_output: Callable[[int, bytes], None] = lambda descriptor, data: None,
        read_input: Callable[[], bytes | None] = lambda: None,
        script_end: int | None = None,
    ) -> None:
        """`read_input` gives the console a line, or no bytes at the end of input, or None."""
        self.machine = machine
        self.history = History(machine, on_output)
        self.calls = self.history.calls
        self.stops = Stops(machine, self.history.observation)
        # Each is called often during any move, so it must be quick. It may call `interrupt`.
        self.on_progress: list[Callable[[], None]] = []
        # If set, forward moves pause at each frame's end to call it, as a live display needs.
        # It may call `change` and `interrupt`.
        self.on_frame: Callable[[], None] | None = None
        # These two stay set until a front end clears them: a move may end for another reason first.
        self.asked_to_stop = False  # by `interrupt`
        self.signalled = False  # by Ctrl-C
        self._read_input = read_input
        self._script_end = script_end
        self._interrupted = False
        self._reading = False

    def interrupt(self) -> None:
        self._interrupted = self.asked_to_stop = True

    def change(self, action: Callable[[Machine], object]) -> bool:
        """Every key and every write goes through here. True if it starts a new future.

        `action` is run again in each replay, so it must do the same each time.
        """
        return self.history.change(action)

    def restart(self) -> None:
        self.history.restart()

    # Forwards

    @_move
    def resume(
        self, until_cycle: int | None = None, until_address: int | None = None, leaving: bool = True
    ) -> Halt:
        """Continue. With `until_address`, as far as that or the end of the present routine.

        Without `leaving`, a breakpoint on the very first instruction counts.
        """
        if not leaving and (halt := self._arrive(_DONE)) is not _DONE:
            return halt
        if until_address is None:
            return self._forward(bound=NEVER if until_cycle is None else until_cycle)
        goal = Stoppoint("break", until_address)
        halt = self._forward(frame=self._top(), extra=(goal,))
        hits = tuple(hit for hit in halt.hits if hit.point is not goal)
        return _DONE if halt.hits and not hits else halt._replace(hits=hits)

    @_move
    def stepi(self, hide_interrupts: bool = False) -> Halt:
        """One instruction, or the entry into a trap."""
        if hide_interrupts:
            return self._arrive(self._own_instruction("nothing", leaving=True))
        return self._arrive(self._forward(one_step=True))

    @_move
    def nexti(self) -> Halt:
        """One instruction of this routine, running through a call and through any handler."""
        return self._arrive(self._own_instruction("calls", leaving=True))

    @_move
    def step(self, over: bool = False) -> Halt:
        """To another source line: `step`, or with `over`, `next`. Interrupts run unseen."""
        line_at = self.machine.rom.line_at
        start, leaving = line_at(self.machine.pc), True
        while (halt := self._own_instruction(_skipped(over), leaving)) is _DONE:
            line, leaving = line_at(self.machine.pc), False
            if start is None or line is None or line[2:] != start[2:]:
                if line is None or line.address == self.machine.pc or start is None:
                    break
                start = line  # a return into the middle of a line goes on to the next
            elif self.machine.pc == start.address:  # a loop on one line has come round
                break
        return self._arrive(halt)

    @_move
    def finish(self) -> Halt:
        """Until the present routine or handler has returned."""
        return self._arrive(self._forward(frame=self._present_frame()))

    @_move
    def goto(self, cycle: int) -> Halt:
        """To the first instruction boundary from `cycle` on, ignoring every stop."""
        self.history.go_to(min(cycle, self.history.newest))
        return self._forward(bound=cycle, stopping=False) if self.history.clock < cycle else _DONE

    # Backwards

    @_move
    def reverse_resume(self) -> Halt:
        halt = self._backward(0)
        return Halt("reset") if halt is _DONE else halt

    @_move
    def reverse_stepi(self, hide_interrupts: bool = False) -> Halt:
        if hide_interrupts:
            return self._arrive(self._undo_own_instruction("nothing"))
        return self._arrive(self._undo_step())

    @_move
    def reverse_nexti(self) -> Halt:
        return self._arrive(self._undo_own_instruction("calls"))

    @_move
    def reverse_step(self, over: bool = False) -> Halt:
        """To the start of the line that ran last: `reverse-step`, or `reverse-next`."""
        while (halt := self._arrive(self._undo_own_instruction(_skipped(over)))) is _DONE:
            line = self.machine.rom.line_at(self.machine.pc)
            if line is None or line.address == self.machine.pc:
                break
        return halt

    @_move
    def reverse_finish(self) -> Halt:
        """To just before the call of the present routine, or the trap into the present handler."""
        return self._arrive(self._backward(self._present_frame().cycle))

    # The parts that moves are made of

    def _forward(
        self,
        *,
        bound: int = NEVER,
        one_step: bool = False,
        frame: StackFrame | None = None,
        extra: tuple[Stoppoint, ...] = (),
        leaving: bool = True,
        stopping: bool = True,
    ) -> Halt:
        """With `leaving`, a breakpoint at the very start does not count."""
        history = self.history
        self._arm(extra, leaving, stopping)
        self.calls.await_end(frame)
        busy_bound = history.busy + 1 if one_step else NEVER
        end = self._script_end
        end = end if stopping and end is not None and history.clock < end else NEVER
        while history.clock < bound and history.busy < busy_bound:
            if self._is_interrupted():
                return Halt("interrupted")
            if history.clock >= end:
                return Halt("end")
            frame_end = (history.clock // FRAME_CYCLES + 1) * FRAME_CYCLES
            paced = self.on_frame if stopping else None
            halt, _ = self._advance(min(bound, end, frame_end if paced else NEVER), busy_bound)
            if halt.reason == "input":
                halt = self._feed_console() or _DONE
            if halt is not _DONE and (stopping or halt.reason != "ebreak"):
                return halt
            if history.frame_ended:
                break
            if paced and history.clock >= frame_end:
                paced()
        return _DONE

    def _arm(
        self, extra: tuple[Stoppoint, ...] = (), leaving: bool = True, on: bool = True
    ) -> None:
        self.stops.arm(extra, on)
        self.calls.await_end(None)
        self.history.observation.plan.passed_cycle = self.history.clock if leaving else -1

    def _advance(self, bound: int, busy_bound: int) -> tuple[Halt, int]:
        """A short run, with what it ended on, and the cycle at which going back would stop."""
        history, plan = self.history, self.history.observation.plan
        passed, ebreaks = plan.passed_cycle, self.machine.board.state.ebreaks
        stop = history.advance(bound, busy_bound)
        hits, began = self.stops.after_step()
        if hits:
            watched = any(hit.point.kind != "catch" for hit in hits)
            return Halt("hit", tuple(hits)), began if watched else history.clock
        if plan.passed_cycle != passed and (hits := self.stops.breakpoints_here()):
            return Halt("hit", tuple(hits)), history.clock
        if self.machine.board.state.ebreaks != ebreaks:
            return Halt("ebreak"), history.clock
        if stop.reason == "time" or stop.reason == "breakpoint":
            return _DONE, history.clock
        return Halt(stop.reason, (), stop.message, stop.exit_code), history.clock

    def _own_instruction(self, skip: Skip, leaving: bool) -> Halt:
        """Run one instruction of the code at hand, and all of any handler that comes first."""
        for _ in range(_STARVED_AFTER):
            before = self.history.clock
            halt = self._forward(one_step=True, leaving=leaving)
            top = self._top()
            if halt is not _DONE or top is None or top.cycle < before or not self._skips(top, skip):
                return halt
            halt = self._forward(frame=top, leaving=False)
            if halt is not _DONE or not top.is_interrupt:
                return halt
        return Halt("starved")

    def _skips(self, frame: StackFrame, skip: Skip) -> bool:
        if frame.is_interrupt or skip == "calls":
            return True
        line_at = self.machine.rom.line_at
        return skip == "calls without source" and bool(
            line_at(frame.pc) and not line_at(frame.entry)
        )

    def _arrive(self, halt: Halt) -> Halt:
        """A move that ends on a breakpoint says so."""
        if halt is _DONE:
            self._arm()
            if hits := self.stops.breakpoints_here():
                return Halt("hit", tuple(hits))
        return halt

    def _undo_step(self) -> Halt:
        history = self.history
        after = history.clock
        if not history.step_back():
            return Halt("reset")
        before = history.clock
        if not any(point.enabled and point.kind.endswith("watch") for point in self.stops):
            return _DONE
        found = self._last_halt(after)
        history.go_to(before)
        watched = [hit for hit in found[0].hits if hit.new is not None] if found else []
        return Halt("hit", tuple(watched)) if watched else _DONE

    def _undo_own_instruction(self, skip: Skip) -> Halt:
        for _ in range(_STARVED_AFTER):
            ended = self.calls.last_ended()
            halt = self._undo_step()
            if halt is not _DONE or ended is None or ended[1] < self.history.clock:
                return halt
            frame = ended[0]  # the step that was undone was its return
            if not self._skips(frame, skip):
                return halt
            if (halt := self._arrive(halt)) is _DONE:
                halt = self._backward(frame.cycle)
            if halt is not _DONE or not frame.is_interrupt:
                return halt
        return Halt("starved")

    def _backward(self, floor: int) -> Halt:
        """To the last stop before now, or else to the cycle `floor`.

        The past is searched by running it again, in stretches that grow as they go back.
        """
        history = self.history
        now, width = history.clock, _FIRST_WINDOW
        can_stop = any(point.enabled for point in self.stops) or self.machine.board.state.ebreaks
        while can_stop and (end := history.clock) > floor:
            if self._is_interrupted():
                return Halt("interrupted")
            busy = history.busy
            history.go_to_busy(max(busy - width, history.checkpoints.before_busy(busy).busy))
            if history.clock < floor:
                history.go_to(floor)
            start = history.clock
            found = self._last_halt(end, before=now)
            if self._interrupted:
                history.go_to(end)
                return Halt("interrupted")
            history.go_to(found[1] if found else start)
            if found:
                return found[0]
            width *= 8
        history.go_to(floor)
        return _DONE

    def _last_halt(self, end: int, before: int = NEVER) -> tuple[Halt, int] | None:
        """Run on to `end`, and give the last halt on the way, with the cycle to show it at."""
        self._arm(leaving=False)
        found = None
        while self.history.clock < end and not self._is_interrupted():
            halt, cycle = self._advance(end, NEVER)
            if halt.reason in ("hit", "ebreak") and cycle < before:
                found = halt, cycle
        return found

    def _feed_console(self) -> Halt | None:
        try:
            self._reading = True
            if self._interrupted:
                return Halt("interrupted")
            line = self._read_input()
        except KeyboardInterrupt:
            return Halt("interrupted")
        finally:
            self._reading = False
        if line is None:
            return Halt("input")
        self.change(lambda machine: machine.feed(line) if line else machine.close_input())
        return None

    def _top(self) -> StackFrame | None:
        return next(iter(self.calls.frames(1)), None)

    def _present_frame(self) -> StackFrame:
        if (frame := self._top()) is None:
            raise OptionError("this is the outermost code: nothing has called it")
        return frame

    def _is_interrupted(self) -> bool:
        for attend in tuple(self.on_progress):  # one may remove itself
            attend()
        return self._interrupted

    def _on_ctrl_c(self) -> None:
        self._interrupted = self.signalled = True
        if self._reading:
            raise KeyboardInterrupt
