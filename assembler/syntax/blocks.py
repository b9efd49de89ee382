"""The shape of repeats and conditionals, whether or not they are being assembled."""

import re
from collections.abc import Callable, Iterator

from assembler.advice.hints import unexpected
from assembler.syntax.lexer import Line, Statement, is_name
from assembler.syntax.macros import argument_text, split_arguments

# Labels, then a directive: enough to follow the nesting of lines that are not being assembled.
DIRECTIVE = re.compile(r"""((?>(?:\s*+[^\s:"']++\s*+:)*))\s*+(\.\w+)""")
REPEATS = (".rept", ".irp", ".irpc")
COMPARISONS: dict[str, Callable[[int], bool]] = {
    ".if": lambda value: value != 0,
    ".ifne": lambda value: value != 0,
    ".ifeq": lambda value: value == 0,
    ".iflt": lambda value: value < 0,
    ".ifle": lambda value: value <= 0,
    ".ifgt": lambda value: value > 0,
    ".ifge": lambda value: value >= 0,
}
NEGATIONS = (".ifndef", ".ifnotdef", ".ifnb", ".ifnc", ".ifnes")
CONDITIONS = (*COMPARISONS, *NEGATIONS, ".ifdef", ".ifb", ".ifc", ".ifeqs")


def read_body(
    lines: Iterator[Line], opening: Statement, openers: tuple[str, ...], closer: str
) -> list[Line]:
    """Take the lines up to the `closer` that matches `opening`."""
    body: list[Line] = []
    depth = 1
    for line in lines:
        if match := DIRECTIVE.match(line.text):
            name = match[2].lower()
            depth += (name in openers) - (name == closer)
            if depth == 0:
                return [*body, line._replace(text=match[1])] if match[1] else body
        body.append(line)
    raise opening.name.error("unclosed-block", f"this `{opening.name.text}` has no `{closer}`")


def repeat_values(statement: Statement) -> tuple[str, list[str]]:
    """The parameter of an `.irp` or `.irpc`, and its value each time round."""
    arguments = list(split_arguments(statement.rest))
    if not arguments or len(arguments[0].tokens) != 1 or not is_name(arguments[0].text):
        help = f"write `{statement.name.text} name, values`"
        raise unexpected(arguments[0] if arguments else statement.rest, "a name", help)
    values = [argument_text(span) for span in arguments[1:]]
    if statement.name.text.lower() == ".irpc":
        values = list("".join(values))
    return arguments[0].text, values or [""]
