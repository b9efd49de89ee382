"""The atomic instructions, which load a word and store one with no interrupt in between.

`lr.w` and `sc.w` are two instructions, so `sc.w` stores only if no trap has come since `lr.w`, and
the word is still the same.
"""

from vm import causes
from vm.core import access, bus, ops
from vm.core.access import DONE
from vm.core.basics import apart, core, sign_extend
from vm.core.observer import Observer, note_access, note_result
from vm.core.ram import Decoded, Ram
from vm.core.state import State
from vm.isa import WORD
from vm.machines.description import Hardware
from vm.notes import LOAD, SINK, STORE


@apart
def run_atomic(
    hw: Hardware, state: State, ram: Ram, observer: Observer | None, instruction: Decoded
) -> int:
    """Gives the cause of an exception, or DONE."""
    op = instruction.op
    rd = instruction.rd
    address = state.x[instruction.rs1] & WORD
    kinds = LOAD if op == ops.LR else STORE if op == ops.SC else LOAD | STORE
    if address & 3:
        return causes.MISALIGNED_LOAD if op == ops.LR else causes.MISALIGNED_STORE
    if access.objection(hw, state, ram, kinds, address, 4) != DONE:
        return access.fault_of(kinds)
    old = access.load(hw, state, ram, address, 4)
    if old == bus.REFUSED:
        return access.fault_of(kinds)

    new = _combine(op, sign_extend(old, 32), state.x[instruction.rs2]) & WORD
    fails = op == ops.SC and (address != state.reserved or old != state.reserved_value)
    stores = kinds & STORE and not fails
    if stores and not access.store(hw, state, ram, address, 4, new):
        return causes.STORE_FAULT
    if op == ops.LR:
        state.reserved = address
        state.reserved_value = old
    elif op == ops.SC:
        state.reserved = 0
    state.x[rd] = fails if op == ops.SC else old

    if observer is not None:
        if kinds & LOAD:
            note_access(state, observer, LOAD, address, old, 4, rd)
        if stores:
            note_access(state, observer, STORE, address, new, 4, SINK)
        note_result(state, observer, rd, state.pc + 4)
    return DONE


@core
def _combine(op: int, old: int, operand: int) -> int:
    if op == ops.AMOADD:
        return old + operand
    if op == ops.AMOXOR:
        return old ^ operand
    if op == ops.AMOAND:
        return old & operand
    if op == ops.AMOOR:
        return old | operand
    if op == ops.AMOMIN:
        return min(old, operand)
    if op == ops.AMOMAX:
        return max(old, operand)
    if op == ops.AMOMINU:
        return min(old & WORD, operand & WORD)
    return max(old & WORD, operand & WORD) if op == ops.AMOMAXU else operand
