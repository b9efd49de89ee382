"""Giving a symbol another name, where that leaves the program as it was."""

import re
from collections import Counter
from collections.abc import Mapping

from assembler.analysis import RESERVED, SourceSymbol
from assembler.syntax.lexer import is_name
from host.base.quantities import quoted
from host.language.reading import Reading
from vm.base.diagnostics import Edit
from vm.base.errors import Tick32Error

_LONGEST_NAME = 200


class RenameError(Tick32Error):
    """Why a symbol cannot have that name, or any other."""


def check_can_be_renamed(reading: Reading, symbol: SourceSymbol | None) -> None:
    if not symbol:
        raise RenameError("only a label, a constant or a macro can be renamed")
    name = quoted(symbol.name)
    if not is_name(symbol.name):
        raise RenameError(f"{name} is a numeric label, which cannot be renamed")
    if symbol.is_pasted:
        raise RenameError(f"{name} cannot be renamed: a macro builds names from it or builds it")
    for place in (symbol.definition, *sorted(symbol.references)):
        if not (file := reading.source_files.get(place.file)) or not file.is_users:
            how = "belongs to" if place == symbol.definition else "is used by"
            raise RenameError(f"{name} cannot be renamed: it {how} the library's {place.file}")


def edits_to_rename(reading: Reading, symbol: SourceSymbol, new: str) -> list[Edit]:
    check_can_be_renamed(reading, symbol)
    if new != symbol.name:
        _check_name(reading, symbol, new)
    return [Edit(place, new) for place in sorted({symbol.definition, *symbol.references})]


def check_is_not_in(unread: Mapping[str, str], name: str) -> None:
    """Those texts would be left with the old name."""
    for file, text in sorted(unread.items()):
        if re.search(rf"(?<![\w.$]){re.escape(name)}(?![\w.$])", text):
            raise RenameError(
                f"{quoted(name)} is also in {file}, which an error or an `.if` leaves unread"
            )


def check_is_the_same(before: Reading, after: Reading, old: str, new: str) -> None:
    """The last word is the assembler's: a name may matter in itself, as `main` does."""
    change = f"renaming {quoted(old)} to {quoted(new)}"
    known = Counter(it.code for it in before.diagnostics)
    for told in after.diagnostics:
        known[told.code] -= 1
        if told.severity == "error" and known[told.code] < 0:
            raise RenameError(f"{change} would cause an error: {told.message}")
    if before.rom and after.rom and before.rom.identity != after.rom.identity:
        why = ": it starts at `main` or `_start`" * bool({old, new} & {"main", "_start"})
        raise RenameError(f"{change} would change what the program does{why}")


def _check_name(reading: Reading, symbol: SourceSymbol, new: str) -> None:
    if len(new) > _LONGEST_NAME:
        raise RenameError(f"a new name can have at most {_LONGEST_NAME} characters")
    if not re.fullmatch(r"[\w.$]+", new) or not is_name(new) or new == ".":
        raise RenameError(
            f"{quoted(new)} cannot be a name: use letters, digits and `_`, and no digit first"
        )
    if new.lower() in RESERVED:
        raise RenameError(f"{quoted(new)} already means a register, a CSR or a rounding mode")
    syntax = reading.syntax(symbol.definition.file)
    if syntax.mnemonic(new.lower()) or new.lower() in syntax.directives:
        raise RenameError(f"{quoted(new)} already means an instruction or a directive")
    for other in reading.symbols:
        are_macros = other.kind == symbol.kind == "macro"  # their case does not count
        is_same = other.name == new or (are_macros and other.name.lower() == new.lower())
        if is_same and other is not symbol:
            file, line, *_ = other.definition
            raise RenameError(f"{quoted(new)} is already a {other.kind}, on line {line} of {file}")
