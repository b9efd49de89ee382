"""Translating float arithmetic into the host's own, where that is sure to give the same bits.

The host rounds to even, and raises no flags. So a region runs only while that is the mode, and the
flag for an inexact result is up already, as it soon is in most programs. A result that would raise
another flag, or a NaN, is left to the core.
"""

import ast
import struct
from collections.abc import Callable
from math import inf

from vm import isa
from vm.core.basics import core
from vm.core.floats.numbers import BOX, INEXACT
from vm.core.floats.rounding import DOWN, DYNAMIC, TO_EVEN, TO_ZERO, UP
from vm.core.state import FLOATS_DIRTY, FLOATS_OFF, State
from vm.isa import Op
from vm.wasm import opcodes as wasm
from vm.wasm.compile.compiler import inline
from vm.wasm.compile.numbers import SIGNED, TRUTH, as_code, combine, compare, from_i32
from vm.wasm.encoder import access, get, i32, i64, put
from vm.wasm.translate.guest import Guest

_SINGLE, _DOUBLE = 0, 1
_LEAST_NORMAL = (2.0**-126, 2.0**-1022)
_LEAST_SAFE_PRODUCT = 2.0**-900  # the rounding error of a smaller one may not be a double
_SPLITTER = 2.0**27 + 1

# What a region needs of the unit. Each includes those before it.
NOTHING, _ON, _DIRTY, _ROUNDING = range(4)

_ADD, _SUB, _MUL = (pair[_DOUBLE] for pair in (wasm.FLOAT_ADD, wasm.FLOAT_SUB, wasm.FLOAT_MUL))
_BINARY = {
    "fadd": wasm.FLOAT_ADD,
    "fsub": wasm.FLOAT_SUB,
    "fmul": wasm.FLOAT_MUL,
    "fdiv": wasm.FLOAT_DIV,
    "fmin": wasm.FLOAT_MIN,
    "fmax": wasm.FLOAT_MAX,
}
_COMPARISONS = {"feq": wasm.FLOAT_EQ, "flt": wasm.FLOAT_LT, "fle": wasm.FLOAT_LE}
_TO_WHOLE = {
    TO_EVEN: wasm.F64_NEAREST,
    DYNAMIC: wasm.F64_NEAREST,
    TO_ZERO: wasm.F64_TRUNC,
    DOWN: wasm.F64_FLOOR,
    UP: wasm.F64_CEIL,
}


def can_translate_float(op: Op) -> bool:
    if op.name.startswith("fcvt.w"):
        return op.rm in _TO_WHOLE
    return not op.name.startswith("fclass") and op.rm in (None, TO_EVEN, DYNAMIC)


def need_of(op: Op) -> int:
    if op.extension not in ("F", "D"):
        return NOTHING
    if op.rm is not None and not (op.name.startswith("fcvt.d") and op.rm != DYNAMIC):
        return _ROUNDING
    return _ON if op.fd is None else _DIRTY


@core
def _is_ready(state: State, need: int) -> bool:
    if need == _ON:
        return state.float_state != FLOATS_OFF
    rounds_freely = need != _ROUNDING or (state.frm == TO_EVEN and state.fflags & INEXACT != 0)
    return state.float_state == FLOATS_DIRTY and rounds_freely


def _constant(precision: int, value: float) -> bytes:
    return (wasm.F32_CONST, wasm.F64_CONST)[precision] + struct.pack(("<f", "<d")[precision], value)


class FloatWriter:
    """The float registers stay in the state. A piece of code that pushes a value is `bytes`."""

    def __init__(self, guest: Guest) -> None:
        self._guest, self._body = guest, guest.body
        self._locals: tuple[list[int], list[int]] = ([], [])
        self._used = [0, 0]
        self._pc = 0

    def check(self, need: int, pc: int) -> None:
        if need:
            is_ready = inline(self._guest.new_flow(), _is_ready, (self._guest.state, need))
            self._guest.step_when(compare(ast.Eq, is_ready, 0), pc)

    def translate(self, pc: int, op: Op) -> None:
        self._pc, self._used = pc, [0, 0]
        self._guest.before_a_way_out()
        name, *kinds = op.name.split(".")
        if name == "fmv":
            self._move(op)
        elif name == "fcvt":
            self._convert(op, *kinds)
        else:
            precision = "sd".index(kinds[0])
            operands = self._read(precision, op.fs1, op.fs2, op.fs3)
            if name in _COMPARISONS:
                self._refuse_nans(precision, *operands)
                answer = b"".join(operands) + _COMPARISONS[name][precision]
                self._guest.write(op.rd, from_i32(answer, TRUTH))
            else:
                self._write(precision, op, self._result(precision, name, operands))
        self._guest.retire(op.cycles)

    def _result(self, precision: int, name: str, operands: list[bytes]) -> bytes:
        negate = wasm.FLOAT_NEG[precision]
        if len(operands) == 3:
            a, b, c = operands
            a += negate if name.startswith("fn") else b""
            c += negate if name in ("fmsub", "fnmadd") else b""
            return self._fused_double(a, b, c) if precision else self._fused_single(a, b, c)
        if name.startswith("fsgnj"):
            return self._with_sign(precision, name, *operands)
        opcode = wasm.FLOAT_SQRT if name == "fsqrt" else _BINARY[name]
        result = self._kept(precision, b"".join(operands) + opcode[precision])
        if name in ("fmul", "fdiv"):
            self._require_normal(precision, result, lambda: _any_zero(precision, *operands))
        else:  # a sum that is tiny is exact
            self._require(_is_finite(precision, result))
        return result

    def _with_sign(self, precision: int, name: str, a: bytes, b: bytes) -> bytes:
        copy = wasm.FLOAT_COPYSIGN[precision]
        if name == "fsgnjx":  # the product of two ones has the sign that is wanted
            one = _constant(precision, 1)
            b = one + a + copy + one + b + copy + wasm.FLOAT_MUL[precision]
        return a + b + (wasm.FLOAT_NEG[precision] if name == "fsgnjn" else b"") + copy

    def _fused_single(self, a: bytes, b: bytes, c: bytes) -> bytes:
        """A double holds the product exactly. Rounding twice can go wrong only by way of a tie."""
        a, b, c = (value + wasm.F64_PROMOTE_F32 for value in (a, b, c))
        wide = self._kept(_DOUBLE, a + b + _MUL + c + _ADD)
        rest = wide + wasm.I64_REINTERPRET_F64 + wasm.I32_WRAP_I64 + i32(2**29 - 1) + wasm.I32_AND
        self._require(rest + i32(2**28) + wasm.I32_NE)
        return self._narrowed(wide)

    def _fused_double(self, a: bytes, b: bytes, c: bytes) -> bytes:
        """The host has no such instruction. But the error of a product (Dekker) or of a sum (Knuth)
        is itself a double, so `a * b + c` is exactly `total` and two errors."""
        product = self._kept(_DOUBLE, a + b + _MUL)
        self._unless(
            _exceeds(_DOUBLE, product, _LEAST_SAFE_PRODUCT), lambda: _any_zero(_DOUBLE, a, b)
        )
        (a_high, a_low), (b_high, b_low) = self._halves(a), self._halves(b)
        error = a_high + b_high + _MUL + product + _SUB
        for x, y in ((a_high, b_low), (a_low, b_high), (a_low, b_low)):
            error += x + y + _MUL + _ADD
        total = self._kept(_DOUBLE, product + c + _ADD)
        errors = self._kept(_DOUBLE, error), self._kept(_DOUBLE, self._error_of(product, c, total))
        rest = self._kept(_DOUBLE, errors[0] + errors[1] + _ADD)
        # Rounding the rest matters only if it then has one or two digits, and so can make a tie.
        has_digits = rest + wasm.I64_REINTERPRET_F64 + i64(2**51 - 1) + wasm.I64_AND
        self._unless(
            has_digits + i64(0) + wasm.I64_NE,
            lambda: _any_zero(_DOUBLE, self._error_of(*errors, rest)),
        )
        # Taking away 0.0, unlike adding it, keeps the sign of a total of -0.0.
        result = self._kept(_DOUBLE, total + _constant(_DOUBLE, 0) + rest + _SUB + _SUB)
        self._require(_is_finite(_DOUBLE, result))
        return result

    def _halves(self, value: bytes) -> tuple[bytes, bytes]:
        scaled = self._kept(_DOUBLE, value + _constant(_DOUBLE, _SPLITTER) + _MUL)
        high = self._kept(_DOUBLE, scaled + scaled + value + _SUB + _SUB)
        return high, self._kept(_DOUBLE, value + high + _SUB)

    def _error_of(self, a: bytes, b: bytes, total: bytes) -> bytes:
        from_b = self._kept(_DOUBLE, total + a + _SUB)
        return a + total + from_b + _SUB + _SUB + b + from_b + _SUB + _ADD

    def _move(self, op: Op) -> None:
        registers = self._guest.state.field("f")
        if op.fd is None:
            bits = as_code(registers.item(op.fs1 or 0).load())
            self._guest.write(op.rd, from_i32(bits.low, SIGNED))
        else:
            boxed = combine(ast.BitOr, self._guest.read(op.rs1), BOX)
            self._body.add(registers.item(op.fd).store(boxed))

    def _convert(self, op: Op, to: str, source: str) -> None:
        if source in ("w", "wu"):
            precision = "sd".index(to)
            opcode = wasm.FLOAT_CONVERT_I32_S if source == "w" else wasm.FLOAT_CONVERT_I32_U
            self._write(precision, op, as_code(self._guest.read(op.rs1)).low + opcode[precision])
            return
        (value,) = self._read("sd".index(source), op.fs1)
        value += wasm.F64_PROMOTE_F32 if source == "s" else b""
        if to == "s":
            self._write(_SINGLE, op, self._narrowed(value))
        elif to == "d":
            self._refuse_nans(_DOUBLE, value)
            self._write(_DOUBLE, op, value)
        else:
            whole = self._kept(_DOUBLE, value + _TO_WHOLE[op.rm or 0])
            least, at_most = -(2**31) if to == "w" else 0, wasm.FLOAT_LE[_DOUBLE]
            lower, upper = _constant(_DOUBLE, least), _constant(_DOUBLE, least + isa.WORD)
            self._require(lower + whole + at_most + whole + upper + at_most + wasm.I32_AND)
            cut = wasm.I32_TRUNC_F64_S if to == "w" else wasm.I32_TRUNC_F64_U
            self._guest.write(op.rd, from_i32(whole + cut, SIGNED))

    def _narrowed(self, wide: bytes) -> bytes:
        result = self._kept(_SINGLE, wide + wasm.F32_DEMOTE_F64)
        self._require_normal(_SINGLE, result, lambda: _any_zero(_DOUBLE, wide))
        return result

    def _read(self, precision: int, *registers: int | None) -> list[bytes]:
        homes = [self._guest.state.field("f").item(n) for n in registers if n is not None]
        if precision == _SINGLE:
            boxes = [home.address + access(wasm.I32_LOAD, home.offset + 4) for home in homes]
            self._require(b"".join(boxes) + wasm.I32_AND * (len(boxes) - 1) + i32(-1) + wasm.I32_EQ)
        load = (wasm.F32_LOAD, wasm.F64_LOAD)[precision]
        return [self._kept(precision, home.address + access(load, home.offset)) for home in homes]

    def _write(self, precision: int, op: Op, value: bytes) -> None:
        home = self._guest.state.field("f").item(op.fd or 0)
        if precision == _DOUBLE:
            self._body.add(home.address + value + access(wasm.F64_STORE, home.offset))
        else:  # in one piece, as the host is slow to load what it has just stored in two
            bits = from_i32(value + wasm.I32_REINTERPRET_F32, SIGNED)
            self._body.add(home.store(combine(ast.BitOr, bits, BOX)))

    def _kept(self, precision: int, value: bytes) -> bytes:
        locals_ = self._locals[precision]
        if self._used[precision] == len(locals_):
            locals_.append(self._body.new_local((wasm.F32, wasm.F64)[precision]))
        local = locals_[self._used[precision]]
        self._used[precision] += 1
        self._body.add(value + put(local))
        return get(local)

    def _require(self, test: bytes) -> None:
        self._guest.step_if(test + wasm.I32_EQZ, self._pc)

    def _unless(self, usual: bytes, excuse: Callable[[], bytes]) -> None:
        """Require one of two tests. The second is worked out only if the first fails."""
        self._body.add(usual + wasm.I32_EQZ)
        self._body.open_unlikely_if()
        self._require(excuse())
        self._body.close()

    def _require_normal(self, precision: int, result: bytes, is_zero: Callable[[], bytes]) -> None:
        self._require(_is_finite(precision, result))
        self._unless(_exceeds(precision, result, _LEAST_NORMAL[precision]), is_zero)

    def _refuse_nans(self, precision: int, *values: bytes) -> None:
        tests = [value + value + wasm.FLOAT_EQ[precision] for value in values]
        self._require(b"".join(tests) + wasm.I32_AND * (len(tests) - 1))


def _is_finite(precision: int, value: bytes) -> bytes:
    return value + wasm.FLOAT_ABS[precision] + _constant(precision, inf) + wasm.FLOAT_LT[precision]


def _exceeds(precision: int, value: bytes, least: float) -> bytes:
    size = value + wasm.FLOAT_ABS[precision]
    return size + _constant(precision, least) + wasm.FLOAT_GT[precision]


def _any_zero(precision: int, *values: bytes) -> bytes:
    tests = [value + _constant(precision, 0) + wasm.FLOAT_EQ[precision] for value in values]
    return b"".join(tests) + wasm.I32_OR * (len(tests) - 1)
