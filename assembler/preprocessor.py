"""Which statements are assembled, and how often: includes, macros, repeats and conditionals."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice, repeat

from assembler import limits, literals
from assembler.data_directives import count
from assembler.diagnostics import Note
from assembler.hints import unexpected
from assembler.lexer import Expansion, Line, Span, Statement, is_name, split_file
from assembler.macros import Macro, argument_text, parse_parameters, split_arguments, substitute
from assembler.source import FileError, SourceFile
from assembler.unit import Unit
from vm.memory_map import MIB

# Labels, then a directive: enough to follow the nesting of lines that are not being assembled.
_DIRECTIVE = re.compile(r"""((?:\s*+[^\s:"']++\s*+:)*+)\s*+(\.\w+)""")
_REPEATS = (".rept", ".irp", ".irpc")
_COMPARISONS: dict[str, Callable[[int], bool]] = {
    ".if": lambda value: value != 0,
    ".ifne": lambda value: value != 0,
    ".ifeq": lambda value: value == 0,
    ".iflt": lambda value: value < 0,
    ".ifle": lambda value: value <= 0,
    ".ifgt": lambda value: value > 0,
    ".ifge": lambda value: value >= 0,
}
_NEGATIONS = (".ifndef", ".ifnotdef", ".ifnb", ".ifnc", ".ifnes")
_CONDITIONS = (*_COMPARISONS, *_NEGATIONS, ".ifdef", ".ifb", ".ifc", ".ifeqs")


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
        raise span.error(f"the program expands past the limit of {limit}", fatal=True)


@dataclass
class _Condition:
    opening: Span
    is_active: bool = False
    is_decided: bool = True  # no later branch may be taken
    has_else: bool = False


@dataclass
class _Frame:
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
        self._frames: list[_Frame] = []
        self._calls = 0
        self._split: dict[SourceFile, list[Line]] = {}
        self.directives: dict[str, Callable[[Statement], None]] = {
            ".include": self._include,
            ".macro": self._define,
            ".purgem": self._purge,
            ".exitm": self._exit_macro,
            ".rept": self._rept,
            ".irp": partial(self._irp, False),
            ".irpc": partial(self._irp, True),
            ".endm": partial(self._unopened, ".macro"),
            ".endr": partial(self._unopened, ".rept"),
            **dict.fromkeys(_CONDITIONS, self._if),
            ".elseif": self._else,
            ".else": self._else,
            ".endif": self._endif,
            ".end": lambda statement: self._frames.clear(),
        }

    def start(self, file: SourceFile) -> None:
        lines = self._lines_of(file)
        if lines:
            self._spend(lines, 1, Span(Statement(lines[-1]), 0, 1))
        self._frames.append(_Frame(iter(lines), None))

    def next_statement(self) -> Statement | None:
        while self._frames:
            frame = self._frames[-1]
            for line in frame.lines:
                if frame.conditions and not frame.conditions[-1].is_active:
                    match = _DIRECTIVE.match(line.text)
                    name = match[2].lower() if match else ""
                    if name in _CONDITIONS:
                        frame.conditions.append(_Condition(Statement(line, frame.via).name))
                    if not match or name not in (".else", ".elseif", ".endif"):
                        continue
                    line = line._replace(text=" " * match.end(1) + line.text[match.end(1) :])
                self._budget.statements += 1
                return Statement(line, frame.via, self._budget.statements)
            self._frames.pop()
            if frame.conditions:
                opening = frame.conditions[-1].opening
                raise opening.error(f"this `{opening.text}` has no `.endif`", fatal=True)
        return None

    def call(self, macro: Macro, statement: Statement) -> None:
        name = statement.name
        values = macro.bind(name, statement.rest) | {"@": str(self._calls), "()": ""}
        self._calls += 1
        lines = self._substituted(macro.body, values, name)
        self._enter(lines, name, f"in the macro `{macro.name.text}`, used here", is_macro=True)

    def _lines_of(self, file: SourceFile) -> list[Line]:
        if file not in self._split:
            self._split[file] = list(islice(split_file(file), limits.EXPANDED_LINES + 1))
        return self._split[file]

    def _spend(self, lines: list[Line], times: int, span: Span) -> None:
        self._budget.spend(len(lines) * times, sum(len(line.text) for line in lines) * times, span)

    def _substituted(self, body: list[Line], values: dict[str, str], span: Span) -> list[Line]:
        lines = []
        for line in substitute(body, values, span):
            self._budget.spend(1, len(line.text), span)
            lines.append(line)
        return lines

    def _enter(
        self, lines: Iterable[Line], origin: Span, description: str, *, is_macro: bool = False
    ) -> None:
        outer = origin.statement.via
        depth = outer.depth + 1 if outer else 1
        if depth > limits.NESTING:
            raise origin.error(
                f"includes, macros and repeats are nested past the limit of {limits.NESTING}",
                "a file that includes itself, or a macro that uses itself, needs an `.if` to stop",
                fatal=True,
            )
        call = outer.outermost_call if outer else None
        if is_macro and call is None:
            call = origin.statement.line
        via = Expansion(origin, description, depth, call)
        self._frames.append(_Frame(iter(lines), via, is_macro))

    def _include(self, statement: Statement) -> None:
        (span,) = statement.expect('"file"')
        try:
            file = self._unit.program.files.include(literals.text(span), statement.line.file)
        except FileError as error:
            raise span.error(error.message, error.help, fatal=True) from None
        lines = self._lines_of(file)
        self._spend(lines, 1, span)
        self._enter(lines, statement.name, "included from here")

    def _body(self, statement: Statement, openers: tuple[str, ...], closer: str) -> list[Line]:
        body: list[Line] = []
        depth = 1
        for line in self._frames[-1].lines:
            if match := _DIRECTIVE.match(line.text):
                name = match[2].lower()
                depth += (name in openers) - (name == closer)
                if depth == 0:
                    return [*body, line._replace(text=match[1])] if match[1] else body
            body.append(line)
        raise statement.name.error(f"this `{statement.name.text}` has no `{closer}`", fatal=True)

    def _unopened(self, opener: str, statement: Statement) -> None:
        raise statement.name.error(f"`{statement.name.text}` has no `{opener}` before it")

    def _define(self, statement: Statement) -> None:
        body = self._body(statement, (".macro",), ".endm")
        rest = statement.rest
        if not rest.tokens or not is_name(rest.tokens[0]):
            raise unexpected(rest, "the macro's name", "write `.macro name parameter, ...`")
        name = rest.token(0)
        if first := self.macros.get(name.text.lower()):
            note = Note("the first definition is here", first.name.location())
            raise name.error(f"the macro `{name.text}` is defined twice", "", note)
        self.macros[name.text.lower()] = Macro(name, parse_parameters(rest.after(1)), body)

    def _purge(self, statement: Statement) -> None:
        for span in statement.expect("name..."):
            if not self.macros.pop(span.text.lower(), None):
                raise span.error(f"there is no macro `{span.text}`")

    def _exit_macro(self, statement: Statement) -> None:
        if not any(frame.is_macro for frame in self._frames):
            raise statement.name.error("`.exitm` is not inside a macro")
        while not self._frames.pop().is_macro:
            pass

    def _rept(self, statement: Statement) -> None:
        body = self._body(statement, _REPEATS, ".endr")
        (span,) = statement.expect("count")
        times = count(self._unit, span)
        self._spend(body, times, span)
        if body:
            self._enter(chain.from_iterable(repeat(body, times)), statement.name, "repeated here")

    def _irp(self, by_character: bool, statement: Statement) -> None:
        body = self._body(statement, _REPEATS, ".endr")
        arguments = list(split_arguments(statement.rest))
        if not arguments or len(arguments[0].tokens) != 1 or not is_name(arguments[0].text):
            help = f"write `{statement.name.text} name, values`"
            raise unexpected(arguments[0] if arguments else statement.rest, "a name", help)
        values = [argument_text(span) for span in arguments[1:]]
        lines = []
        for value in (list("".join(values)) if by_character else values) or [""]:
            lines += self._substituted(body, {arguments[0].text: value, "()": ""}, statement.name)
        self._enter(lines, statement.name, "repeated here")

    def _if(self, statement: Statement) -> None:
        condition = _Condition(statement.name)  # after an error in the test, no branch is taken
        self._frames[-1].conditions.append(condition)
        name = statement.name.text.lower()
        condition.is_active = condition.is_decided = self._test(name, statement) != (
            name in _NEGATIONS
        )

    def _test(self, name: str, statement: Statement) -> bool:
        if name in _COMPARISONS:
            return _COMPARISONS[name](self._unit.constant(statement.expect("expression")[0]))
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
            raise statement.name.error(f"`{statement.name.text}` comes after this block's `.else`")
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
