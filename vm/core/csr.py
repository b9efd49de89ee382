"""The control and status registers."""

from vm import causes
from vm.core import ops, traps
from vm.core.basics import apart, core
from vm.core.state import State
from vm.isa import CSRS, WORD

MISSING = -1

_MSTATUS = CSRS["mstatus"]
_MISA = CSRS["misa"]
_MIE = CSRS["mie"]
_MIP = CSRS["mip"]
_MTVEC = CSRS["mtvec"]
_MSCRATCH = CSRS["mscratch"]
_MEPC = CSRS["mepc"]
_MCAUSE = CSRS["mcause"]
_MTVAL = CSRS["mtval"]
_MCYCLE = CSRS["mcycle"]
_MINSTRET = CSRS["minstret"]
_CYCLE = CSRS["cycle"]
_TIME = CSRS["time"]
_INSTRET = CSRS["instret"]
_UPPER_HALF = CSRS["mcycleh"] - CSRS["mcycle"]  # this bit of a counter's number
_ALL = tuple(CSRS.values())

_RV32IM = 1 << 30 | 1 << (ord("I") - ord("A")) | 1 << (ord("M") - ord("A"))

# mcycle and minstret are the clock and the instruction count, each plus a 64-bit offset that
# writes move. These say where an offset's two words are in `state.counter_offsets`.
_CYCLE_OFFSET = 0
_INSTRET_OFFSET = 2


@core
def read(state: State, number: int) -> int:
    """The CSR's value, or MISSING. Reading changes nothing."""
    if number == _MSTATUS:
        return state.mstatus | causes.MPP
    if number == _MCAUSE:
        return state.mcause
    if number == _MEPC:
        return state.mepc
    if number == _MSCRATCH:
        return state.mscratch
    if number == _MIE:
        return state.mie
    if number == _MIP:
        return traps.pending(state)
    if number == _MTVEC:
        return state.mtvec
    if number == _MTVAL:
        return state.mtval
    if number == _MISA:
        return _RV32IM
    counter = number & ~_UPPER_HALF
    upper = number & _UPPER_HALF != 0
    if counter in (_MCYCLE, _CYCLE):
        return _counter_half(state, _CYCLE_OFFSET, state.clock, upper)
    if counter in (_MINSTRET, _INSTRET):
        return _counter_half(state, _INSTRET_OFFSET, state.instructions, upper)
    if counter == _TIME:
        return state.clock >> 32 if upper else state.clock & WORD
    return 0 if number in _ALL else MISSING


@core
def is_read_only(number: int) -> bool:
    return number >> 10 == 3


@core
def is_written_by(op: int, source: int) -> bool:
    """`source` is the instruction's register, or its small number."""
    return op in (ops.CSRRW, ops.CSRRWI) or source != 0


@core
def changed(op: int, old: int, operand: int) -> int:
    if op in (ops.CSRRS, ops.CSRRSI):
        return old | operand
    return old & ~operand if op in (ops.CSRRC, ops.CSRRCI) else operand


@apart
def write(state: State, number: int, value: int, delay: int) -> None:
    """Write the bits that can be written. A counter reads `value` after `delay` more counts."""
    upper = number & _UPPER_HALF != 0
    if number == _MSTATUS:
        state.mstatus = value & (causes.MIE | causes.MPIE)
    elif number == _MEPC:
        state.mepc = value & ~3
    elif number == _MSCRATCH:
        state.mscratch = value
    elif number == _MIE:
        state.mie = value & causes.SOURCE_BITS
    elif number == _MTVEC:
        if value & 3 <= causes.VECTORED:  # a reserved mode leaves it as it was, as on QEMU
            state.mtvec = value
    elif number == _MCAUSE:
        state.mcause = value
    elif number == _MTVAL:
        state.mtval = value
    elif number & ~_UPPER_HALF == _MCYCLE:
        _set_counter_half(state, _CYCLE_OFFSET, state.clock, upper, value, delay)
    elif number & ~_UPPER_HALF == _MINSTRET:
        _set_counter_half(state, _INSTRET_OFFSET, state.instructions, upper, value, delay)


@core
def _counter_half(state: State, offset: int, count: int, upper: bool) -> int:
    total = count + (state.counter_offsets[offset] & WORD)
    return ((total >> 32) + state.counter_offsets[offset + 1] if upper else total) & WORD


@core
def _set_counter_half(
    state: State, offset: int, count: int, upper: bool, value: int, delay: int
) -> None:
    other_half = _counter_half(state, offset, count, not upper)
    low_offset = ((other_half if upper else value) - count - delay) & WORD
    carry = (count + delay + low_offset) >> 32
    state.counter_offsets[offset] = low_offset
    state.counter_offsets[offset + 1] = (value if upper else other_half) - carry
