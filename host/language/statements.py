"""The statements of a text as it is typed, which need not assemble."""

from assembler.syntax.lexer import Line, Statement, split_file
from assembler.syntax.source import SourceFile


def statements_by_row(text: str) -> dict[int, list[Line]]:
    rows: dict[int, list[Line]] = {}
    # The lexer refuses a comment that never ends. Outside one, the added row is a comment itself.
    for line in split_file(SourceFile("", f"{text}\n#*/")):
        rows.setdefault(line.number, []).append(line)
    return rows


def head_of(statement: Statement) -> str:
    """Its mnemonic, directive or macro, in lower case. Empty for labels and for `name = value`."""
    name, following, *_ = *statement.tokens[statement.head : statement.head + 2], "", ""
    return "" if following == "=" else name.lower()


def requested_file(statement: Statement) -> str | None:
    """The path in an `.include`, an `.incbin` or Venus's `.import`."""
    if head_of(statement) == ".import":
        return statement.rest.text.strip("\"'<>") or None
    path = "".join(statement.rest.tokens[:1])
    if head_of(statement) not in (".include", ".incbin") or not path.startswith('"'):
        return None
    return path.strip('"').replace("\\", "/") or None  # RARS takes a Windows path
