"""What the names and the operators of one expression mean, with C's types or without them.

A global is also a label, and an expression of labels alone can mean something else in C: `&x + 4`
moves by bytes, and an array's name is its first word. Such an expression keeps the label's meaning.
"""

from host.base.quantities import quoted
from host.debugger.engine import expression_floats as floats
from host.debugger.engine import expression_names as names
from host.debugger.engine import expression_terms as terms
from host.debugger.engine.c import terms as c_terms
from host.debugger.engine.c.model import Declared
from host.debugger.engine.expression_terms import Term, Type
from host.debugger.engine.registers import register_names
from host.debugger.engine.scope import FrameScope
from vm.base.errors import OptionError
from vm.base.spelling import did_you_mean
from vm.rom import Rom


class Meanings:
    def __init__(self, rom: Rom, scope: FrameScope | None, has_types: bool = True) -> None:
        self.rom, self._scope = rom, scope if has_types else None
        self._outer, self._has_types = scope if scope and scope.level else None, has_types
        self.has_global = False  # one with a C type
        self.has_local = False
        self.needs_c = False  # it has a local, a member or the like, so it can only be C
        self.differs = False  # as labels, its globals would mean something else
        self.note = ""

    def is_local(self, name: str) -> bool:
        return bool(self._scope and self._scope.local(name))

    def is_variable(self, name: str) -> bool:
        return names.has_symbol(name, self.rom) or self.is_local(name)

    def has_type(self, name: str) -> bool:
        return bool(self._scope and self._scope.named_type(name))

    def named_type(self, name: str) -> Type:
        if not (kind := self._scope and self._scope.named_type(name)):
            raise OptionError(f"{self.rom.name} has no type {quoted(name)}")
        self.needs_c = True
        return c_terms.type_of(kind)

    def name(self, token: str) -> Term:
        """A label may have dots in it. Otherwise they come before members."""
        first, dot, path = token.partition(".")
        if first and dot and not names.has_symbol(token, self.rom):
            try:
                whole = self.name(first)
            except OptionError:
                whole = names.look_up(token, self.rom) if self.rom.services else self.name(first)
            if whole.declared:
                return self.members(whole, path)
        scope = None if token.startswith("$") else self._scope
        if scope and (local := scope.local(token)):
            self.needs_c = True
            self._note_hidden(token)
            return self._variable(scope, local)
        is_data = any(s.name == token and s.kind == "data" for s in self.rom.symbol_table)
        if scope and is_data and (found := scope.global_variable(token)):
            self.has_global = True
            term = self._variable(scope, found)  # for which `flag == -1` may be true of a byte
            return term._replace(type=term.type._replace(cast=bool(term.type.target)))
        if is_data and not self._has_types:
            self.note = f"That takes `{token}` as a plain label. With `::{token}` it is as in C."
        try:
            return names.look_up(token, self.rom, self._outer)
        except OptionError as error:
            if not scope:
                raise
            return self._unlabelled(scope, token, error)

    def qualified(self, function: str, token: str) -> Term:
        """`function::name`, or with no function, a global."""
        scope, (name, dot, path) = self._scope, token.partition(".")
        self.needs_c = True
        found = scope and (scope.local(name, function) if function else scope.global_variable(name))
        if not (scope and found):
            if function:
                raise OptionError(f"this frame has no variable {quoted(f'{function}::{name}')}")
            return names.look_up(token, self.rom, self._outer)
        term = self._variable(scope, found)
        return self.members(term, path) if dot else term

    def members(self, term: Term, path: str) -> Term:
        self.needs_c = True
        for name in path.split("."):
            if not name.isidentifier():
                raise OptionError("a member's name must come after `.` or `->`")
            term = c_terms.member(term, name)
        return term

    def as_number(self, term: Term) -> Term:
        self.differs |= bool(term.declared and term.declared.is_aggregate)
        return term

    def cast(self, term: Term, kind: Type) -> Term:
        target = c_terms.target_of(term)
        if not (kind.target and target and target.sort != "pointer"):
            self.as_number(term)
        return floats.convert(term, kind)

    def binary(self, symbol: str, left: Term, right: Term) -> Term:
        targets = [c_terms.target_of(term) for term in (left, right)]
        has_array = any(term.declared and term.declared.sort == "array" for term in (left, right))
        if not (all(targets) and has_array):  # or it sets a pointer beside an array
            self.as_number(left), self.as_number(right)
            self.differs |= symbol in ("+", "-") and any(t and t.size != 1 for t in targets)
        return floats.binary(symbol, left, right)

    def dereference(self, term: Term) -> Term:
        if c_terms.target_of(term):
            return self.subscript(term, terms.number(0))
        return terms.dereference(self._untyped(term))

    def subscript(self, term: Term, index: Term) -> Term:
        """A data label is the first element of an array. Any other value is an address."""
        self.as_number(index)
        if target := c_terms.target_of(term):
            self.differs |= target.is_aggregate and not term.type.c  # it came from `&`
            return c_terms.element(term, index)
        is_array = term.address and not term.type.target
        return terms.element(terms.address_of(term) if is_array else self._untyped(term), index)

    def _untyped(self, term: Term) -> Term:
        """A `void *` is a plain address."""
        target = self.as_number(term).type.target
        return terms.convert(term, terms.UNSIGNED) if target and target.c else term

    def _variable(self, scope: FrameScope, declared: Declared) -> Term:
        self.has_local |= any(declared in block.variables for block in scope.blocks)
        return c_terms.typed(declared.type, lambda machine: scope.datum(declared))

    def _note_hidden(self, name: str) -> None:
        if names.has_symbol(name, self.rom):
            self.note = f"That is the local `{name}`. The global is `::{name}`."
        elif name in register_names(self.rom):
            self.note = f"That is the local `{name}`. The register is `${name}`."

    def _unlabelled(self, scope: FrameScope, name: str, error: OptionError) -> Term:
        """What C has by a name that is not a symbol."""
        in_sight = [declared for _, variables in scope.functions() for declared in variables]
        found = next((declared for declared in in_sight if declared.name == name), None)
        if found := found or scope.global_variable(name):
            self.needs_c = True
            return self._variable(scope, found)
        if kind := scope.enum_of(name):
            self.needs_c = True
            number = terms.number(kind.enumerators[name])
            return number._replace(type=number.type._replace(c=kind))
        if scope.function and not names.has_symbol(name, self.rom):
            known = [*(declared.name for declared in in_sight), *self.rom.symbols]
            advice = did_you_mean(name, known) or "`info locals` and `info args` list its own"
            raise OptionError(f"`{scope.function}` sees no variable {quoted(name)} here; {advice}")
        raise error
