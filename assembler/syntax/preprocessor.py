"""Which statements are assembled, and how often: includes, macros, repeats and conditionals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, repeat
from typing import NamedTuple

from assembler import limits
from assembler.advice.hints import about_file, first_definition, unexpected
from assembler.diagnostics import AssemblyError
from assembler.encode.data_directives import count
from assembler.encode.unit import Unit
from assembler.syntax import literals
from assembler.syntax.blocks import (
    COMPARISONS,
    CONDITIONS,
    DIRECTIVE,
    NEGATIONS,
    REPEATS,
    read_body,
    repeat_values,
)
from assembler.syntax.lexer import Expansion, Line, Span, Statement, is_name, split_file
from assembler.syntax.macros import Macro, parse_parameters, substitute
from assembler.syntax.source import SourceFile
from vm.base.units import MIB

_FIRST_FORECAST = 5000  # lines from one expansion, before asking how many more it will make


@dataclass
class Budget:
    """What all the files of a program have used of the limits on expansion."""

    lines: int = 0
    characters: int = 0
    statements: int = 0  # handed out so far

    def spend(self, lines: int, characters: int, span: Span) -> None:
        self.lines += lines
        self.characters += characters
        if self.lines > limits.EXPANDED_LINES:
            limit = f"{limits.EXPANDED_LINES:,} lines"
        elif self.characters > limits.EXPANDED_CHARACTERS:
            limit = f"{limits.EXPANDED_CHARACTERS // MIB} MiB of text"
        else:
            return
        raise span.error("over-limit", f"the program expands past the limit of {limit}")


class _Outermost(NamedTuple):
    """The expansion that a line of the file itself began, and what was spent before it."""

    origin: Span
    lines: list[Line]
    times: int
    lines_spent: int


@dataclass
class _Condition:
    opening: Span
    is_active: bool = False
    is_decided: bool = True  # no later branch may be taken
    has_else: bool = False


@dataclass
class _LineSource:
    """A file, a macro's body or a repeat that is being read."""

    lines: Iterator[Line]
    via: Expansion | None
    is_macro: bool = False
    conditions: list[_Condition] = field(default_factory=list)


class Preprocessor:
    def __init__(self, unit: Unit, budget: Budget) -> None:
        self.macros: dict[str, Macro] = {}
        self._unit = unit
        self._budget = budget
        self._frames: list[_LineSource] = []
        self._calls = 0
        self._outermost: _Outermost | None = None
        self._next_forecast = _FIRST_FORECAST
        self._includes: dict[tuple[str, SourceFile], SourceFile] = {}
        self.directives: dict[str, Callable[[Statement], None]] = {
            ".include": self._include,
            ".macro": self._define,
            ".purgem": self._purge,
            ".exitm": self._exit_macro,
            ".rept": self._rept,
            ".irp": self._irp,
            ".irpc": self._irp,
            ".endm": partial(self._unopened, ".macro"),
            ".endr": partial(self._unopened, ".rept"),
            **dict.fromkeys(CONDITIONS, self._if),
            ".elseif": self._else,
            ".else": self._else,
            ".endif": self._endif,
            ".end": lambda statement: self._frames.clear(),
        }

    def start(self, file: SourceFile) -> None:
        lines = self._lines_of(file)
        if lines:
            self._spend(lines, 1, Span(Statement(lines[-1]), 0, 1))
        self._frames.append(_LineSource(iter(lines), None))

    def next_statement(self) -> Statement | None:
        while self._frames:
            frame = self._frames[-1]
            for line in frame.lines:
                if frame.conditions and not frame.conditions[-1].is_active:
                    match = DIRECTIVE.match(line.text)
                    name = match[2].lower() if match else ""
                    if name in CONDITIONS:
                        frame.conditions.append(_Condition(Statement(line, frame.via).name))
                    if not match or name not in (".else", ".elseif", ".endif"):
                        continue
                    line = line._replace(text=" " * match.end(1) + line.text[match.end(1) :])
                self._budget.statements += 1
                return Statement(line, frame.via, self._budget.statements)
            self._frames.pop()
            if frame.conditions:
                opening = frame.conditions[-1].opening
                raise opening.error("unclosed-block", f"this `{opening.text}` has no `.endif`")
        return None

    def call(self, macro: Macro, statement: Statement) -> None:
        name = statement.name
        values = macro.bind(name, statement.rest) | {"@": str(self._calls), "()": ""}
        self._calls += 1
        lines = self._substituted(macro.body, values, name)
        via = name.expansion(f"in the macro `{macro.name.text}`, used here", is_macro=True)
        self._enter(lines, via, is_macro=True)

    def _lines_of(self, file: SourceFile) -> list[Line]:
        if file not in self._unit.lines:
            _refuse_too_many_lines(file)
            self._unit.lines[file] = list(split_file(file))
            # A source that is merely long is not worth reading twice.
            self._unit.program.most_pieces += min(
                2 * len(self._unit.lines[file]), limits.LONG_SOURCE
            )
        return self._unit.lines[file]

    def _spend(self, lines: list[Line], times: int, span: Span) -> None:
        self._budget.spend(len(lines) * times, sum(len(line.text) for line in lines) * times, span)
        _refuse_long_lines(lines)

    def _substituted(self, body: list[Line], values: dict[str, str], span: Span) -> list[Line]:
        lines = []
        for line in substitute(body, values, span):
            self._budget.spend(1, len(line.text), span)
            lines.append(line)
        return lines

    def _enter(
        self, lines: list[Line], via: Expansion, times: int = 1, *, is_macro: bool = False
    ) -> None:
        if via.depth > limits.NESTING:
            raise via.origin.error(
                "over-limit",
                f"includes, macros and repeats are nested past the limit of {limits.NESTING}",
                "a file that includes itself, or a macro that uses itself, needs an `.if` to stop",
            )
        self._frames.append(_LineSource(chain.from_iterable(repeat(lines, times)), via, is_macro))
        budget = self._budget
        if via.depth == 1:
            self._outermost = _Outermost(via.origin, lines, times, budget.lines)
        elif self._outermost and budget.lines - self._outermost.lines_spent > self._next_forecast:
            self._next_forecast *= 2
            self._refuse_early(self._outermost)

    def _refuse_early(self, outermost: _Outermost) -> None:
        from assembler.syntax.forecast import Forecast

        each = Forecast(self._unit, self.macros, self._included).least_lines(outermost.lines)
        if any(".exitm" in line.text.lower() for line in outermost.lines):
            outermost = outermost._replace(times=1)
        Budget(outermost.lines_spent).spend(each * outermost.times, 0, outermost.origin)

    def _named_file(self, statement: Statement) -> SourceFile:
        (span,) = statement.expect('"file"')
        key = (literals.text(span), statement.line.file)
        if key not in self._includes:
            try:
                self._includes[key] = self._unit.program.files.include(*key)
            except AssemblyError as error:
                raise about_file(span, error).fatal() from None
        return self._includes[key]

    def _included(self, statement: Statement) -> list[Line]:
        return self._lines_of(self._named_file(statement))

    def _include(self, statement: Statement) -> None:
        lines = self._included(statement)
        self._spend(lines, 1, statement.rest)
        self._enter(lines, statement.name.expansion("included from here"))

    def _body(self, statement: Statement, openers: tuple[str, ...], closer: str) -> list[Line]:
        return read_body(self._frames[-1].lines, statement, openers, closer)

    def _unopened(self, opener: str, statement: Statement) -> None:
        raise statement.name.error(
            "unopened-block", f"`{statement.name.text}` has no `{opener}` before it"
        )

    def _define(self, statement: Statement) -> None:
        body = self._body(statement, (".macro",), ".endm")
        rest = statement.rest
        if not rest.tokens or not is_name(rest.tokens[0]):
            raise unexpected(rest, "the macro's name", "write `.macro name parameter, ...`")
        name = rest.token(0)
        if first := self.macros.get(name.text.lower()):
            message = f"the macro `{name.text}` is defined twice"
            raise name.error("defined-twice", message, "", first_definition(first.name))
        self.macros[name.text.lower()] = Macro(name, parse_parameters(rest.after(1)), body)
        self._unit.scope.mention("macro", name)

    def _purge(self, statement: Statement) -> None:
        for span in statement.expect("name..."):
            if not self.macros.pop(span.text.lower(), None):
                raise span.error("undefined-symbol", f"there is no macro `{span.text}`")

    def _exit_macro(self, statement: Statement) -> None:
        if not any(frame.is_macro for frame in self._frames):
            raise statement.name.error("unopened-block", "`.exitm` is not inside a macro")
        while not self._frames.pop().is_macro:
            pass

    def _rept(self, statement: Statement) -> None:
        body = self._body(statement, REPEATS, ".endr")
        (span,) = statement.expect("count")
        times = count(self._unit, span)
        self._spend(body, times, span)
        if body:
            self._enter(body, statement.name.expansion("repeated here"), times)

    def _irp(self, statement: Statement) -> None:
        body = self._body(statement, REPEATS, ".endr")
        name, values = repeat_values(statement)
        lines = []
        for value in values:
            lines += self._substituted(body, {name: value, "()": ""}, statement.name)
        self._enter(lines, statement.name.expansion("repeated here"))

    def _if(self, statement: Statement) -> None:
        condition = _Condition(statement.name)  # after an error in the test, no branch is taken
        self._frames[-1].conditions.append(condition)
        name = statement.name.text.lower()
        condition.is_active = condition.is_decided = self._test(name, statement) != (
            name in NEGATIONS
        )

    def _test(self, name: str, statement: Statement) -> bool:
        if name in COMPARISONS:
            return COMPARISONS[name](self._unit.constant(statement.expect("expression")[0]))
        if name.endswith("def"):
            return self._unit.scope.named(statement.expect("name")[0]).value is not None
        if name.endswith("b"):
            return not statement.rest.tokens
        left, right = statement.expect("text, text")
        if name.endswith("s"):
            return literals.string(left) == literals.string(right)
        return left.tokens == right.tokens

    def _open_condition(self, statement: Statement) -> _Condition:
        if not self._frames[-1].conditions:
            self._unopened(".if", statement)
        return self._frames[-1].conditions[-1]

    def _else(self, statement: Statement) -> None:
        condition = self._open_condition(statement)
        if condition.has_else:
            raise statement.name.error(
                "unopened-block", f"`{statement.name.text}` comes after this block's `.else`"
            )
        condition.has_else = statement.name.text.lower() == ".else"
        was_decided, condition.is_active, condition.is_decided = condition.is_decided, False, True
        if condition.has_else:
            condition.is_active = not was_decided
            statement.expect("")
        elif not was_decided:
            condition.is_active = condition.is_decided = self._test(".if", statement)

    def _endif(self, statement: Statement) -> None:
        self._open_condition(statement)
        self._frames[-1].conditions.pop()
        statement.expect("")


def _refuse_too_many_lines(file: SourceFile) -> None:
    """Counted before they are kept."""
    if file.text.count("\n") + file.text.count(";") >= limits.EXPANDED_LINES:
        for line in islice(split_file(file), limits.EXPANDED_LINES, None):
            Budget(limits.EXPANDED_LINES).spend(1, 0, Span(Statement(line), 0, 1))


def _refuse_long_lines(lines: list[Line]) -> None:
    for line in lines:
        if len(line.text) > limits.STATEMENT_CHARACTERS:
            start = Statement(line._replace(text=line.text[:80]))
            raise Span(start, 0, min(1, len(start.tokens))).error(
                "over-limit",
                f"this line is longer than the limit of {limits.STATEMENT_CHARACTERS:,} characters",
                "split it, or put the data in a file and use `.incbin`",
            )
