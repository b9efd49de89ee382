"""A machine that moves in real time, and only inside `work`, which a front end keeps calling."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial

from host.debugger.engine import moves
from host.debugger.engine.changes import Change
from host.debugger.engine.keys import LiveKeys, Stroke
from host.debugger.engine.session import DONE, Halt, Move, Session
from host.debugger.engine.stops import Stoppoint
from host.run.pacer import MAX_SPEED, Pacer
from host.web.service.reports import Json
from host.web.service.sound import Stretches
from vm.base.errors import OptionError
from vm.base.units import CLOCK_HZ, FRAME_CYCLES
from vm.board import Diagnostics
from vm.events import key_code
from vm.explain.faults import report_sleep
from vm.explain.gates import sleeps_deaf
from vm.machine import Machine

SLICE_SECONDS = 0.025  # of work before the front end gets an answer
_KEYS_A_FRAME = 4  # more than anyone types, and too few to overflow the keyboard's queue
_HURRIED_CYCLES = CLOCK_HZ  # a step that takes longer goes on in real time, so keys can be given
_UNLIMITED_FRAME = 10 * FRAME_CYCLES


class PacedRun:
    def __init__(self, session: Session) -> None:
        self.session, self.machine, self.history = session, session.machine, session.history
        self.doing = ""  # the move under way, or else the last one
        self.halt: Halt | None = DONE  # None while it is under way
        self.wants_input = False
        self.forked_at: int | None = None  # where the last move or change dropped a future
        self._ending: tuple[int, Halt, Diagnostics] | None = None
        self._move: Move | None = None
        self._steps = self._times = 0.0
        self._pacer, self._paced_to, self._began = Pacer(), 0, 0
        self._keys = LiveKeys(session)
        self._strokes: deque[tuple[Stroke, int]] = deque()
        self._stretches = Stretches(self.machine.board)
        self._is_fresh = True  # it has not been run, so a breakpoint on the first line counts

    @property
    def ending(self) -> tuple[Halt, Diagnostics] | None:
        """The fault or the endless sleep that the machine is at, however it came back there."""
        return self._ending[1:] if self._ending and self._ending[0] == self.history.clock else None

    @property
    def rest(self) -> float | None:
        """The seconds until `work` has more to do, or None if that takes a person."""
        return self._pacer.remaining() if self._move and not self.wants_input else None

    def start(self, name: str, target: int | str = 0, length: int = 4) -> None:
        session = self.session
        makers: dict[str, Callable[[], Move]] = {
            "start": self._to_own_code,
            "run": partial(self._run, leaving=not self._is_fresh),
            "step": partial(moves.stepi, session),
            "over": partial(moves.step, session, "calls"),
            "out": partial(moves.finish, session),
            "interrupt": partial(moves.next_interrupt, session),
            "back": partial(moves.stepi, session, backwards=True),
            "runBack": self._run_back,
            "goto": lambda: moves.goto(session, max(int(target), 0)),
            "writer": partial(moves.last_write, session, target, length),
        }
        self.begin(name, makers[name](), is_paced=name in ("run", "over", "out", "interrupt"))

    def begin(self, name: str, move: Move, *, is_paced: bool) -> None:
        self.pause()
        self._is_fresh = name == "start"
        self.doing, self.halt, self._move, self.forked_at = name, None, move, None
        self._paced_to = self._began = self.history.clock
        self.session.paced = is_paced
        self.session.frame_cycles = self._frame_cycles()
        self._pacer.restart()
        self._stretches.restart()

    def pause(self) -> None:
        if self._move:
            self._move.close()
            self._finish(Halt("interrupted"))

    def set_speed(self, steps: float, times: float) -> None:
        """In instructions a second, or else as a multiple of real time. Neither is unlimited."""
        if not (0 <= steps <= 1000 and (times == 0 or 1e-4 <= times <= MAX_SPEED)):
            raise OptionError("there is no such speed")
        self._steps, self._times = steps, times
        self._run_anew()

    def feed(self, line: str) -> None:
        """An empty one is the end of input."""
        self.change(Change("feed", line, self.machine.board.output.total))

    def key(self, stroke: Stroke, key: str) -> None:
        if stroke not in ("press", "hold", "release"):
            raise ValueError(stroke)
        self._strokes.append((stroke, key_code(key, self.session.rom.machine.has_serial_input)))
        if not self._move:
            self._give_keys()

    def change(self, change: Callable[[Machine], object]) -> None:
        if not self.session.paced and not self.wants_input:
            self.pause()  # a move through the past cannot take a change
        self._note_change(self.history.change(change))
        self.wants_input &= not (isinstance(change, Change) and change.deed == "feed")

    def work(self) -> None:
        deadline = time.perf_counter() + SLICE_SECONDS
        while self._is_due() and (left := deadline - time.perf_counter()) > 0:
            self._go_on(left)

    def sound(self) -> Json | None:
        """A step is silent, unless it takes so long that it goes on in real time."""
        is_long = self.session.paced and self.history.clock - self._began >= _HURRIED_CYCLES
        has_stopped = self.halt.reason in ("exit", "asleep") if self.halt else self.wants_input
        if self._steps or not (self.doing == "run" or is_long) or (self.halt and not has_stopped):
            return self._stretches.take("silent", 0)
        return self._stretches.take("ringing" if has_stopped else "playing", self._pace())

    def _is_due(self) -> bool:
        return (rest := self.rest) is not None and rest < 0.002  # a browser's timers are no finer

    def _go_on(self, seconds: float) -> None:
        assert self._move
        try:
            outcome = moves.run_slice(self._move, seconds)
        except Exception:
            self._finish(Halt("interrupted"))
            raise
        if isinstance(outcome, Halt):
            self._finish(outcome)
        elif outcome == "input":
            self.wants_input = True
        elif outcome == "frame":
            self._end_frame()

    def _end_frame(self) -> None:
        board, clock = self.machine.board, self.history.clock
        passed, self._paced_to = clock - self._paced_to, clock
        if times := self._pace():
            self._pacer.add(round(passed / times))
        board.has_time_to_spare = self._pacer.remaining() > 0
        self.session.frame_cycles = self._frame_cycles()
        self._give_keys(_KEYS_A_FRAME)
        changes = self.history.changes
        if sleeps_deaf(board) and not (changes and changes[-1].clock > clock):
            self.pause()
            self._finish(Halt("asleep"))

    def _pace(self) -> float:
        """The multiple of real time to keep to, or 0."""
        if self.machine.board.stuck:  # it waits for a person
            return 1
        if self.doing == "run":
            return 1 if self._steps else self._times
        is_hurried = self.history.clock - self._began < _HURRIED_CYCLES
        return 0 if is_hurried or not (self._steps or self._times) else max(self._times, 1)

    def _frame_cycles(self) -> int:
        if times := self._pace():
            return round(FRAME_CYCLES * times)
        return _UNLIMITED_FRAME if self.doing == "run" else FRAME_CYCLES

    def _finish(self, halt: Halt) -> None:
        board = self.machine.board
        if halt.reason == "fault":
            self._ending = (self.history.clock, halt, board.diagnostics)
        elif halt.reason == "asleep" and sleeps_deaf(board):
            self._ending = (self.history.clock, halt, report_sleep(board))
        if not self.session.paced:
            self._keep_only_releases()
        self.halt, self._move, self.wants_input = halt, None, False
        self._give_keys()

    def _keep_only_releases(self) -> None:
        self._strokes = deque(key for key in self._strokes if key[0] == "release")

    def _give_keys(self, most: int | None = None) -> None:
        """While it runs, a key is down for a frame at least, so that a game sees even a tap."""
        given: list[int] = []
        if self.ending:  # no key can mend it, and its report must stay on show
            self._keep_only_releases()
        while self._strokes and len(given) != most:
            if most and self._strokes[0][0] == "release" and self._strokes[0][1] in given:
                break
            stroke, code = self._strokes.popleft()
            self._keys.take(stroke, code)
            given += [code] * (stroke != "release")
        is_new_future = self._keys.give()
        if given:
            self._note_change(is_new_future)

    def _note_change(self, is_new_future: bool) -> None:
        self._ending = None
        if is_new_future:
            self._fork()

    def _fork(self) -> None:
        self.forked_at = self.history.clock

    def _run_anew(self) -> None:
        """A move keeps the stops that it began with."""
        if self._move and self.doing == "run":
            self._move.close()
            self._move = self._run(leaving=self.history.clock == self._began)
            self.wants_input, self.session.frame_cycles = False, self._frame_cycles()
            self._pacer.restart()

    def _run(self, leaving: bool) -> Move:
        if not self._steps:
            return (yield from moves.resume(self.session, leaving=leaving))
        while (halt := (yield from moves.stepi(self.session))) is DONE:
            self._pacer.add(round(CLOCK_HZ / self._steps))
            yield "frame"
        return halt

    def _run_back(self) -> Move:
        if (halt := (yield from moves.reverse_resume(self.session))).reason == "reset":
            yield from self._to_own_code()
        return halt

    def _to_own_code(self) -> Move:
        """Past the few instructions that call `main`, which have no source to show."""
        rom = self.session.rom
        if rom.line_at(self.machine.pc) is None and (main := rom.symbols.get("main")):
            yield from self.session.forward(goals=(Stoppoint("break", main),), stopping=False)
        return DONE
