"""Typed values in expressions. What has no C type is left to expression_terms.py."""

from collections.abc import Callable

from host.debugger.engine import expression_terms as terms
from host.debugger.engine.c.model import VOID, CType, OptimizedOut, pointer_to
from host.debugger.engine.c.values import Datum, computed, in_memory
from host.debugger.engine.expression_terms import UNSIGNED, Real, Term, Type
from vm.base.errors import OptionError
from vm.base.floats import float_of
from vm.base.spelling import did_you_mean
from vm.machine import Machine

_WHOLE_NAMES = {1: "char", 2: "short", 4: "int", 8: "long long"}


def type_of(kind: CType) -> Type:
    target = type_of(kind.target or VOID) if kind.sort == "pointer" else None
    size = kind.size or int(not kind.is_aggregate)
    return Type(size, kind.signed, target, cast=True, is_float=kind.sort == "float", c=kind)


def c_type_of(kind: Type) -> CType:
    if kind.c:
        return kind.c
    if kind.target:
        return pointer_to(c_type_of(kind.target))
    if kind.is_float:
        return CType("float", "float" if kind.size == 4 else "double", kind.size, True)
    name = "unsigned " * (not kind.signed) + _WHOLE_NAMES[kind.size]
    return CType("int", name, kind.size, kind.signed)


def datum_of(term: Term, machine: Machine) -> Datum:
    """Of any term."""
    if term.datum:
        return term.datum(machine)
    if term.real and not term.address:
        real = term.real(machine)
        return computed(c_type_of(Type(real.size or 8, True, is_float=True)), real.bits)
    kind = c_type_of(term.type)
    if term.address:
        return in_memory(kind, term.address(machine))
    return computed(kind, term.value(machine))


def typed(kind: CType, datum: Callable[[Machine], Datum]) -> Term:
    def address(machine: Machine) -> int:
        found = datum(machine)
        if found.is_gone:
            raise OptimizedOut
        if found.bits:
            raise OptionError("a bit-field has no address")
        if found.address is None:
            where = f"in `${name}`" if (name := found.pieces[0].register) else "not in memory"
            raise OptionError(f"that variable is {where} here, so it has no address")
        return found.address

    def refuse(machine: Machine) -> int:
        raise OptionError(f"`{kind.spelled()}` is not a number")

    if kind.sort in ("array", "function"):  # which stand for their addresses
        pointer = pointer_to((kind.target or VOID) if kind.sort == "array" else kind)
        term = Term(address, type_of(pointer))
    elif kind.sort == "float":
        size = kind.size
        term = terms.floating(lambda m: Real(float_of(datum(m).number(m), size), size))
        term = term._replace(type=type_of(kind))
    elif kind.sort in ("struct", "void"):
        term = Term(refuse, UNSIGNED)
    else:
        term = Term(lambda m: datum(m).number(m), type_of(kind))
    return term._replace(address=address, datum=datum, declared=kind)


def target_of(term: Term) -> CType | None:
    """What it points to, if C has said. `void` says nothing."""
    kind = term.type.target and term.type.target.c
    return None if not kind or (kind.sort == "void" and not kind.size) else kind


def element(term: Term, index: Term) -> Term:
    """Of an array, or from a pointer for which `target_of` has an answer."""
    kind, position = target_of(term) or VOID, index.value
    if not kind.size and index.constant != 0:
        raise OptionError(f"the size of `{kind.spelled()}` is not known")
    if term.declared and term.declared.sort == "array" and (array := term.datum):
        return typed(kind, lambda m: array(m).element(position(m)))
    return typed(kind, lambda m: in_memory(kind, term.value(m) + kind.size * position(m)))


def member(term: Term, name: str) -> Term:
    """As in GDB, `.` and `->` each do for the other."""
    if target_of(term):
        term = element(term, terms.number(0))
    kind, whole = term.declared, term.datum
    if kind is None or whole is None:
        raise OptionError(f"what comes before `{name}` has no C type, so it has no members")
    if (found := kind.member(name)) is None:
        names = [member.name for member in kind.named_members()]
        advice = did_you_mean(name, names) or (f"it has {', '.join(names[:20])}" if names else "")
        raise OptionError(f"`{kind.spelled()}` has no member `{name}`{advice and '; '}{advice}")
    part = typed(found.type, lambda m: whole(m).member(found))
    if 0 < found.bit_size < 32:  # C makes an int of it
        return part._replace(type=part.type._replace(size=4, signed=True))
    return part


def address_of(term: Term) -> Term:
    if term.declared and term.address:
        return Term(term.address, Type(4, False, type_of(term.declared), cast=True))
    return terms.address_of(term)


def size_of(term: Term) -> Term:
    kind, datum = term.declared, term.datum
    if kind and kind.last_index and datum:
        return Term(lambda machine: datum(machine).type.size, UNSIGNED)
    return terms.number(kind.size if kind else term.type.size)
