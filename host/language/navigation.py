"""From a name to where it is defined, and all that a program defines."""

from itertools import chain
from typing import Literal, NamedTuple

from assembler.diagnostics import AssemblyError
from assembler.syntax.lexer import Span, Statement, is_name
from host.language.reading import Reading
from host.language.statements import head_of, requested_file
from host.language.words import is_numeric_reference, place_of, symbol_named, token_at
from vm.base.diagnostics import Location


class Outlined(NamedTuple):
    name: str
    kind: Literal["code", "data", "constant", "macro"]
    place: Location


def outline(reading: Reading) -> list[Outlined]:
    """In the order of the text. While there are errors, every label counts as code."""
    found = []
    for symbol in reading.symbols:
        if not is_name(symbol.name) or symbol.definition.file not in reading.source_files:
            continue
        if symbol.kind != "label":
            found.append(Outlined(symbol.name, symbol.kind, symbol.definition))
        else:
            section = reading.rom and reading.rom.section_at(symbol.value or 0)
            is_data = section and section.kind != "code"
            found.append(Outlined(symbol.name, "data" if is_data else "code", symbol.definition))
    return sorted(found, key=lambda it: it.place[:3])


def definition(reading: Reading, file: str, line: int, column: int) -> Location | None:
    """Of a label, a constant, a macro, a `1f` or `1b`, or a file that is included."""
    if not (token := token_at(reading, file, line, column)):
        return None
    statement = token.statement
    if head_of(statement) in (".include", ".import") and token.start >= statement.head:
        return _included(reading, file, statement)
    if symbol := symbol_named(reading, file, token):
        return symbol.definition
    return _nearest_label(reading, file, token) if is_numeric_reference(token.text) else None


def _included(reading: Reading, file: str, statement: Statement) -> Location | None:
    if not (request := requested_file(statement)):
        return None
    try:
        return Location(reading.files.include(request, reading.source_files[file]).shown, 1, 1)
    except AssemblyError:
        return None


def _nearest_label(reading: Reading, file: str, reference: Span) -> Location | None:
    """By the text, for a line that was not assembled: it is wrong, skipped, or in an idle macro."""
    here = (reference.statement.line.number, place_of(reference)[0])
    digits = reference.text[:-1].lstrip("0")
    labels = [
        (statement.line.number, *place_of(Span(statement, index, index + 1)))
        for statement in map(Statement, chain.from_iterable(reading.statements(file).values()))
        for index in range(0, statement.head, 2)
        if statement.tokens[index].lstrip("0") == digits
    ]
    if reference.text.endswith("f"):
        found = min((label for label in labels if label > here), default=None)
    else:
        found = max((label for label in labels if label < here), default=None)
    return Location(file, *found, reading.source_files[file].row(found[0])) if found else None
