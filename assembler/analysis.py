"""What an editor asks about a program, right or wrong: its diagnostics and its symbols.

Definitions and values come from assembling it. References come from its text, so that they include
those in a wrong statement, in a skipped `.if` and in a macro that is never used.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial

from assembler import limits
from assembler.diagnostics import AssemblyError, StatementError
from assembler.driver import (
    Defines,
    DialectError,
    attempt,
    diagnostics_of,
    failure_of,
    with_dialects,
)
from assembler.encode.instructions import MNEMONICS
from assembler.encode.unit import LineBytes, Program, Unit
from assembler.link.sections import Position, Symbol
from assembler.link.symbols import Role
from assembler.syntax.expressions import final_value
from assembler.syntax.lexer import Line, Span, Statement, is_name
from assembler.syntax.preprocessor import Budget
from assembler.syntax.source import Files, StrPath
from vm import isa
from vm.base.diagnostics import Diagnostic, Location
from vm.machines.description import Description
from vm.machines.tick32 import TICK32
from vm.rom import Rom

_NO_SYMBOL_FIRST = (".irp", ".irpc", ".section", ".pushsection", ".option")
RESERVED = {*isa.REGISTERS, *isa.CSRS, *isa.FLOAT_REGISTERS, *isa.ROUNDING_MODES}
# Before a parameter, a modifier or a pasted part of a name. After a value, `%` is an operator.
_SIGN = re.compile(r"(?:\\|\\\(\)|@|(?<![\w)])%)$")


@dataclass(eq=False)
class SourceSymbol:
    name: str
    kind: Role
    definition: Location  # the first; if that is pasted, the macro's call
    value: int | None  # None if it is unknown or varies. An address is known only with a ROM
    is_pasted: bool  # a macro builds it from pieces, or uses it as one, so it cannot be renamed
    references: set[Location] = field(default_factory=set)  # wherever else its name is typed


@dataclass(frozen=True)
class Analysis:
    diagnostics: tuple[Diagnostic, ...]
    rom: Rom | None = None
    outputs: Sequence[LineBytes] = ()  # none without a ROM
    _units: Sequence[Unit] = ()
    _on_work: Callable[[], None] = lambda: None
    _failure: Callable[[], AssemblyError] | None = None

    def advised(self) -> tuple[Diagnostic, ...]:
        """The diagnostics, naming another machine or dialect if the sources are for that."""
        if not self._failure:
            return self.diagnostics
        failure = self._failure()
        found = list(failure.diagnostics)
        first = next(index for index, it in enumerate(found) if it.severity == "error")
        if isinstance(failure, DialectError):
            from assembler.advice.hints import together

            found[first] = found[first]._replace(help=together(found[first].help, failure.advice))
        return tuple(found)

    @cached_property
    def symbols(self) -> tuple[SourceSymbol, ...]:
        """Found on first use: that takes as long as assembling, and errors should not wait."""
        found: dict[tuple[str, Location], SourceSymbol] = {}  # two units may share a definition
        units = [_UnitNames(unit, found, bool(self.rom), self._on_work) for unit in self._units]
        exported = {name: symbol for unit in units for name, symbol in unit.exported()}
        for unit in units:
            unit.add_references(exported)
        return tuple(found.values())


class _WatchedBudget(Budget):
    _on_work: Callable[[], None]

    def __init__(self, on_work: Callable[[], None]) -> None:
        vars(self)["_on_work"] = on_work

    def __setattr__(self, name: str, value: int) -> None:
        """Every dialect's reader counts each statement here."""
        self._on_work()
        vars(self)[name] = value


def analyze(
    paths: Iterable[StrPath],
    files: Files,
    defines: Defines | None = None,
    dialect: str | None = None,
    machine: Description = TICK32,
    most_bytes: int = limits.IMAGE_BYTES,
    on_work: Callable[[], None] = lambda: None,
) -> Analysis:
    """Assemble the sources as `assemble_files` does, but raise nothing for what is in them.

    `on_work` is called often, also while symbols are found. It may raise, to give the work up.
    """
    try:
        sources = with_dialects(map(files.open, paths), dialect, machine)
    except AssemblyError as error:
        return Analysis(error.diagnostics)
    program = Program(files, machine, most_bytes, is_known_to_fit=True, is_for_editor=True)
    rom = attempt(sources, program, defines or {}, budget := _WatchedBudget(on_work))
    outputs = program.outputs if rom else ()
    read = [unit for unit in program.units if any(file.name for file in unit.lines)]  # no stubs
    told = diagnostics_of(program)
    failure = None if rom else partial(failure_of, told, sources, program, defines or {}, budget)
    return Analysis(told, rom, outputs, read, on_work, failure)


class _UnitNames:
    """What names mean in one source and in what it includes."""

    def __init__(
        self,
        unit: Unit,
        found: dict[tuple[str, Location], SourceSymbol],
        has_rom: bool,
        on_work: Callable[[], None],
    ) -> None:
        self._scope, self._on_work = unit.scope, on_work
        self._words = [word for lines in unit.lines.values() for word in _words_in(lines, on_work)]
        self._typed = {(*w.statement.line[:2], w.text): w for w in reversed(self._words)}
        self._macros: dict[object, SourceSymbol] = {}
        self._names: dict[object, SourceSymbol] = {}  # by name; by line and name in a RARS macro
        for role, span, symbol, within in unit.scope.mentions or ():
            on_work()
            if not role or (symbol and symbol.is_global and not symbol.definition):
                continue  # the second has given way to another file's definition
            name, value = symbol.name if symbol else span.text, _value(symbol, has_rom)
            table = self._macros if role == "macro" else self._names
            typed = self._where_typed(span)
            call = next((call.name for call in _calls(span) if not call.line.substituted), span)
            place = (typed or call).location()
            new = SourceSymbol(span.text, role, place, value, is_pasted=not typed)
            keys: list[object] = [(line, name) for line in within]
            for key in keys or [name]:
                entry = table[key] = table.get(key) or found.setdefault((span.text, place), new)
                entry.value = value if entry.value == value else None

    def exported(self) -> Iterator[tuple[str, SourceSymbol]]:
        for name, symbol in self._scope.symbols.items():
            if symbol.is_global and symbol.definition:
                yield name, self._names[name]

    def add_references(self, exported: dict[str, SourceSymbol]) -> None:
        names = exported | self._names
        macros = {macro.name.lower(): macro for macro in self._macros.values()}
        for word in self._words:
            self._on_work()
            name, statement = word.text, word.statement
            if _may_name_macro(word) and name.lower() in macros:
                _refer(self._macros.get(name) or macros[name.lower()], word)
            elif _may_name_symbol(word) and not self._depends_on_place(name):
                _refer(names.get((statement.line, name)) or names.get(name), word)
        for _, span, symbol, _ in self._scope.mentions or ():
            self._on_work()
            if not symbol or symbol.name not in names:
                continue
            if self._depends_on_place(span.text):
                _refer(names[symbol.name], self._where_typed(span))
            if span.statement.line.substituted and not self._where_typed(span):
                pieces = [t for call in _calls(span) for t in call.rest.tokens if t in span.text]
                for entry in filter(None, map(names.get, [symbol.name, *pieces])):
                    entry.is_pasted = True

    def _depends_on_place(self, name: str) -> bool:
        """Only assembling tells which `1:` a `1f` means, and whether `s1` means a label."""
        is_reserved = name.lower() in RESERVED
        return not is_name(name) or (is_reserved and name in self._scope.symbols)

    def _where_typed(self, span: Span) -> Span | None:
        """A word of a macro is in its body, or else among the arguments of a call."""
        if span.is_as_typed():
            return span
        rows = (statement.line[:2] for statement in (span.statement, *_calls(span)))
        return next(filter(None, (self._typed.get((*row, span.text)) for row in rows)), None)


def _value(symbol: Symbol | None, has_rom: bool) -> int | None:
    with suppress(StatementError):
        value = final_value(symbol) if symbol else None
        return (value.address if has_rom else None) if isinstance(value, Position) else value
    return None


def _calls(span: Span) -> list[Statement]:
    return [via.origin.statement for via in span.statement.expansions()]


def _words_in(lines: list[Line], on_work: Callable[[], None]) -> Iterator[Span]:
    for statement in map(Statement, lines):
        on_work()
        text = statement.line.text
        for index, (start, end) in enumerate(statement.bounds):
            if not _SIGN.search(text, max(start - 3, 0), start) and text[end : end + 1] != "\\":
                yield Span(statement, index, index + 1)


def _may_name_macro(word: Span) -> bool:
    statement, index, _ = word
    if index == statement.head:
        return statement.rest.tokens[:1] != ["="]
    name = statement.name.text.lower() if index > statement.head else ""
    return name == ".purgem" or (name == ".macro" and index == statement.head + 1)


def _may_name_symbol(word: Span) -> bool:
    statement, index, _ = word
    is_assigned = statement.tokens[index + 1 : index + 2] == ["="]
    if index <= statement.head:  # in RARS, a name can begin a line of data
        return index < statement.head or is_assigned or word.text.lower() not in MNEMONICS
    name = statement.name.text.lower()
    if name == ".macro":
        return statement.tokens[index - 1] == "="  # a parameter's default
    return not is_assigned and not (name in _NO_SYMBOL_FIRST and index == statement.head + 1)


def _refer(symbol: SourceSymbol | None, word: Span | None) -> None:
    if symbol and word and (place := word.location()) != symbol.definition:
        symbol.references.add(place)
