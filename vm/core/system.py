"""The instructions that reach beyond registers and RAM, and those that raise exceptions.

Any of them may change which interrupts are pending, so they run one at a time.
"""

from vm import causes
from vm.core import bus, csr, ops, traps
from vm.core.basics import apart, core, low_bytes, sign_extend
from vm.core.decode import decode
from vm.core.hot import Hot
from vm.core.observer import Observer, note, note_instruction, note_trap_return
from vm.core.printing import serve_printing
from vm.core.ram import Decoded, Ram, read_bytewise, write_bytewise
from vm.core.state import BREAKPOINT, RETURNED, SERVICE, State
from vm.isa import WORD
from vm.memory_map import MemoryMap
from vm.notes import CSR_WRITE, LOAD, SINK, STORE

_DONE = -1  # what the functions below return in place of an exception's cause


@apart
def run_system(
    at: MemoryMap, state: State, ram: Ram, observer: Observer | None, hot: Hot | None
) -> bool:
    """Deal with the instruction at `state.pc`, which cpu.py could not run.

    True if it cannot have brought an interrupt nearer, so that the horizon still holds.
    """
    offset = (state.pc - at.RAM) & WORD
    if offset >= len(ram.bytes):
        if state.return_address and state.pc == state.return_address:
            state.stop = RETURNED
        else:
            traps.enter(state, observer, causes.FETCH_FAULT, state.pc)
        return False

    instruction = ram.decoded[offset >> 2]
    op = instruction.op
    if op == ops.UNDECODED:
        decode(ram, offset)
        return True

    address = (state.x[instruction.rs1] + instruction.imm) & WORD
    next_pc = state.pc + 4
    cause = _DONE
    trap_value = 0
    if op == ops.ILLEGAL:
        cause = causes.ILLEGAL_INSTRUCTION
    elif instruction.kind == LOAD:
        cause = _load(at, state, ram, instruction, address)
        trap_value = address
    elif instruction.kind == STORE:
        cause = _store(at, state, ram, instruction, address)
        trap_value = address
    elif ops.CSRRW <= op <= ops.CSRRCI:
        cause = _access_csr(state, observer, instruction)
    elif op == ops.MRET:
        next_pc = traps.leave(state)
        if observer is not None:
            note_trap_return(state, observer, next_pc)
    elif op == ops.WFI:
        state.asleep = 1
    elif op == ops.ECALL:
        if not state.services and traps.has_handler(state):
            cause = causes.ENVIRONMENT_CALL
        elif hot is None or not serve_printing(at, state, ram, hot.printing):
            state.stop = SERVICE
            return False
    elif op == ops.EBREAK:
        if state.ebreak_stops:
            state.stop = BREAKPOINT
            state.ebreaks += 1
        else:
            cause = causes.BREAKPOINT
    else:  # a jump or a branch comes here only if its target is misaligned
        cause = causes.MISALIGNED_FETCH
        trap_value = address & ~1 if op == ops.JALR else (state.pc + instruction.imm) & WORD

    if cause == causes.ILLEGAL_INSTRUCTION:
        trap_value = ram.words[offset >> 2] & WORD
    if cause != _DONE:
        traps.enter(state, observer, cause, trap_value)
        return False
    if observer is not None:
        note_instruction(state, observer, instruction, address, next_pc)
    retire(state, next_pc, instruction.cycles)
    is_device = instruction.kind and not address & (instruction.size - 1)
    if hot is not None and is_device and not instruction.device:
        instruction.device = address
        ram.stale[0] |= instruction.translation  # it can now be translated better
    if instruction.kind == STORE:
        return not bus.may_interrupt(at, address)
    return instruction.kind == LOAD or op == ops.ECALL


@core
def retire(state: State, next_pc: int, cycles: int) -> None:
    state.pc = next_pc
    state.clock += cycles
    state.instructions += 1


@core
def _load(at: MemoryMap, state: State, ram: Ram, instruction: Decoded, address: int) -> int:
    size = instruction.size & 0xFF
    if not address & (size - 1):
        value = bus.load(at, state, address, size)
    elif state.allow_misaligned and _is_in_ram(at, ram, address, size):
        value = read_bytewise(ram, address - at.RAM, size)
    else:
        return causes.MISALIGNED_LOAD
    if value == bus.REFUSED:
        return causes.LOAD_FAULT
    signed = instruction.op == ops.LB or instruction.op == ops.LH
    state.x[instruction.rd] = sign_extend(value, 8 * size) if signed else value
    return _DONE


@core
def _store(at: MemoryMap, state: State, ram: Ram, instruction: Decoded, address: int) -> int:
    size = instruction.size & 0xFF
    value = low_bytes(state.x[instruction.rs2], size)
    if not address & (size - 1):
        return _DONE if bus.store(at, state, address, size, value) else causes.STORE_FAULT
    if state.allow_misaligned and _is_in_ram(at, ram, address, size):
        write_bytewise(ram, address - at.RAM, size, value)
        return _DONE
    return causes.MISALIGNED_STORE


@core
def _is_in_ram(at: MemoryMap, ram: Ram, address: int, size: int) -> bool:
    return at.RAM <= address <= at.RAM + len(ram.bytes) - size


@core
def _access_csr(state: State, observer: Observer | None, instruction: Decoded) -> int:
    op = instruction.op
    number = instruction.imm & 0xFFF
    old = csr.read(state, number)
    writes = csr.is_written_by(op, instruction.rs1)
    if old == csr.MISSING or (writes and csr.is_read_only(number)):
        return causes.ILLEGAL_INSTRUCTION
    operand = instruction.rs1 & 31 if op >= ops.CSRRWI else state.x[instruction.rs1] & WORD
    state.x[instruction.rd] = old
    if writes:
        new = csr.changed(op, old, operand)
        csr.write(state, number, new, 1)
        if observer is not None:
            note(state, observer, CSR_WRITE, number, new, 0, SINK, False)
    return _DONE
