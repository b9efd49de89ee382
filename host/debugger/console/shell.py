"""One sitting with the debugger: the commands that were given, then those that are typed."""

import re
import sys
import time
from collections.abc import Callable, Iterator

from host.base.console import Console
from host.base.failures import describe_error
from host.debugger.console.commands.reloading import mention_changes
from host.debugger.console.commands.table import TABLE, Quit
from host.debugger.console.debugger import Debugger
from host.debugger.console.interpreter import NO_END
from host.debugger.console.output import Printer
from host.debugger.console.program_files import ProgramFiles
from host.debugger.console.stop_report import position
from host.debugger.driver import Driver
from host.debugger.engine.session import Session
from host.display.interface import DisplayError
from host.run.live import POLL_SECONDS
from vm.base.errors import Tick32Error

PROMPT = "(vmdbg) "
_FAILED = 1


class Shell:
    def __init__(self, files: ProgramFiles) -> None:
        (machine, script_end, _), folder = files.boot(), files.program.parent
        self._output, self._console = Printer(), Console()
        on_output = self._output.from_program
        session = Session(machine, on_output=on_output, script_end=script_end, folder=folder)
        self._driver = driver = Driver(session, self._read_for_program)
        self.debugger, self._window = Debugger(driver, self._output, files), driver.window
        self._failed = False
        self._again = ""  # what Enter runs

    def open_window(self, is_muted: bool) -> None:
        try:
            self._window.open(is_muted=is_muted)
        except DisplayError as error:  # its other ways out are options of vmrun
            cause = str(error).partition("\nhelp: or ")[0]
            raise DisplayError(f"{cause}\nhelp: or leave out --window, and use `screen`") from None

    def run(self, commands: list[str], batch: bool) -> int:
        """Gives the exit status. A mistake at the prompt does not count as a failure."""
        interactive = not batch and sys.stdin.isatty()
        status = None
        try:
            if interactive:
                self._greet()
            for command in commands:
                has_list = re.search(r"\n\s*end\s*$", command, re.MULTILINE)
                for line in command.split("\n") if has_list else [command]:
                    self._execute(line)
            for line in () if batch else self._typed_lines() if interactive else self._lines():
                if line.strip() or interactive:
                    self._execute(line.strip() or self._again, interactive)
            if self.debugger.draft and not interactive:
                self._failed = True
                self._output.error(f"error: {NO_END}")
        except Quit as leaving:
            status = leaving.status
        finally:
            self._window.close()
        self._output.say()
        return _FAILED * (self._failed and not interactive) if status is None else status

    def _greet(self) -> None:
        debugger = self.debugger
        debugger.say(
            f"{debugger.rom.name} is at reset, with seed {debugger.machine.seed}. "
            "`help` lists the commands.",
            *position(debugger, None),
        )
        if debugger.rom.symbols.get("main", debugger.machine.pc) != debugger.machine.pc:
            debugger.say("This is start-up code. `start` goes on to your `main`.")
        if debugger.rom.machine.has_serial_input:
            self._driver.take_typing()
            debugger.say("While the program runs, what you type goes to its UART. Ctrl-C stops it.")

    def _execute(self, line: str, interactive: bool = False) -> None:
        self._again, draft = "", self.debugger.draft
        try:
            self._again = TABLE.execute(self.debugger, line)
        except Tick32Error as error:
            self._failed = True
            self._output.error(describe_error(error))
        except KeyboardInterrupt:
            if not interactive:
                raise
            self._output.say("")
        if interactive and self.debugger.draft and not draft:
            self._output.say("Type one command on each line, and then `end`.")
        mention_changes(self.debugger)
        self._window.refresh()

    def _typed_lines(self) -> Iterator[str]:
        if not sys.stdout.isatty():  # as with `vmdbg | tee log`, which should hold no escapes
            return self._lines(lambda: print(self._prompt(), end="", file=sys.stderr, flush=True))
        from host.debugger.console.prompt import typed_lines

        idle = self._window.refresh if self._window.is_open else None
        return typed_lines(self.debugger, self._prompt, idle)

    def _prompt(self) -> str:
        return "> " if self.debugger.draft else PROMPT

    def _lines(self, ask: Callable[[], object] = tuple) -> Iterator[str]:
        while True:
            ask()
            if not (line := self._read_line()):
                return
            yield line.decode(errors="replace").lstrip("\ufeff")

    def _read_for_program(self) -> bytes:
        on_terminal = sys.stdin.isatty()
        if on_terminal and not self._output.mid_line:  # or it would look as if it hung
            self._output.say(self._output.paint("faint", "The program waits for a line of input:"))
        line = self._read_line()
        if on_terminal and sys.stdout.isatty() and line.endswith(b"\n"):
            self._output.mid_line = False  # the terminal has echoed it
        return line

    def _read_line(self) -> bytes:
        # Polled, since a thread left reading after Ctrl-C would take a line from the prompt.
        while self._window.is_open and sys.stdin.isatty() and not _has_input():
            self._window.refresh()
            time.sleep(POLL_SECONDS)
        return self._console.read_line(wait=True) or b""


def _has_input() -> bool:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit()
    import select

    return bool(select.select([sys.stdin], [], [], 0)[0])
