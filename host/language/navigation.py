"""From a name to where it is defined."""

from itertools import chain

from assembler.diagnostics import AssemblyError
from assembler.syntax.lexer import Span, Statement
from host.language.reading import Reading
from host.language.statements import head_of, requested_file
from host.language.words import is_numeric_reference, place_of, symbol_named, token_at
from vm.base.diagnostics import Location


def definition(reading: Reading, file: str, line: int, column: int) -> Location | None:
    """Of a label, a constant, a macro, a `1f` or `1b`, or the file that an `.include` names."""
    if not (token := token_at(reading, file, line, column)):
        return None
    if head_of(token.statement) == ".include" and token.start >= token.statement.head:
        return _included(reading, file, token.statement)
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
