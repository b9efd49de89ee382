"""From a line of text to a command that has run."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from host.base.quantities import quoted
from host.debugger.console.debugger import Debugger
from vm.base.decoding import decode_text
from vm.base.errors import OptionError, Tick32Error
from vm.base.files import read_at_most
from vm.base.spelling import did_you_mean
from vm.base.units import MIB

_MAX_SCRIPT_BYTES = 16 * MIB
_MAX_SCRIPT_DEPTH = 16
_LINE = re.compile(r"([\w-]+|\S+)\s*(.*)", re.DOTALL)
_BEFORE_COMMENT = re.compile(r"""(?>(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|(?!\s#\s).)*)""")
_SHORT_INFO = {"watchpoints": "breakpoints", "all-registers": "registers"}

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
        subject = _complete(subject, [*self.info, *_SHORT_INFO], "info ")
        return self.info[_SHORT_INFO.get(subject, subject)], "".join(others)

    def execute(self, debugger: Debugger, line: str) -> str:
        """Run one command. Gives the line that Enter should run next."""
        code = _BEFORE_COMMENT.match(line)
        word, rest = split(code[0] if code else line)
        if not word or word.startswith("#"):
            return ""
        command, text = self.find(word.lower(), rest)
        if text and not command.arguments:
            raise OptionError(f"`{command.name}` takes nothing after it, not {quoted(text)}")
        if not text and re.sub(r"\[.*\]", "", command.arguments).strip(" ") != "":
            raise OptionError(f"`{command.name}` needs more: {command.usage}")
        command.run(debugger, text)
        if command.repeats == "onward" and text != "-":
            return command.name
        return line if command.repeats else ""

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
        finally:
            debugger.script_depth -= 1


def _complete(word: str, known: list[str], before: str) -> str:
    found = [word] if word in known else [name for name in known if name.startswith(word)]
    if len(found) > 1:
        raise OptionError(f"{quoted(before + word)} could be {', '.join(sorted(found))}")
    if not found:
        advice = did_you_mean(word, known) or "`help` lists them"
        raise OptionError(f"there is no command {quoted(before + word)}; {advice}")
    return found[0]
