"""The float instructions: their operands, their results, and those that need no rounding."""

from vm import causes
from vm.core import access, bus, ops
from vm.core.access import DONE
from vm.core.basics import apart, core, sign_extend
from vm.core.floats import arithmetic
from vm.core.floats.numbers import (
    BOX,
    INFINITY,
    INVALID,
    MAGNITUDE,
    ONE,
    QUIET,
    SIGN,
    SINGLE_SIGN,
    is_infinite,
    is_nan,
    is_signalling,
    is_zero,
    nan,
    packed,
    unboxed,
    widened,
)
from vm.core.floats.rounding import AWAY, DYNAMIC
from vm.core.observer import Observer, note_access, note_result
from vm.core.ram import Decoded, Ram, length_of, width_of
from vm.core.state import FLOATS_DIRTY, FLOATS_OFF, State
from vm.isa import DOUBLE_BIT, WORD
from vm.machines.description import Hardware
from vm.notes import FIRST_FLOAT, LOAD, SINK

_LEAST_NORMAL_DOUBLE = 1 << 52
_LEAST_NORMAL_SINGLE = 1023 - 126 << 52  # as a double


@apart
def run_float(
    hw: Hardware,
    state: State,
    ram: Ram,
    observer: Observer | None,
    instruction: Decoded,
    address: int,
) -> int:
    """Gives the cause of an exception, or DONE."""
    if state.float_state == FLOATS_OFF:
        return causes.ILLEGAL_INSTRUCTION
    if instruction.kind:
        return _move(hw, state, ram, observer, instruction, address)

    word = instruction.imm
    is_double = word & DOUBLE_BIT != 0
    op = instruction.op - (is_double and instruction.op > ops.FMADD)
    mode = state.frm if word >> 12 & 7 == DYNAMIC else word >> 12 & 7
    if mode > AWAY:
        return causes.ILLEGAL_INSTRUCTION
    flags = state.fflags
    result = _result(state, op, is_double, mode, word)

    register = instruction.rd
    if op == ops.FMV_X_W or ops.FEQ <= op <= ops.FCVT_TO_WU:
        register = register or SINK
        state.x[register] = result
    else:
        state.f[register] = result
        register += FIRST_FLOAT
    if register >= FIRST_FLOAT or state.fflags != flags:
        state.float_state = FLOATS_DIRTY
    if observer is not None:
        note_result(state, observer, register, state.pc + 4)
    return DONE


@core
def _move(
    hw: Hardware,
    state: State,
    ram: Ram,
    observer: Observer | None,
    instruction: Decoded,
    address: int,
) -> int:
    """A load or a store. A double moves as two words."""
    kind = instruction.kind
    size = width_of(instruction)
    cause = access.objection(hw, state, ram, kind, address, size)
    if cause != DONE:
        return cause
    is_in_ram = access.is_in_ram(hw, ram, address, size)
    if not is_in_ram and bus.peek(hw, state, address + size - 4, 4) == bus.REFUSED:
        return access.fault_of(kind)

    register = SINK
    if kind == LOAD:
        value = access.load(hw, state, ram, address, 4)
        if value == bus.REFUSED:
            return causes.LOAD_FAULT
        if size == 8:
            value |= sign_extend(access.load(hw, state, ram, address + 4, 4), 32) << 32
        state.f[instruction.rd] = value if size == 8 else value | BOX
        state.float_state = FLOATS_DIRTY
        register = FIRST_FLOAT + instruction.rd
    else:
        value = state.f[instruction.rs2] & (-1 if size == 8 else WORD)
        for word in range(size // 4):
            if not access.store(hw, state, ram, address + 4 * word, 4, value >> 32 * word & WORD):
                return causes.STORE_FAULT
    if observer is not None:
        note_access(state, observer, kind, address, value, size, register)
        note_result(state, observer, register, state.pc + length_of(hw, instruction))
    return DONE


@core
def _result(state: State, op: int, is_double: int, mode: int, word: int) -> int:
    first = state.f[word >> 15 & 31]
    second = state.f[word >> 20 & 31]
    integer = state.x[word >> 15 & 31]
    if op == ops.FMV_X_W:
        return first
    if op == ops.FMV_W_X:
        return integer | BOX
    if op == ops.FCVT_S_D or op == ops.FCVT_D_S:
        return arithmetic.converted(state, is_double, mode, _as_double(not is_double, first))
    if op == ops.FCVT_FROM_W or op == ops.FCVT_FROM_WU:
        integer &= -1 if op == ops.FCVT_FROM_W else WORD
        return arithmetic.from_integer(state, is_double, mode, integer)

    a = _as_double(is_double, first)
    b = _as_double(is_double, second)
    if op <= ops.FNMADD:
        c = _as_double(is_double, state.f[word >> 27 & 31])
        a ^= SIGN if op == ops.FNMSUB or op == ops.FNMADD else 0
        c ^= SIGN if op == ops.FMSUB or op == ops.FNMADD else 0
        return arithmetic.fused(state, is_double, mode, a, b, c)
    if op == ops.FADD or op == ops.FSUB:
        return arithmetic.fused(state, is_double, mode, a, ONE, b if op == ops.FADD else b ^ SIGN)
    if op == ops.FMUL:  # adding a zero of the product's sign changes nothing
        return arithmetic.fused(state, is_double, mode, a, b, (a ^ b) & SIGN)
    if op == ops.FDIV:
        return arithmetic.quotient(state, is_double, mode, a, b)
    if op == ops.FSQRT:
        return arithmetic.square_root(state, is_double, mode, a)
    if op <= ops.FSGNJX:
        is_negative = (b < 0) ^ (op == ops.FSGNJN or (op == ops.FSGNJX and a < 0))
        magnitude = first & MAGNITUDE if is_double else unboxed(first) & ~SINGLE_SIGN
        return packed(is_double, is_negative, magnitude)
    if op <= ops.FMAX:
        state.fflags |= INVALID if is_signalling(a) or is_signalling(b) else 0
        if is_nan(a) or is_nan(b):
            return nan(is_double) if is_nan(a) and is_nan(b) else second if is_nan(a) else first
        return first if (_rank(a) < _rank(b)) == (op == ops.FMIN) else second
    if op <= ops.FLE:
        return _compare(state, op, a, b)
    if op == ops.FCLASS:
        return 1 << _class_of(is_double, a)
    return arithmetic.to_integer(state, mode, a, op == ops.FCVT_TO_W)


@core
def _as_double(is_double: int, register: int) -> int:
    return register if is_double else widened(register)


@core
def _rank(number: int) -> int:
    """A whole number that sorts as the float does, with -0 just below 0."""
    return number ^ MAGNITUDE if number < 0 else number


@core
def _compare(state: State, op: int, a: int, b: int) -> bool:
    if is_nan(a) or is_nan(b):
        state.fflags |= INVALID if op != ops.FEQ or is_signalling(a) or is_signalling(b) else 0
        return False
    if a == b or is_zero(a | b):
        return op != ops.FLT
    return op != ops.FEQ and _rank(a) < _rank(b)


@core
def _class_of(is_double: int, a: int) -> int:
    """0 to 7 run from minus infinity to infinity. 8 is a NaN that signals, and 9 a quiet one."""
    if a & MAGNITUDE > INFINITY:
        return 9 if a & QUIET else 8
    is_normal = a & MAGNITUDE >= (_LEAST_NORMAL_DOUBLE if is_double else _LEAST_NORMAL_SINGLE)
    size = (not is_zero(a)) + is_normal + is_infinite(a)
    return 3 - size if a < 0 else 4 + size
