"""One run from its start to its end, with the editor told of each time that it goes or stops."""

from collections.abc import Callable

from host.debugger.console.commands.table import Quit
from host.debugger.engine.session import Halt, Move
from host.editors.dap.breakpoints import EditorBreakpoints
from host.editors.dap.debuggee import Debuggee
from host.editors.dap.repl import Repl
from host.editors.dap.stack import level_in
from host.editors.dap.stopping import THREAD, news_of_stop, stop_json
from host.editors.dap.values import ValueTree
from host.editors.dap.wire import Details, Json, Wire
from host.run.outcome import Outcome
from host.web.service.status import shut_gate
from vm.base.errors import OptionError
from vm.events import key_name, key_sending
from vm.explain.ending import notes_at_end

_ASK_FOR_INPUT = "The program waits for input. Type it in the debug console, and press Enter."
_ASK_FOR_KEYS = "While the program runs, a line typed in the debug console goes to its UART."
_OUT_OF_DATE = "but the old program still runs, so the marked line may be wrong. Press Restart."
_AFTER_THE_END = "You can still look around, and step back. Continue ends the session."


class NotYet(Exception):
    """A command's move is under way. It is being ended, and then the request can be made again."""


class RunControl:
    def __init__(
        self,
        wire: Wire,
        debuggee: Debuggee,
        breakpoints: EditorBreakpoints,
        serve_until: Callable[[Callable[[], bool]], None],
    ) -> None:
        """`serve_until` answers the editor and calls `work`, until its argument holds."""
        self._wire, self._breakpoints, self._serve_until = wire, breakpoints, serve_until
        self.debuggee, self._say = debuggee, debuggee.transcript.say
        self.values, self.repl = ValueTree(debuggee), Repl(debuggee, self._move_for_command)
        self.has_begun = self.is_over = False
        self.is_in_command = False  # and so inside `serve_until`
        self._is_shown_running = True
        self._shown_at = (0, 0, 0)  # the clock, pc and the number of changes, at the last stop
        self._is_broken_off = False  # the command under way, which must make no further move
        self._said: set[str] = set()
        self._printed_at_input = 0

    def work(self) -> None:
        if not self.has_begun:
            self._begin()
        debuggee, was_moving = self.debuggee, self.debuggee.is_moving
        debuggee.work()
        if was_moving and debuggee.halt and debuggee.doing != "command":
            self.repl.debugger.due = [hit.point for hit in debuggee.halt.hits if hit.point.commands]
            if self.repl.debugger.due:  # any line lets them run
                self._obey("")

    def report(self) -> None:
        debuggee = self.debuggee
        if debuggee.is_moving:
            debuggee.transcript.send_if_due()
            if debuggee.wants_input:
                debuggee.transcript.flush()
                self._say_once(_ASK_FOR_INPUT)
            elif debuggee.machine.board.listens:
                self._say_once(_ASK_FOR_KEYS)
        elif not (self.is_in_command or self.is_over):
            debuggee.transcript.flush()
            self._keep_editor_in_step()

    def go(self, move: Callable[[], None], *, is_forward: bool = True) -> None:
        """For the editor's buttons, after which it takes the program to be running."""
        self._require_life()
        self.debuggee.require_still()
        if is_forward and self.debuggee.has_exited:
            self.end()
        else:
            for name in self.debuggee.places.edited():
                self._say_once(f"{name} has changed, {_OUT_OF_DATE}", "important")
            move()
            self._is_shown_running = True

    def resume(self) -> None:
        if self.debuggee.ending and not self.debuggee.is_moving:
            self.end()
        elif not self.debuggee.is_moving:
            self.go(self.debuggee.resume)

    def pause(self) -> None:
        self._is_broken_off = True
        if self.debuggee.is_moving:
            self.debuggee.transcript.catch_up()
        self.debuggee.pause()

    def hold_still(self) -> None:
        self.pause()
        if self.is_in_command:
            raise NotYet

    def end(self, status: int | None = None) -> None:
        if self.is_over:
            return
        self.is_over, debuggee = True, self.debuggee
        debuggee.transcript.flush()
        if debuggee.has_exited:
            status = debuggee.machine.board.state.exit_code
        elif debuggee.ending:
            status = Outcome(debuggee.ending[0].reason).status
        if status is not None:
            self._wire.event_after("exited", exitCode=status)
        self._wire.event_after("terminated")

    def feed(self, line: str) -> None:
        self._require_life()
        printed = self.debuggee.machine.board.output.total
        if printed == self._printed_at_input:  # the program has no prompt of its own
            self._said.discard(_ASK_FOR_INPUT)
        self._printed_at_input = printed
        self.debuggee.feed(line.encode(errors="replace").decode())

    def evaluate(self, arguments: Details) -> Json:
        text, debuggee = arguments.need("expression", str), self.debuggee
        if arguments.get("context", "") != "repl":
            return self.values.evaluate(arguments)
        result, level = "", self.repl.level_for(level_in(arguments))
        if debuggee.wants_input:
            self.feed(f"{text}\n")
        elif self._is_typing_for_program:
            for byte in f"{text}\r".encode(errors="replace"):
                debuggee.key("press", key_name(key_sending(byte)))
        elif (command := self.repl.as_command(text, level)) is None:
            return self.values.evaluate(Details(arguments.given | {"frameId": level + 1}))
        else:
            if self.repl.may_move(command):
                self._require_life()
                self.hold_still()
            result = self._answer(command, level)
        return {"result": result, "variablesReference": 0}

    def completions(self, arguments: Details) -> Json:
        if self._is_typing_for_program:
            return {"targets": []}
        return self.repl.completions(self.debuggee.places.first_column, arguments)

    @property
    def _is_typing_for_program(self) -> bool:
        debuggee = self.debuggee
        return debuggee.wants_input or (debuggee.is_moving and debuggee.machine.board.listens)

    def _begin(self) -> None:
        self.has_begun, debuggee = True, self.debuggee
        for command in debuggee.first_commands:
            self._obey(command)
        if not (debuggee.moves or self.is_over):
            debuggee.start("start" if debuggee.stops_on_entry else "run")

    def _obey(self, command: str) -> None:
        if text := "\n".join(filter(None, self._execute(command, 0))):
            self._say(text)

    def _answer(self, command: str, level: int) -> str:
        moves = self.debuggee.moves
        said, problem = self._execute(command, level)
        text = "\n".join(filter(None, (said, problem)))
        if text and self.debuggee.moves != moves:  # the request was answered as the move began
            self._say(text)
        elif problem:
            raise OptionError(text)
        return text

    def _execute(self, command: str, level: int) -> tuple[str, str]:
        self._is_broken_off, problem = False, ""
        try:
            problem = self.repl.execute(command, level)
        except Quit as leaving:
            self.pause()
            self.end(leaving.status)
        self.debuggee.session.stops.rearm()
        self._breakpoints.tell_of_losses()
        return self.repl.output.take(), problem

    def _move_for_command(self, move: Move) -> Halt:
        if self._is_broken_off:
            raise OptionError("the commands were interrupted")
        debuggee = self.debuggee
        self._wire.respond_early({"result": "", "variablesReference": 0})
        if said := self.repl.output.take():
            debuggee.transcript.log(said)
        if not self._is_shown_running:
            self._is_shown_running = True
            self._wire.event("continued", threadId=THREAD, allThreadsContinued=True)
        debuggee.begin("command", move, is_paced=True)
        self.is_in_command = True
        try:
            self._serve_until(lambda: not debuggee.is_moving)
        finally:
            self.is_in_command = False
        if debuggee.is_moving:  # the editor has gone
            self.pause()
        assert debuggee.halt
        return debuggee.halt

    def _keep_editor_in_step(self) -> None:
        debuggee = self.debuggee
        now = (debuggee.history.clock, debuggee.machine.pc, len(debuggee.history.changes))
        before, self._shown_at = self._shown_at, now
        if self._is_shown_running:
            self._is_shown_running = False
            self._report_halt()
        elif now[:2] != before[:2]:
            self._wire.event("stopped", reason="goto", threadId=THREAD, allThreadsStopped=True)
        elif now != before and self._wire.takes_invalidated:
            self._wire.event("invalidated", areas=["variables"])

    def _report_halt(self) -> None:
        debuggee, board = self.debuggee, self.debuggee.machine.board
        assert debuggee.halt
        if debuggee.has_exited:
            is_last = debuggee.doing == "run" and not debuggee.stops_on_exit
        else:
            is_last = bool(debuggee.ending) and not debuggee.is_debugged
        if debuggee.doing != "command":  # which has its own report
            self._tell_why(is_last)
        self._breakpoints.tell_of_losses()
        if is_last:
            self.end()
            return
        if debuggee.halt.reason == "interrupted" and not board.state.exited:
            self._say_once(shut_gate(debuggee))
        self._wire.event("stopped", **stop_json(debuggee, self._breakpoints))

    def _tell_why(self, is_last: bool) -> None:
        debuggee, board = self.debuggee, self.debuggee.machine.board
        for report in debuggee.reports:
            self._say(str(report), "stderr", debuggee.places.of_report(report))
        news = news_of_stop(debuggee, self.repl.debugger)
        if debuggee.has_exited:
            exit_line = f"The program exited with code {board.state.exit_code}."
            news += [*notes_at_end(board), exit_line + f" {_AFTER_THE_END}" * (not is_last)]
        for line in news:
            self._say(line)

    def _say_once(self, words: str, category: str = "console") -> None:
        if words and words not in self._said:
            self._said.add(words)
            self._say(words, category)

    def _require_life(self) -> None:
        if not self.has_begun:
            raise OptionError("the program has not started: `configurationDone` comes first")
        if self.is_over:
            raise OptionError("the session has ended")
