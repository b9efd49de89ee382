"""The variables that a level of the backtrace can see, each with its type and its parts."""

import re
from dataclasses import dataclass
from functools import cached_property

from host.debugger.engine import expressions
from host.debugger.engine.c import terms
from host.debugger.engine.c.model import CType, Declared, array_of
from host.debugger.engine.c.places import Piece
from host.debugger.engine.c.showing import text_or_error
from host.debugger.engine.c.values import Datum, in_memory
from host.debugger.engine.expression_names import directive_of, has_symbol, room_of, type_of_label
from host.debugger.engine.expression_terms import Type
from host.debugger.engine.scope import FrameScope
from vm.base.errors import Tick32Error
from vm.elf.parts import ElfSymbol
from vm.machine import Machine

_TEXT = CType("char", "char", 1)
_DIRECTIVES = {"byte": Type(1, False), "half": Type(2, False), "dword": Type(8, True)}


@dataclass(frozen=True)
class TypedVariable:
    name: str
    expression: str  # which means it in the same scope
    datum: Datum
    machine: Machine
    file: str = ""
    elements: str = ""  # what to put an index after, if not `expression`

    @cached_property
    def value(self) -> str:
        return text_or_error(self.datum, self.machine)

    @property
    def type_name(self) -> str:
        return self.datum.type.spelled()

    @property
    def address(self) -> int | None:
        return self.datum.address

    @property
    def size(self) -> int:
        return self.datum.size

    @property
    def is_indexed(self) -> bool:
        return self.datum.type.sort == "array"

    @property
    def child_count(self) -> int:
        if self.is_indexed and not self.datum.is_gone:
            return self.datum.type.count or 0
        return len(self._named_children())

    def children(self, start: int = 0, count: int | None = None) -> list["TypedVariable"]:
        """An array's elements, a structure's members, or what a pointer points to."""
        places = range(self.child_count)[start:][:count]
        if not self.is_indexed:
            return self._named_children()[start:][:count]
        array = self.elements or _bracketed(self.expression)
        return [self._child(f"[{n}]", f"{array}[{n}]", self.datum.element(n)) for n in places]

    def _named_children(self) -> list["TypedVariable"]:
        datum, whole, mark = self.datum, _bracketed(self.expression), "."
        if datum.type.sort == "pointer":
            try:
                datum, mark = datum.pointee(self.machine), "->"
                self.machine.board.peek(datum.address or 0, 1)
            except Tick32Error:
                return []
            if datum.address and datum.size and datum.type.sort != "struct":
                return [self._child(f"*{self.name}", f"{whole}[0]", datum)]
        members = [] if datum.is_gone or datum.address == 0 else datum.type.named_members()
        return [self._child(m.name, whole + mark + m.name, datum.member(m)) for m in members]

    def _child(self, name: str, expression: str, datum: Datum) -> "TypedVariable":
        return TypedVariable(name, expression, datum, self.machine, self.file)


def evaluate(text: str, scope: FrameScope) -> TypedVariable:
    term = expressions.parse(text, scope.rom, scope)
    return TypedVariable(text, text, terms.datum_of(term, scope.machine), scope.machine)


def arguments(scope: FrameScope) -> list[TypedVariable]:
    return _of_functions(scope, parameters=True)


def local_variables(scope: FrameScope) -> list[TypedVariable]:
    """Innermost first. Those of a function that this one is inlined into are like `main::n`."""
    return _of_functions(scope, parameters=False)


def c_globals(scope: FrameScope) -> list[TypedVariable]:
    """By file, and within it by name."""
    found = []
    for file in scope.program.files():
        for declared in sorted(file.top.variables, key=lambda declared: declared.name):
            name, datum = declared.name, scope.datum(declared)
            if datum.is_gone:
                continue
            variable = TypedVariable(name, f"::{name}", datum, scope.machine, declared.file)
            is_shared = name not in scope.rom.symbols and has_symbol(name, scope.rom)
            is_hidden = is_shared and scope.global_variable(name) is not declared
            found.append(_by_address(name, datum, scope, declared.file) if is_hidden else variable)
    return found


def data_labels(scope: FrameScope) -> list[TypedVariable]:
    """Those that C says nothing of, by address. Each reaches as far as the next label."""
    rom, files = scope.rom, scope.program.files()
    described = {declared.address for file in files for declared in file.top.variables}
    return [
        _label(symbol, scope)
        for symbol in sorted(rom.symbol_table, key=lambda symbol: symbol.value)
        if symbol.kind == "data" and symbol.value not in described and rom.section_at(symbol.value)
    ]


def _of_functions(scope: FrameScope, parameters: bool) -> list[TypedVariable]:
    found = []
    for depth, (function, variables) in enumerate(scope.functions()):
        for declared in variables:
            if declared.is_parameter != parameters:
                continue
            name, datum = f"{function}::" * bool(depth) + declared.name, _datum(declared, scope)
            if scope.local(declared.name, function) is declared:
                found.append(TypedVariable(name, name, datum, scope.machine, declared.file))
            else:  # one in an inner block has the same name
                found.append(_by_address(name, datum, scope, declared.file))
    return found


def _datum(declared: Declared, scope: FrameScope) -> Datum:
    try:
        return scope.datum(declared)
    except Tick32Error:  # finding it takes a pointer that has not been set yet
        return Datum(declared.type, (Piece(declared.type.size),))


def _by_address(name: str, datum: Datum, scope: FrameScope, file: str) -> TypedVariable:
    """For one that no name stands for here. If it is not in memory, it has no expression."""
    if datum.address is None:
        return TypedVariable(name, "", datum, scope.machine, file)
    kind = datum.type.target if datum.type.sort == "array" and datum.type.target else datum.type
    pointer = f"({kind.spelled('*')})0x{datum.address:08x}"
    return TypedVariable(name, f"*{pointer}", datum, scope.machine, file, f"({pointer})")


def _label(symbol: ElfSymbol, scope: FrameScope) -> TypedVariable:
    rom, name = scope.rom, symbol.name
    directive, usual = directive_of(symbol, rom), type_of_label(symbol, rom)
    is_text = directive in ("string", "ascii", "asciz", "asciiz")
    unit = _TEXT if is_text else terms.c_type_of(_DIRECTIVES.get(directive, usual))
    count = room_of(symbol, rom) // unit.size
    datum = in_memory(array_of(unit, count) if count > 1 else unit, symbol.value)
    file = symbol.file or rom.name
    if unit.size == usual.size and name in rom.symbols and not scope.local(name):
        return TypedVariable(name, name, datum, scope.machine, file)
    return _by_address(name, datum, scope, file)


def _bracketed(expression: str) -> str:
    return expression if re.fullmatch(r"(?:[\w.$:\[\]]|->)+", expression) else f"({expression})"
