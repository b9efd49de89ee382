"""Labels and constants: local to one source file, unless it makes them global."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from assembler.diagnostics import Note, Report, StatementError
from assembler.hints import did_you_mean, register_help, unexpected
from assembler.lexer import Span, is_name
from assembler.sections import Position
from vm.isa import CSRS, REGISTERS

if TYPE_CHECKING:
    from assembler.expressions import Node


class Symbol:
    def __init__(self, name: str) -> None:
        self.name = name
        self.value: Node | None = None
        self.definition: Span | None = None
        self.first_use: Span | None = None  # of those that came before the definition
        self.size: Node = 0
        self.is_fixed = False  # a label or an `.equiv`, which cannot be defined again
        self.is_global = False
        self.is_local = False  # said so with `.local`
        self.is_weak = False  # gives way to another file's definition
        self.is_broken = False  # an error about it has been reported


class Scope:
    """The symbols of one source file and of what it includes."""

    def __init__(self) -> None:
        self.symbols: dict[str, Symbol] = {}
        self._numeric_counts: dict[str, int] = {}

    def get(self, name: str) -> Symbol:
        symbol = self.symbols.get(name)
        if symbol is None:
            symbol = self.symbols[name] = Symbol(name)
        return symbol

    def named(self, span: Span) -> Symbol:
        if span.end != span.start + 1 or not is_name(span.text) or span.text == ".":
            raise unexpected(span, "a name", "a name starts with a letter, `_` or `.`")
        return self.get(span.text)

    def is_defined(self, name: str) -> bool:
        return name in self.symbols and self.symbols[name].value is not None

    def numeric(self, span: Span) -> Symbol:
        """What `1f` or `1b` refers to."""
        digits, forwards = span.text[:-1].lstrip("0") or "0", span.text[-1] == "f"
        count = self._numeric_counts.get(digits, 0) + forwards
        if not count:
            raise span.error(
                f"there is no label `{digits}:` before this line",
                f"`{digits}b` looks backwards and `{digits}f` looks forwards",
            )
        return self.get(f"{digits}:{count}")

    def define_label(self, span: Span, position: Position) -> Symbol:
        if span.text.isdecimal():
            digits = span.text.lstrip("0") or "0"
            count = self._numeric_counts[digits] = self._numeric_counts.get(digits, 0) + 1
            symbol = self.get(f"{digits}:{count}")
            symbol.value = position
            return symbol
        return self.define(span, position, fixed=True)

    def define(self, span: Span, value: "Node", *, fixed: bool) -> Symbol:
        symbol = self.named(span)
        if symbol.definition:
            if fixed or symbol.is_fixed:
                raise _duplicate(symbol, span)
            # Earlier lines keep the value that they saw.
            older, symbol = symbol, Symbol(symbol.name)
            symbol.is_global = older.is_global
            self.symbols[symbol.name] = symbol
        symbol.value, symbol.definition, symbol.is_fixed = value, span, fixed
        return symbol


def link(scopes: list[Scope], report: Report) -> dict[str, Symbol]:
    """Point each file's undefined names at the globals, and return the globals."""
    exported: dict[str, Symbol] = {}
    for scope in scopes:
        for name, symbol in scope.symbols.items():
            if symbol.is_global and symbol.definition:
                other = exported.setdefault(name, symbol)
                if other is not symbol and not other.is_weak and not symbol.is_weak:
                    report.record(_duplicate(other, symbol.definition))
                elif _strength(symbol) > _strength(other):
                    exported[name] = symbol
    for scope in scopes:
        for name, symbol in scope.symbols.items():
            winner = exported.get(name, symbol)
            if winner is not symbol and (symbol.value is None or symbol.is_global):
                symbol.value, symbol.definition = winner, None
            elif symbol.value is None and symbol.is_weak:
                symbol.value = 0
            elif symbol.value is None and symbol.first_use and not symbol.is_broken:
                symbol.is_broken = True
                report.record(_undefined(symbol.first_use, scope, scopes, exported))
    return exported


def _strength(symbol: Symbol) -> tuple[bool, int]:
    """A real definition wins; of several `.comm`s, the largest."""
    return not symbol.is_weak, symbol.size if isinstance(symbol.size, int) else 0


def _duplicate(symbol: Symbol, span: Span) -> StatementError:
    assert symbol.definition
    first = symbol.definition.location()
    if first[:2] != span.location()[:2]:
        note = Note("the first definition is here", first)
        return span.error(f"`{symbol.name}` is defined twice", "rename one of them", note)
    return span.error(
        f"`{symbol.name}` is defined twice, because this line is assembled twice",
        "in a macro or a repeat, use a numeric label such as `1:`; include a file only once",
    )


def _undefined(
    use: Span, scope: Scope, scopes: list[Scope], exported: Iterable[str]
) -> StatementError:
    name = use.text
    if name[0].isdigit():
        return use.error(
            f"there is no label `{name[:-1]}:` after this line",
            f"`{name}` looks forwards and `{name[:-1]}b` looks backwards",
        )
    if name.lower() in REGISTERS:
        help = "a number or a label is needed here"
        if use.statement.name.text.lower() in ("j", "jal", "call", "tail"):
            help = f"to go to the address in it, use `jr {name}` or `jalr {name}`"
        return use.error(f"`{name}` is a register, not a label or a constant", help)
    for other in scopes:
        if name in other.symbols and (definition := other.symbols[name].definition):
            return use.error(
                f"`{name}` is local to another file",
                f"add `.globl {name}` to {definition.location().file}",
                Note("it is defined here", definition.location()),
            )
    known = [other for other, symbol in scope.symbols.items() if symbol.definition]
    help = register_help(name) or did_you_mean(name, [*known, *exported])
    if name in CSRS:
        help = f"`{name}` is a CSR: read it with `csrr`, and write it with `csrw`"
    return use.error(f"`{name}` is not defined", help)
