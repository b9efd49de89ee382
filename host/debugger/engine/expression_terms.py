"""The parts of an expression: typed closures over a machine. See docs/reference/expressions.md."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from host.debugger.engine.c.model import CType
from host.debugger.engine.c.values import Datum
from vm.base.errors import OptionError
from vm.base.floats import bits_of, float_of, float_text
from vm.isa import sign_extend
from vm.machine import Machine

Getter = Callable[[Machine], int]


class Type(NamedTuple):
    size: int
    signed: bool
    target: "Type | None" = None  # what a pointer points to
    cast: bool = False  # the user named it, so it is taken strictly as C does
    is_float: bool = False
    c: CType | None = None  # what the compiler calls it

    def wrap(self, value: int) -> int:
        return sign_extend(value, 8 * self.size) if self.signed else value % (1 << 8 * self.size)


INT, UNSIGNED = Type(4, True), Type(4, False)
WIDE, UNSIGNED_WIDE = Type(8, True), Type(8, False)


class Assignable(NamedTuple):
    """Where a value is kept: in `register`, or else in the `length` bytes at `address`."""

    register: str | None
    address: int = 0
    length: int = 4


class Real(NamedTuple):
    """A floating-point value. Only a float register's present bits tell its precision."""

    value: float
    size: int  # 4 or 8; or 0 for a plain number, which takes the precision of what it meets

    @property
    def bits(self) -> int:
        return bits_of(self.value, self.size or 8)

    @property
    def text(self) -> str:
        return float_text(self.bits, self.size or 8)


class Term(NamedTuple):
    value: Getter  # negative only if its type is signed
    type: Type
    constant: int | None = None
    address: Getter | None = None  # where it is stored, if in memory
    register: str | None = None
    real: Callable[[Machine], Real] | None = None  # if it is floating point; `value` then refuses
    declared: CType | None = None  # if it is a C variable, or part of one; it then has `datum`
    datum: Callable[[Machine], Datum] | None = None
    has_local: bool = False
    note: str = ""  # if its text could be taken to mean something else

    def place(self, machine: Machine) -> Assignable | None:
        if self.address:
            return Assignable(None, self.address(machine), self.type.size)
        return Assignable(self.register) if self.register else None


def number(value: int) -> Term:
    """A constant, in the first type that holds it."""
    for kind in (INT, UNSIGNED, WIDE, UNSIGNED_WIDE):
        if kind.wrap(value) == value:
            return Term(lambda machine: value, kind, value)
    raise OptionError(f"{value} does not fit in 64 bits")


def floating(real: Callable[[Machine], Real]) -> Term:
    def refuse(machine: Machine) -> int:
        raise OptionError(
            f"{real(machine).text} is floating point, not a whole number; `(int)` makes it one"
        )

    return Term(refuse, Type(8, True, is_float=True), real=real)


def stored(address: Getter, kind: Type) -> Term:
    size, signed = kind.size, kind.signed

    def get(machine: Machine) -> int:
        return int.from_bytes(machine.board.peek(address(machine), size), "little", signed=signed)

    if kind.is_float:
        term = floating(lambda machine: Real(float_of(get(machine), size), size))
        return term._replace(type=kind, address=address)
    return Term(get, kind, address=address)


def convert(term: Term, kind: Type) -> Term:
    get, wrap = term.value, kind.wrap
    constant = None if term.constant is None else wrap(term.constant)
    return Term(get if term.type[:2] == kind[:2] else lambda m: wrap(get(m)), kind, constant)


def dereference(pointer: Term) -> Term:
    return stored(convert(pointer, UNSIGNED).value, pointer.type.target or INT)


def address_of(term: Term) -> Term:
    if term.address:
        return Term(term.address, Type(4, False, term.type))
    if term.register:
        raise OptionError(f"`${term.register}` is a register, so it has no address")
    if term.constant is None:
        raise OptionError("`&` takes something that is in memory, such as `&score`")
    return term  # a code label or a device's name is an address already


def element(pointer: Term, index: Term) -> Term:
    kind, base, position = pointer.type.target or INT, pointer.value, index.value
    return stored(lambda m: UNSIGNED.wrap(base(m) + kind.size * position(m)), kind)


def unary(symbol: str, term: Term) -> Term:
    get, kind = term.value, _common(term.type, INT)
    if symbol == "!":
        return Term(lambda m: int(not get(m)), INT)
    if symbol == "~":
        return binary("^", term, convert(number(-1), kind))
    return binary(symbol, number(0), term)


def choice(condition: Term, yes: Term, no: Term) -> Term:
    kind = yes.type if yes.type == no.type else _common(yes.type, no.type)
    test, first, second = condition.value, convert(yes, kind).value, convert(no, kind).value
    return Term(lambda m: first(m) if test(m) else second(m), kind)


def binary(symbol: str, left: Term, right: Term) -> Term:
    a, b = left.value, right.value
    if symbol == "&&":
        return Term(lambda m: int(bool(a(m) and b(m))), INT)
    if symbol == "||":
        return Term(lambda m: int(bool(a(m) or b(m))), INT)
    if symbol in COMPARISONS:
        return _compare(symbol, left, right)
    if symbol == "+" and right.type.target and not left.type.target:
        left, right = right, left
    if symbol in ("+", "-") and left.type.target:
        return _move_pointer(symbol, left, right)
    return _calculate(symbol, left, right)


def _calculate(symbol: str, left: Term, right: Term) -> Term:
    apply, is_shift = _ARITHMETIC[symbol], symbol in ("<<", ">>")
    kind = _common(left.type, INT if is_shift else right.type)
    if symbol == "-" and kind == UNSIGNED_WIDE:  # `$mtimecmp - $cycle` is negative when overdue
        kind = WIDE
    first, second = convert(left, kind), right if is_shift else convert(right, kind)
    if first.constant is None or second.constant is None:
        a, b, wrap = first.value, second.value, kind.wrap
        return Term(lambda m: wrap(apply(a(m), b(m))), kind)
    if symbol in ("+", "-", "*", "<<") and not kind.cast:  # so that 500 * CLOCK_HZ does not wrap
        assert left.constant is not None and right.constant is not None
        return number(apply(left.constant, right.constant))
    return convert(number(kind.wrap(apply(first.constant, second.constant))), kind)


def _move_pointer(symbol: str, pointer: Term, other: Term) -> Term:
    target = pointer.type.target
    stride = number(target.size if target and pointer.type.cast else 1)
    if other.type.target:
        return _calculate("/", convert(_calculate(symbol, pointer, other), INT), stride)
    return convert(_calculate(symbol, pointer, _calculate("*", other, stride)), pointer.type)


def _compare(symbol: str, left: Term, right: Term) -> Term:
    left = _signed_if_asked(left, right, symbol in ("<", ">="))
    right = _signed_if_asked(right, left, symbol in (">", "<="))
    kind, test = _common(left.type, right.type), COMPARISONS[symbol]
    a, b = convert(left, kind).value, convert(right, kind).value
    return Term(lambda m: int(test(a(m), b(m))), INT)


def _signed_if_asked(term: Term, other: Term, zero_tests_sign: bool) -> Term:
    """`$mcause < 0` and `flag == -1` make sense only of a signed value."""
    limit = other.constant
    if limit is None or term.constant is not None or term.type.cast:
        return term
    asked = limit < 0 or (limit == 0 and zero_tests_sign)
    return convert(term, Type(term.type.size, True)) if asked else term


def _common(left: Type, right: Type) -> Type:
    """C's usual arithmetic conversions."""
    size = max(left.size, right.size, 4)
    signed = all(kind.signed or kind.size < size for kind in (left, right))
    return Type(size, signed, cast=left.cast or right.cast)


def _divide(left: int, right: int) -> int:
    if right == 0:
        raise OptionError("division by zero")
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _shift_count(count: int) -> int:
    if not 0 <= count < 64:
        raise OptionError(f"a shift is by 0 to 63 bits, not {count}")
    return count


COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * _divide(left, right),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda left, right: left << _shift_count(right),
    ">>": lambda left, right: left >> _shift_count(right),
}
