"""Python's arithmetic, done with WebAssembly's 32-bit and 64-bit numbers.

Each value carries the range that it can lie in. That settles some comparisons at once, and tells
when 32 bits are enough, as they nearly always are in a 32-bit CPU.
"""

import ast
import operator
from collections.abc import Callable
from typing import NamedTuple

from vm.isa import WORD
from vm.wasm import opcodes as wasm
from vm.wasm.encoder import i32, i64

Range = tuple[int, int]
ANY: Range = (-(2**63), 2**63 - 1)
SIGNED: Range = (-(2**31), 2**31 - 1)
UNSIGNED: Range = (0, WORD)
TRUTH: Range = (0, 1)


class Number(NamedTuple):
    """Two pieces of code, of which a user picks one. Running either changes nothing."""

    wide: bytes  # pushes the value as an i64
    low: bytes  # pushes its low 32 bits as an i32
    least: int
    most: int

    def fits(self, within: Range) -> bool:
        return within[0] <= self.least and self.most <= within[1]


Integer = Number | int  # an `int` is a value that is known while compiling


def from_i32(code: bytes, within: Range) -> Integer:
    extend = wasm.I64_EXTEND_I32_S if within[0] < 0 else wasm.I64_EXTEND_I32_U
    return within[0] if within[0] == within[1] else Number(code + extend, code, *within)


def from_i64(code: bytes, within: Range = ANY) -> Integer:
    return within[0] if within[0] == within[1] else Number(code, code + wasm.I32_WRAP_I64, *within)


def as_code(value: Integer) -> Number:
    return value if isinstance(value, Number) else Number(i64(+value), i32(+value), +value, +value)


def truth(value: Number) -> bytes:
    """Code for an i32 that is 0 just when the value is."""
    is_narrow = value.fits(SIGNED) or value.fits(UNSIGNED)
    return value.low if is_narrow else value.wide + i64(0) + wasm.I64_NE


def hull(one: Range, other: Range) -> Range:
    return min(one[0], other[0]), max(one[1], other[1])


class _Operator(NamedTuple):
    fold: Callable[[int, int], int]
    wide: bytes
    low: bytes  # where the low bits of the result depend only on those of the operands


OPERATORS: dict[type, _Operator] = {
    ast.Add: _Operator(operator.add, wasm.I64_ADD, wasm.I32_ADD),
    ast.Sub: _Operator(operator.sub, wasm.I64_SUB, wasm.I32_SUB),
    ast.Mult: _Operator(operator.mul, wasm.I64_MUL, wasm.I32_MUL),
    ast.BitAnd: _Operator(operator.and_, wasm.I64_AND, wasm.I32_AND),
    ast.BitOr: _Operator(operator.or_, wasm.I64_OR, wasm.I32_OR),
    ast.BitXor: _Operator(operator.xor, wasm.I64_XOR, wasm.I32_XOR),
    ast.LShift: _Operator(operator.lshift, wasm.I64_SHL, b""),
    ast.RShift: _Operator(operator.rshift, wasm.I64_SHR_S, b""),
    ast.FloorDiv: _Operator(operator.floordiv, wasm.I64_DIV_S, b""),
    ast.Mod: _Operator(operator.mod, wasm.I64_REM_S, b""),
}


def combine(kind: type, left: Integer, right: Integer) -> Integer:
    """`left + right` and its kin. A result must fit in 64 bits, and a shift be below 64."""
    fold, wide_opcode, low_opcode = OPERATORS[kind]
    if isinstance(left, int) and isinstance(right, int):
        return fold(left, right)
    if right == 0 and kind in (ast.Add, ast.Sub, ast.BitOr, ast.LShift, ast.RShift):
        return left
    a, b = as_code(left), as_code(right)
    if kind is ast.BitAnd and right == WORD:
        return a if a.fits(UNSIGNED) else from_i32(a.low, UNSIGNED)
    if kind in (ast.FloorDiv, ast.Mod):
        return _divide(kind, a, b)

    if kind is ast.LShift and b.fits((0, 31)):
        low_opcode = wasm.I32_SHL
    elif kind is ast.RShift and b.fits((0, 31)):
        is_unsigned = a.fits(UNSIGNED)
        low_opcode = wasm.I32_SHR_U if is_unsigned else wasm.I32_SHR_S if a.fits(SIGNED) else b""
    within = _range_of(kind, a, b)
    wide = a.wide + b.wide + wide_opcode
    if not low_opcode:
        return from_i64(wide, within)
    result = Number(wide, a.low + b.low + low_opcode, *within)
    return from_i32(result.low, within) if result.fits(SIGNED) or result.fits(UNSIGNED) else result


def _range_of(kind: type, a: Number, b: Number) -> Range:
    if kind is ast.BitAnd and max(a.least, b.least) >= 0:
        return 0, min(side.most for side in (a, b) if side.least >= 0)
    if kind in (ast.BitAnd, ast.BitOr, ast.BitXor):
        top = 1 << max(a.most, b.most, ~a.least, ~b.least).bit_length()
        return -top if min(a.least, b.least) < 0 else 0, top - 1
    rights = (b.least, b.most)
    if kind in (ast.LShift, ast.RShift):
        rights = (min(max(b.least, 0), 63), max(min(b.most, 63), 0))
    corners = [OPERATORS[kind].fold(x, y) for x in (a.least, a.most) for y in rights]
    return (min(corners), max(corners)) if ANY[0] <= min(corners) <= max(corners) <= ANY[1] else ANY


def _divide(kind: type, a: Number, b: Number) -> Integer:
    """WebAssembly rounds a quotient towards zero, and Python downwards."""
    operands = a.wide + b.wide
    if min(a.least, b.least) >= 0:
        most = a.most if kind is ast.FloorDiv else min(a.most, b.most - 1)
        return from_i64(operands + OPERATORS[kind].wide, (0, most))
    is_inexact = operands + wasm.I64_REM_S + i64(0) + wasm.I64_NE
    is_negative = operands + wasm.I64_XOR + i64(0) + wasm.I64_LT_S
    excess = is_inexact + is_negative + wasm.I32_AND + wasm.I64_EXTEND_I32_U
    quotient = operands + wasm.I64_DIV_S + excess + wasm.I64_SUB
    if kind is ast.FloorDiv:
        return from_i64(quotient)
    return from_i64(a.wide + quotient + b.wide + wasm.I64_MUL + wasm.I64_SUB)


class _Relation(NamedTuple):
    fold: Callable[[int, int], bool]
    wide: bytes
    signed: bytes
    unsigned: bytes


COMPARISONS: dict[type, _Relation] = {
    ast.Eq: _Relation(operator.eq, wasm.I64_EQ, wasm.I32_EQ, wasm.I32_EQ),
    ast.NotEq: _Relation(operator.ne, wasm.I64_NE, wasm.I32_NE, wasm.I32_NE),
    ast.Lt: _Relation(operator.lt, wasm.I64_LT_S, wasm.I32_LT_S, wasm.I32_LT_U),
    ast.Gt: _Relation(operator.gt, wasm.I64_GT_S, wasm.I32_GT_S, wasm.I32_GT_U),
    ast.LtE: _Relation(operator.le, wasm.I64_LE_S, wasm.I32_LE_S, wasm.I32_LE_U),
    ast.GtE: _Relation(operator.ge, wasm.I64_GE_S, wasm.I32_GE_S, wasm.I32_GE_U),
}


def compare(kind: type, left: Integer, right: Integer) -> Integer:
    fold, wide, signed, unsigned = COMPARISONS[kind]
    a, b = as_code(left), as_code(right)
    # `left - right` lies between these. If they and any 0 between them agree, that is the answer.
    least, most = a.least - b.most, a.most - b.least
    answer = fold(least, 0)
    if answer == fold(most, 0) == fold(min(max(0, least), most), 0):
        return answer
    for within, opcode in ((UNSIGNED, unsigned), (SIGNED, signed)):
        if a.fits(within) and b.fits(within):
            return from_i32(a.low + b.low + opcode, TRUTH)
    return from_i32(a.wide + b.wide + wide, TRUTH)


def select(test: Integer, if_true: Integer, if_false: Integer) -> Integer:
    """Both are worked out, so neither may be an error."""
    if isinstance(test, int):
        return if_true if test else if_false
    a, b, choice = as_code(if_true), as_code(if_false), truth(test) + wasm.SELECT
    return Number(a.wide + b.wide + choice, a.low + b.low + choice, *hull(a[2:], b[2:]))
