"""The debug console's prompt, which takes vmdbg's commands as well as expressions."""

import re
from collections.abc import Callable
from contextlib import suppress

from host.base.failures import describe_error
from host.debugger.console.commands.table import GROUPS, TABLE
from host.debugger.console.completion import complete
from host.debugger.console.debugger import Debugger
from host.debugger.console.interpreter import split
from host.debugger.console.output import Printer
from host.debugger.driver import Driver
from host.debugger.engine import expressions
from host.debugger.engine.session import Halt, Move, Session
from host.editors.dap.debuggee import Debuggee
from host.editors.dap.wire import Details, Json
from vm.base.errors import OptionError, Tick32Error
from vm.base.text import printable
from vm.machine import Machine

_MAY_MOVE = {it.name for it in (*GROUPS["Forwards"], *GROUPS["Backwards"])} | {"source"}
_MOST_COMPLETIONS = 500


class _HeldPrinter(Printer):
    def __init__(self) -> None:
        self.coloured = self.mid_line = False
        self._lines: list[str] = []

    def say(self, *lines: str) -> None:
        self._lines += lines

    def error(self, message: str) -> None:
        self.say(message)

    def take(self) -> str:
        lines, self._lines = self._lines, []
        return printable("\n".join(lines), lines=True)


class _EditorDriver(Driver):
    def __init__(self, session: Session, run: Callable[[Move], Halt]) -> None:
        super().__init__(session)
        self._run_in_editor = run

    def run(self, move: Move) -> Halt:
        halt = self._run_in_editor(move)
        self.interrupted = halt.reason == "interrupted"
        return halt


class _EditorDebugger(Debugger):
    def __init__(self, debuggee: Debuggee, output: Printer, run: Callable[[Move], Halt]) -> None:
        super().__init__(_EditorDriver(debuggee.session, run), output)
        self._debuggee = debuggee

    def change(self, action: Callable[[Machine], object]) -> None:
        self._debuggee.change(action)


class Repl:
    def __init__(self, debuggee: Debuggee, run: Callable[[Move], Halt]) -> None:
        """`run` makes a command's move, while the editor goes on being served."""
        self._session, self.output = debuggee.session, _HeldPrinter()
        self.debugger = _EditorDebugger(debuggee, self.output, run)
        self._seen, self._level = (0, 0), 0

    def level_for(self, editors: int) -> int:
        """`up` and `down` hold until the editor selects another frame, or the machine moves."""
        if (seen := (editors, self._session.history.clock)) != self._seen:
            self._seen, self._level = seen, editors
        return self._level

    def as_command(self, text: str, level: int) -> str | None:
        """None for an expression. A variable such as `i` or `x` wins over a short command."""
        word, rest = split(text)
        if not word or self.debugger.draft or (len(word) > 1 and word in (*TABLE.words, "info")):
            return text
        scope = self._session.scope(level)
        with suppress(OptionError):
            expressions.parse(re.split(r"[-+*/%&|^]?=", text)[0], self._session.rom, scope)
            if re.match(r"[^=<>!]*=(?!=)", text):
                return f"set {text}"
        try:
            expressions.parse(text, self._session.rom, scope)
        except OptionError as as_expression:
            try:
                TABLE.find(word.lower(), rest)
            except OptionError as as_command:
                could_be_both = re.fullmatch(r"[a-z-]{2,}( +[^-+*/%&|^<>=!?].*)?", text)
                problems = [as_expression, as_command] if could_be_both else [as_expression]
                raise OptionError("\nAlso, ".join(map(str, problems))) from None
            return text
        return None

    def may_move(self, command: str) -> bool:
        with suppress(OptionError):
            return "\n" in command or TABLE.full_word(split(command)[0].lower()) in _MAY_MOVE
        return False

    def execute(self, command: str, level: int) -> str:
        """Gives its error, if any. What it says is in `output`."""
        self._session.selected = min(level, self._session.calls.depth)
        try:
            for line in command.split("\n"):
                TABLE.execute(self.debugger, line)
        except Tick32Error as error:
            return describe_error(error)
        finally:
            self._level, self._session.selected = self._session.selected, 0
        return ""

    def completions(self, first_column: int, arguments: Details) -> Json:
        rows = arguments.need("text", str).split("\n")
        end = max(arguments.need("column", int) - first_column, 0)
        line = rows[-1].encode("utf-16-le", "replace")[: 2 * end].decode("utf-16-le", "replace")
        partial, names = complete(self.debugger, line)
        if not re.search(r"\w\s+\S*$", line) or not names:  # it may be an expression
            value, values = complete(self.debugger, f"print {line}")
            if value == partial or not names:
                partial, names = value, names + values
        found = sorted(set(names))[:_MOST_COMPLETIONS]
        return {"targets": [{"label": name, "length": len(partial)} for name in found]}
