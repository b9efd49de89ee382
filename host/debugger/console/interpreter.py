"""From a line of text to a command that has run."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from host.base.quantities import quoted
from host.debugger.console.debugger import Debugger, Draft
from host.debugger.console.stop_report import is_silent, report_interruption
from host.debugger.console.views import title
from host.debugger.engine.stops import Stoppoint
from vm.base.ctrl_c import ctrl_c_calls
from vm.base.decoding import decode_text
from vm.base.errors import OptionError, Tick32Error
from vm.base.files import read_at_most
from vm.base.spelling import did_you_mean
from vm.base.units import MIB

_MAX_SCRIPT_BYTES = 16 * MIB
_MAX_SCRIPT_DEPTH = 16
_MAX_STOP_COMMANDS = 200
NO_END = "`commands` has no `end`"
_OUT_OF_PLACE = {
    "end": "goes on a line of its own, after `commands` and its lines",
    "silent": "can only be the first line after `commands`",
}
_LINE = re.compile(r"([\w-]+|\S+)\s*(.*)", re.DOTALL)
_BEFORE_COMMENT = re.compile(r"""(?>(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|(?!\s#\s).)*)""")
_SHORT_INFO = {"watchpoints": "breakpoints", "all-registers": "registers"}
_INFO_LETTERS = {"a": "registers", "f": "float", "s": "sources"}  # though others begin so too

Completion = Literal["", "location", "expression", "event", "key", "register", "command"]


class Command(NamedTuple):
    name: str
    short: str  # its other names, with spaces between
    arguments: str  # in brackets if they may be left out
    summary: str
    run: Callable[[Debugger, str], None]
    completes: Completion = ""
    # What Enter does next: the same again, the same without its arguments, or nothing.
    repeats: Literal["same", "onward", ""] = ""

    @property
    def usage(self) -> str:
        return f"{self.name} {self.arguments}".strip()


class ScriptError(Tick32Error):
    """A failed command, with its file and line."""


def split(line: str) -> tuple[str, str]:
    """The first word, and the rest."""
    match = _LINE.match(line.strip())
    return (match[1], match[2]) if match else ("", "")


class Interpreter:
    def __init__(self, groups: Mapping[str, Sequence[Command]]) -> None:
        """`groups` holds the commands under the headings of `help`."""
        self.groups = groups
        self.commands = every = [command for group in groups.values() for command in group]
        self.info = {c.name.removeprefix("info "): c for c in every if c.name.startswith("info ")}
        self.words = {c.name: c for c in every if " " not in c.name}
        self._short = {short: c.name for c in every for short in c.short.split()} | {"i": "info"}

    def full_word(self, word: str) -> str:
        """The first word of a command, from an abbreviation or from a prefix that only it has."""
        return self._short.get(word) or _complete(word, [*self.words, "info"], "")

    def find(self, word: str, rest: str) -> tuple[Command, str]:
        """The command that a line names, and its arguments."""
        if (word := self.full_word(word)) != "info":
            return self.words[word], rest
        if not rest:
            raise OptionError(f"`info` needs a subject: {', '.join(self.info)}")
        subject, *others = rest.split(maxsplit=1)
        subject = _INFO_LETTERS.get(subject) or _complete(
            subject, [*self.info, *_SHORT_INFO], "info "
        )
        return self.info[_SHORT_INFO.get(subject, subject)], "".join(others)

    def execute(self, debugger: Debugger, line: str) -> str:
        """Run one command, and then those of any stop that it leads to.

        Gives the line that Enter should run next.
        """
        again = self._execute_one(debugger, line)
        if debugger.due and not debugger.is_obeying:
            self._obey_stops(debugger)
        return again

    def _obey_stops(self, debugger: Debugger) -> None:
        """A move ends a stop's commands, and the next stop's run from this loop, not within it."""
        pressed: list[bool] = []
        debugger.is_obeying = True
        try:
            with ctrl_c_calls(lambda: pressed.append(True)):
                while debugger.due and not pressed:
                    self._obey(debugger, debugger.due.pop(0), pressed)
        finally:
            debugger.is_obeying, debugger.due, debugger.draft = False, [], None
        if pressed:
            report_interruption(debugger)

    def _obey(self, debugger: Debugger, point: Stoppoint, pressed: list[bool]) -> None:
        moves = debugger.move_count
        for line in point.commands[is_silent(point) :]:
            try:
                self._execute_one(debugger, line)
            except Tick32Error as error:
                where = f"in the commands of {title(point).lower()}"
                raise OptionError(f"{error}\n  {where}: {line}") from None
            if pressed or debugger.move_count != moves:
                return

    def _add_to_draft(self, debugger: Debugger, draft: Draft, line: str) -> None:
        """There may be a `commands` with its own `end` among the lines."""
        words = [split(each)[0].lower() for each in draft.lines]
        words = [word if word in ("end", "silent") else self.full_word(word) for word in words]
        if line.lower() == "end" and words.count("end") == words.count("commands"):
            for point in draft.points:
                point.commands = tuple(draft.lines)
            debugger.draft = None
        elif line.lower() == "end" or (
            line.lower() == "silent" and words[-1:] in ([], ["commands"])
        ):
            draft.lines.append(line.lower())
        elif len(draft.lines) >= _MAX_STOP_COMMANDS:
            raise OptionError(f"a stop can have at most {_MAX_STOP_COMMANDS} commands")
        else:
            self._command(line)  # so that a slip gets its error now
            draft.lines.append(line)

    def _execute_one(self, debugger: Debugger, line: str) -> str:
        code = _BEFORE_COMMENT.match(line)
        bare = (code[0] if code else line).strip()
        if not bare or bare.startswith("#"):
            return ""
        if debugger.draft:
            self._add_to_draft(debugger, debugger.draft, bare)
            return ""
        command, text = self._command(bare)
        command.run(debugger, text)
        if command.repeats == "onward" and text != "-":
            return command.name
        return line if command.repeats else ""

    def _command(self, line: str) -> tuple[Command, str]:
        word, rest = split(line)
        if advice := _OUT_OF_PLACE.get(word.lower()):
            raise OptionError(f"`{word}` {advice}")
        command, text = self.find(word.lower(), rest)
        if text and not command.arguments:
            raise OptionError(f"`{command.name}` takes nothing after it, not {quoted(text)}")
        if not text and re.sub(r"\[.*\]", "", command.arguments).strip(" ") != "":
            raise OptionError(f"`{command.name}` needs more: {command.usage}")
        return command, text

    def run_file(self, debugger: Debugger, path: str) -> None:
        """Run a file of commands, as far as the first that fails."""
        if debugger.script_depth >= _MAX_SCRIPT_DEPTH:
            raise OptionError(f"command files are nested more than {_MAX_SCRIPT_DEPTH} deep")
        try:
            with open(path, "rb") as stream:
                data = read_at_most(stream, _MAX_SCRIPT_BYTES + 1)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise OptionError(f"cannot read the command file {path}: {reason}") from None
        text = decode_text(data)
        if len(data) > _MAX_SCRIPT_BYTES or "\0" in text:
            raise OptionError(f"{path} is not a text file of up to {_MAX_SCRIPT_BYTES // MIB} MiB")
        debugger.script_depth += 1
        try:
            for number, line in enumerate(text.split("\n"), 1):
                try:
                    self.execute(debugger, line)
                except ScriptError:
                    raise
                except Tick32Error as error:
                    raise ScriptError(f"{path}:{number}: error: {error}") from None
            if debugger.draft:
                raise ScriptError(f"{path}: error: {NO_END}")
        finally:
            debugger.draft = None
            debugger.script_depth -= 1


def _complete(word: str, known: list[str], before: str) -> str:
    found = [word] if word in known else [name for name in known if name.startswith(word)]
    if len(found) > 1:
        raise OptionError(f"{quoted(before + word)} could be {', '.join(sorted(found))}")
    if not found:
        advice = did_you_mean(word, known) or "`help` lists them"
        raise OptionError(f"there is no command {quoted(before + word)}; {advice}")
    return found[0]
