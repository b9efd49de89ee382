"""A macro's parameters, a call's arguments, and putting one in place of the other."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from assembler import limits
from assembler.advice.hints import respelt, unexpected
from assembler.syntax.lexer import Line, Span, is_name, is_word, split_line
from vm.base.diagnostics import Aside

_REFERENCE = re.compile(r"\\(\(\)|@|[\w.$]+|\\)")
_CLOSED_STRING = re.compile(r'"((?>(?:[^"\\]+|\\.)*))"')


class Parameter(NamedTuple):
    name: str
    default: str = ""
    qualifier: str = ""  # "req" or "vararg"


class Macro(NamedTuple):
    name: Span
    parameters: list[Parameter]
    body: list[Line]

    def bind(self, call: Span, rest: Span) -> dict[str, str]:
        """The text for each parameter."""
        values = {parameter.name: "" for parameter in self.parameters}
        position = 0
        for span in split_arguments(rest):
            tokens = span.tokens
            if tokens[1:2] == ["="]:
                if tokens[0] not in values:
                    message = f"`{call.text}` has no parameter `{tokens[0]}`"
                    raise span.token(0).error(
                        "macro-arguments", message, respelt(span.token(0), values)
                    )
                values[tokens[0]] = argument_text(span.after(2))
                continue
            if position == len(self.parameters):
                raise span.error(
                    "macro-arguments", f"too many arguments for `{call.text}`", *self._usage()
                )
            name, _, qualifier = self.parameters[position]
            position += 1
            if qualifier == "vararg":
                values[name] = span._replace(end=rest.end).text
                break
            values[name] = argument_text(span)
        for name, default, qualifier in self.parameters:
            values[name] = values[name] or default
            if qualifier == "req" and not values[name]:
                raise call.error(
                    "macro-arguments", f"`{call.text}` needs a value for `{name}`", *self._usage()
                )
        return values

    def _usage(self) -> tuple[str, Aside]:
        names = ", ".join(parameter.name for parameter in self.parameters)
        usage = f"{self.name.text} {names}".strip()
        return f"write `{usage}`", Aside("the macro is defined here", self.name.location())


def parse_parameters(rest: Span) -> list[Parameter]:
    parameters: dict[str, Parameter] = {}
    for span in split_arguments(rest):
        tokens = span.tokens
        if not tokens:
            continue
        name, qualifier, tail = tokens[0], "", span.after(1)
        if tokens[1:3] in ([":", "req"], [":", "vararg"]):
            qualifier, tail = tokens[2], span.after(3)
        if not is_name(name) or tail.tokens[:1] not in ([], ["="]):
            help = "write `name`, `name=default`, `name:req` or `name:vararg`"
            raise unexpected(span, "a parameter", help)
        if name in parameters:
            raise span.error("defined-twice", f"there are two parameters called `{name}`")
        default = argument_text(tail.after(1)) if tail.tokens else ""
        parameters[name] = Parameter(name, default, qualifier)
    return list(parameters.values())


def split_arguments(rest: Span) -> Iterator[Span]:
    """Arguments end at a comma, or at a space between two values outside parentheses."""
    statement, start, end = rest
    tokens, depth = statement.tokens, 0
    for index in range(start, end):
        token = tokens[index]
        if token == ",":
            yield Span(statement, start, index)
            start, depth = index + 1, 0
        elif index > start and depth <= 0 and is_word(token):
            before = tokens[index - 1]
            if (is_word(before) or before == ")") and (
                statement.bounds[index - 1][1] < statement.bounds[index][0]
            ):
                yield Span(statement, start, index)
                start = index
        depth += (token == "(") - (token == ")")
    if start < end:
        yield Span(statement, start, end)


def argument_text(span: Span) -> str:
    """Quotes hold an argument together and are not part of it."""
    quoted = _CLOSED_STRING.fullmatch(span.text)
    return quoted[1] if quoted else span.text


def substitute(body: list[Line], values: Mapping[str, str], call: Span) -> Iterator[Line]:
    for line in body:
        if "\\" not in line.text:
            yield line
            continue
        pieces = _REFERENCE.split(line.text)
        pieces[1::2] = [values.get(name, f"\\{name}") for name in pieces[1::2]]
        if sum(map(len, pieces)) > limits.SUBSTITUTED_LINE_CHARACTERS:
            raise call.error(
                "over-limit",
                "these arguments make a line longer than the limit of "
                f"{limits.SUBSTITUTED_LINE_CHARACTERS:,} characters",
            )
        text = "".join(pieces)
        changed = Line(line.file, line.number, text, line.column, substituted=True)
        if ";" in text:
            yield from split_line(changed)
        else:
            yield changed
