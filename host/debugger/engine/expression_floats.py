"""Floating point in expressions. What has none in it is left to expression_terms.py."""

import math
import operator
from collections.abc import Callable

from host.debugger.engine import expression_terms as terms
from host.debugger.engine.expression_terms import INT, Real, Term, Type, floating
from vm import isa
from vm.base.errors import OptionError
from vm.base.floats import BOX, bits_of, float_of, size_held
from vm.machine import Machine


def literal(value: float, size: int = 0) -> Term:
    real = _rounded(value, size)
    return floating(lambda machine: real)


def register(name: str, read: terms.Getter) -> Term:
    def get(machine: Machine) -> Real:
        bits = read(machine)
        size = size_held(bits, machine.rom.hardware.has_doubles)
        return Real(float_of(bits, size), size)

    return floating(get)._replace(register=isa.FLOAT_REGISTER_NAMES[isa.FLOAT_REGISTERS[name]])


def real_of(term: Term) -> Callable[[Machine], Real]:
    return term.real or (lambda machine: Real(float(term.value(machine)), 0))


def bits_for_register(real: Real, name: str, machine: Machine) -> int:
    """A number with no precision of its own takes that of the one which it replaces."""
    rom, old = machine.rom, machine.regs[name]
    if not rom.hardware.has_doubles:
        return bits_of(real.value, 4)
    # All zeros is also what a register holds before its first use.
    size = real.size or size_held(old, old != 0 or "D" in rom.extensions)
    return bits_of(real.value, size) | (BOX if size == 4 else 0)


def truth(term: Term) -> Term:
    """As a condition."""
    return binary("!=", term, terms.number(0)) if term.real else term


def convert(term: Term, kind: Type) -> Term:
    get = real_of(term)
    if kind.is_float:
        return floating(lambda machine: _rounded(get(machine).value, kind.size))
    if not term.real or kind.target:
        return terms.convert(term, kind)

    def cut(machine: Machine) -> int:
        real = get(machine)
        if not math.isfinite(real.value) or kind.wrap(int(real.value)) != int(real.value):
            raise OptionError(f"{real.text} does not fit in that type of whole number")
        return int(real.value)

    return Term(cut, kind)


def unary(symbol: str, term: Term) -> Term:
    if (get := term.real) is None or symbol == "!":
        return terms.unary(symbol, truth(term))
    if symbol == "~":
        raise _only_whole(symbol)
    sign = -1 if symbol == "-" else 1
    return floating(lambda m: (real := get(m))._replace(value=sign * real.value))


def choice(condition: Term, yes: Term, no: Term) -> Term:
    if not (yes.real or no.real):
        return terms.choice(truth(condition), yes, no)
    test, first, second = truth(condition).value, real_of(yes), real_of(no)
    return floating(lambda m: first(m) if test(m) else second(m))


def binary(symbol: str, left: Term, right: Term) -> Term:
    if symbol in ("&&", "||") or not (left.real or right.real):
        return terms.binary(symbol, truth(left), truth(right))
    first, second = real_of(left), real_of(right)

    def operands(machine: Machine) -> tuple[float, float, int]:
        a, b = first(machine), second(machine)
        size = max(a.size, b.size)
        return _rounded(a.value, size).value, _rounded(b.value, size).value, size

    if test := terms.COMPARISONS.get(symbol):
        return Term(lambda m: int(test(*operands(m)[:2])), INT)
    if (apply := _ARITHMETIC.get(symbol)) is None:
        raise _only_whole(symbol)

    def calculate(machine: Machine) -> Real:
        a, b, size = operands(machine)
        return _rounded(apply(a, b), size)

    return floating(calculate)


def _rounded(value: float, size: int) -> Real:
    return Real(float_of(bits_of(value, 4), 4) if size == 4 else value, size)


def _only_whole(symbol: str) -> OptionError:
    return OptionError(f"`{symbol}` takes whole numbers; `print/x` shows the bits of a float")


def _divide(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
}
