"""The loop that answers the editor. In between, it lets the program run."""

import gc
import io
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from functools import partial
from pathlib import Path

from assembler.diagnostics import AssemblyError
from host.base.quantities import quoted
from host.editors.dap import memory
from host.editors.dap.breakpoints import FILTERS, EditorBreakpoints
from host.editors.dap.control import NotYet, RunControl
from host.editors.dap.debuggee import Debuggee
from host.editors.dap.launching import Launcher, command_line, enter_folder, summary_of
from host.editors.dap.panel import ScreenPanel
from host.editors.dap.stack import stack_trace
from host.editors.dap.stopping import THREAD, exception_info
from host.editors.dap.transcript import DebugTranscript
from host.editors.dap.wire import Details, EditorRequest, Json, Wire
from host.web.service.reports import describe_failure
from vm import engine
from vm.base.errors import OptionError

_SUPPORTS = """
    ConfigurationDoneRequest FunctionBreakpoints ConditionalBreakpoints HitConditionalBreakpoints
    LogPoints InstructionBreakpoints DataBreakpoints ExceptionFilterOptions ExceptionInfoRequest
    StepBack SteppingGranularity EvaluateForHovers SetVariable SetExpression CompletionsRequest
    ReadMemoryRequest WriteMemoryRequest DisassembleRequest
    RestartRequest TerminateRequest DataBreakpointBytes
"""


class DebugAdapter:
    def __init__(self, wire: Wire, launcher: Launcher) -> None:
        self._wire, self._launcher, self._home = wire, launcher, Path.cwd()
        self._transcript, self._panel = DebugTranscript(wire), ScreenPanel(wire)
        self._breakpoints = stops = EditorBreakpoints(wire)
        self._control: RunControl | None = None
        self._launch: Details | None = None
        self._is_configured = False
        self._put_off: deque[EditorRequest] = deque()
        self._answers: dict[str, Callable[[Details], Json | None]] = {
            "initialize": self._initialize,
            "launch": self._first_launch,
            "configurationDone": self._configuration_done,
            "restart": self._restart,
            "terminate": self._terminate,
            "disconnect": self._disconnect,
            "threads": self._threads,
            "setBreakpoints": stops.in_source,
            "setFunctionBreakpoints": partial(stops.of_sort, "function"),
            "setInstructionBreakpoints": partial(stops.of_sort, "instruction"),
            "setDataBreakpoints": partial(stops.of_sort, "data"),
            "setExceptionBreakpoints": stops.on_exceptions,
            "tick32/watchScreen": self._panel.watch,
        }

    def serve(self) -> int:
        self._serve_until(lambda: False)
        return 0

    def _serve_until(self, is_done: Callable[[], bool]) -> None:
        while not (self._wire.is_closed or is_done()):
            control = self._control
            if self._put_off and not (control and control.is_in_command):
                self._answer(self._put_off.popleft())
            elif request := self._wire.receive(control.debuggee.rest if control else None):
                self._answer(request)
            self._wire.send_later_events()
            if self._control and not self._wire.is_closed:
                self._work(self._control)
                self._wire.send_later_events()

    def _work(self, control: RunControl) -> None:
        if not self._is_configured:
            return
        with self._told_if_it_fails():  # then the move has ended, which is yet to be reported
            control.work()
        with self._told_if_it_fails():
            control.report()
            self._panel.update(control.debuggee)

    @contextmanager
    def _told_if_it_fails(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._transcript.say(describe_failure(error), "stderr")

    def _answer(self, request: EditorRequest) -> None:
        self._wire.latest = request
        try:
            answer = self._answers.get(request.command) or self._about_program(request.command)
            self._wire.respond(request, answer(Details(request.arguments)) or {})
        except NotYet:
            self._put_off.append(request)
        except Exception as error:  # also a bug of ours: the session goes on
            self._wire.refuse(request, describe_failure(error))

    def _about_program(self, command: str) -> Callable[[Details], Json | None]:
        if command not in _ABOUT_PROGRAM:
            raise OptionError(f"there is no request {quoted(command)}")
        if self._control is None:
            raise OptionError(f"no program is loaded: `launch` comes before `{command}`")
        return partial(_ABOUT_PROGRAM[command], self._control)

    def _initialize(self, arguments: Details) -> Json:
        self._wire.meet(arguments)
        self._wire.event_after("initialized")
        filters = [
            {"filter": name, "label": label, "description": meaning, "supportsCondition": True}
            for name, (label, meaning) in FILTERS.items()
        ]
        capabilities = {f"supports{name}": True for name in _SUPPORTS.split()}
        return capabilities | {"exceptionBreakpointFilters": filters}

    def _first_launch(self, arguments: Details) -> None:
        if self._control:
            raise OptionError("a program is loaded already; `restart` loads another")
        self._load(arguments)
        gc.freeze()  # or each collection would search all the modules again

    def _load(self, launch: Details) -> None:
        words = command_line(launch, enter_folder(launch, self._home))
        try:
            with redirect_stderr(io.StringIO()) as warnings:  # such as of a key script
                launched = self._launcher(words, self._transcript.report)
        except AssemblyError as error:
            for diagnostic in error.diagnostics:
                self._transcript.report(diagnostic)
            raise OptionError(summary_of(error)) from None
        for warning in warnings.getvalue().splitlines():
            self._transcript.say(warning)
        debuggee = Debuggee(self._wire, self._transcript, launch, launched)
        engine.prepare(True, debuggee.machine.board.memory)  # now, and not as a stall during play
        self._breakpoints.move_to(debuggee)
        self._control = RunControl(self._wire, debuggee, self._breakpoints, self._serve_until)
        self._launch = launch

    def _configuration_done(self, arguments: Details) -> None:
        self._is_configured = True

    def _restart(self, arguments: Details) -> None:
        if not (self._control and self._launch):
            raise OptionError("no program is loaded: `launch` comes before `restart`")
        launch = arguments.part("arguments")
        self._control.hold_still()
        self._transcript.flush()
        self._load(launch if launch.given else self._launch)
        self._transcript.say("Restarted.")
        self._wire.event_after("continued", threadId=THREAD, allThreadsContinued=True)

    def _terminate(self, arguments: Details) -> None:
        if self._control:
            self._control.hold_still()
            self._control.end()
        else:
            self._wire.event_after("terminated")

    def _disconnect(self, arguments: Details) -> None:
        self._wire.is_closed = True

    def _threads(self, arguments: Details) -> Json:
        name = self._control.debuggee.session.rom.name if self._control else "Tick32"
        return {"threads": [{"id": THREAD, "name": name}]}


def _by_instruction(arguments: Details) -> bool:
    return arguments.get("granularity", "") == "instruction"


def _step(control: RunControl, arguments: Details, *, is_over: bool) -> None:
    step = control.debuggee.step
    control.go(partial(step, is_over=is_over, by_instruction=_by_instruction(arguments)))


def _step_back(control: RunControl, arguments: Details) -> None:
    move = partial(control.debuggee.step_back, by_instruction=_by_instruction(arguments))
    control.go(move, is_forward=False)


def _source(control: RunControl, arguments: Details) -> Json:
    is_numbered = arguments.amount("sourceReference")
    source = arguments if is_numbered else arguments.part("source")
    return {"content": control.debuggee.places.text(source)}


_ABOUT_PROGRAM: dict[str, Callable[[RunControl, Details], Json | None]] = {
    "continue": lambda it, _: it.resume(),
    "pause": lambda it, _: it.pause(),
    "next": partial(_step, is_over=True),
    "stepIn": partial(_step, is_over=False),
    "stepOut": lambda it, _: it.go(it.debuggee.step_out),
    "stepBack": _step_back,
    "reverseContinue": lambda it, _: it.go(partial(it.debuggee.start, "runBack"), is_forward=False),
    "stackTrace": lambda it, given: stack_trace(it.debuggee, given),
    "exceptionInfo": lambda it, _: exception_info(it.debuggee),
    "source": _source,
    "scopes": lambda it, given: it.values.scopes(given),
    "variables": lambda it, given: it.values.variables(given),
    "setVariable": lambda it, given: it.values.set_variable(given),
    "setExpression": lambda it, given: it.values.set_expression(given),
    "dataBreakpointInfo": lambda it, given: it.values.data_breakpoint_info(given),
    "evaluate": RunControl.evaluate,
    "completions": RunControl.completions,
    "readMemory": lambda it, given: memory.read_memory(it.debuggee, given),
    "writeMemory": lambda it, given: memory.write_memory(it.debuggee, given),
    "disassemble": lambda it, given: memory.disassemble(it.debuggee, given),
    "tick32/key": lambda it, given: it.debuggee.take_key(given),
    "tick32/input": lambda it, given: it.feed(given.need("line", str)),
}
