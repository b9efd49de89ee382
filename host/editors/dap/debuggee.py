"""The program that an editor has launched, and what each of the editor's buttons does to it."""

from typing import cast, get_args

from host.debugger.engine import moves
from host.debugger.engine.keys import Stroke
from host.debugger.engine.session import DONE, Halt, Move, Session
from host.editors.advice import for_an_editor
from host.editors.dap.launching import Launched
from host.editors.dap.places import SourceMap
from host.editors.dap.transcript import DebugTranscript
from host.editors.dap.wire import Details, Wire
from host.web.service.pacing import PacedRun
from vm.base.diagnostics import Diagnostic
from vm.base.errors import OptionError


class Debuggee(PacedRun):
    def __init__(
        self, wire: Wire, transcript: DebugTranscript, launch: Details, launched: Launched
    ) -> None:
        self.is_debugged = not launch.get("noDebug", False)
        session = Session(
            launched.machine,
            on_output=transcript.from_program,
            script_end=launched.script_end if self.is_debugged else None,
            folder=launched.folder,
        )
        super().__init__(session)
        self.set_speed(0, 1)
        self.transcript, self.places = transcript, SourceMap(wire, session, launched)
        self.stops_on_entry = launch.get("stopOnEntry", False) and self.is_debugged
        self.stops_on_exit = launch.get("stopOnExit", False) and self.is_debugged
        self.is_muted = launch.get("mute", False)
        self.machine.board.state.ebreak_stops = int(self.is_debugged)
        self.first_commands = launched.commands
        self.moves = 0  # how many have begun
        self._steps_taken: list[tuple[int, int]] = []  # the cycles before and after each
        self._is_first = True

    @property
    def is_moving(self) -> bool:
        return self.halt is None

    @property
    def has_exited(self) -> bool:
        return bool(self.machine.board.state.exited)

    @property
    def reports(self) -> list[Diagnostic]:
        """On the fault or the endless sleep that it is at."""
        return list(map(for_an_editor, self.ending[1])) if self.ending else []

    @property
    def place(self) -> int:
        """The instruction to mark. Past the end of the code, it is the program's last that ran."""
        board, state = self.machine.board, self.machine.board.state
        if not (state.exited or (self.ending and not self.session.rom.is_code(board.place))):
            return board.place
        last = state.jumped_from if state.jumped_to == state.pc else board.memory.before(state.pc)
        with_source = (at for at in (last, state.jumped_from) if self.places.at(at))
        return next(with_source, last if state.exited else board.place)

    @property
    def is_going_forward(self) -> bool:
        """During a move. One that goes back visits only cycles before its start."""
        return self.history.clock > self._began or (self._is_first and self.doing == "run")

    @property
    def has_gone_back(self) -> bool:
        return self.history.clock < self._began

    def begin(self, name: str, move: Move, *, is_paced: bool) -> None:
        self._is_first = self._is_fresh
        self.moves += 1
        super().begin(name, move, is_paced=is_paced)

    def resume(self) -> None:
        """Unlike the page's Run, it leaves a breakpoint that the editor shows it at."""
        self._is_fresh = False
        self.start("run")

    def step(self, *, is_over: bool, by_instruction: bool) -> None:
        if by_instruction:
            move = moves.stepi(self.session, "calls" if is_over else "nothing")
        else:
            skip: moves.Skip = "calls" if is_over else "calls without source"
            move = self._to_source(moves.step(self.session, skip))
        self.begin("step", self._noted(move), is_paced=True)

    def step_out(self) -> None:
        if self.session.top is None:  # nothing has called this code, so its end is the program's
            self.resume()
        else:
            move = self._to_source(moves.finish(self.session))
            self.begin("step", self._noted(move), is_paced=True)

    def step_back(self, *, by_instruction: bool) -> None:
        """It undoes the last step, however much that ran. Otherwise it goes back one line."""
        now, taken = self.history.clock, self._steps_taken
        while taken and taken[-1][1] > now:
            taken.pop()
        if by_instruction:
            move = moves.stepi(self.session, backwards=True)
        elif taken and taken[-1][1] == now:
            move = moves.goto(self.session, taken.pop()[0])
        else:
            move = self._line_back()
        self.begin("back", move, is_paced=False)

    def take_key(self, message: Details) -> None:
        if (stroke := message.need("stroke", str)) not in get_args(Stroke):
            raise OptionError(f"`stroke` is one of {', '.join(get_args(Stroke))}")
        self.key(cast(Stroke, stroke), message.need("key", str))

    def require_still(self) -> None:
        if self.is_moving:
            raise OptionError("the program is running; pause it first")

    def _noted(self, move: Move) -> Move:
        before = self.history.clock
        halt = yield from move
        if self.history.clock > before:
            self._steps_taken.append((before, self.history.clock))
        return halt

    def _has_source(self) -> bool:
        return bool(self.places.at(self.place))

    def _to_source(self, move: Move) -> Move:
        """A step from a line does not end in code without one, such as that which calls `main`."""
        had_source = self._has_source()
        halt = yield from move
        while halt is DONE and had_source and not self._has_source():
            halt = yield from moves.step(self.session, "calls without source")
        return halt

    def _line_back(self) -> Move:
        wants_source = self._has_source() or self.has_exited
        wants_source &= bool(self.session.rom.lines)
        halt: Halt = yield from moves.reverse_step(self.session)
        while halt is DONE and wants_source and not self._has_source():
            halt = yield from moves.reverse_step(self.session)
        if halt.reason == "reset" and wants_source:
            yield from self._to_own_code()
        return halt
