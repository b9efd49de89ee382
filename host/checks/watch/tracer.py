"""Going through a stretch of the run one instruction at a time, and telling each check its part."""

from collections import Counter

from host.checks.scenario import Scenario
from host.checks.watch.clobbers import Clobbers
from host.checks.watch.handlers import Handlers
from host.checks.watch.leaks import Leaks
from host.checks.watch.ledger import Ledger
from host.checks.watch.origins import Origins
from host.checks.watch.registers import (
    A1,
    FFLAGS,
    FRM,
    NAMES,
    PARTS_OF_FCSR,
    RA,
    SAVED,
    SP,
    read_op,
    registers_in,
)
from host.checks.watch.routines import Routines
from host.checks.watch.serial import Serial
from host.checks.watch.shadow import Opening, Shadow, Thread
from host.checks.watch.stack import Stack
from host.follow.batches import rows_of
from host.follow.flow import Struck
from vm import causes, isa
from vm import notes as kinds
from vm.base.units import CYCLES_PER_MS
from vm.board import Board
from vm.explain.vocabulary import vocabulary
from vm.isa import Op
from vm.machines.description import Service
from vm.notes import SINK
from vm.observer import Notes

KINDS = (
    kinds.INSTRUCTION | kinds.LOAD | kinds.STORE | kinds.TRAP | kinds.TRAP_RETURN | kinds.CSR_WRITE
)

_Effect = tuple[int, int, int]  # a note's address, value and size


class Tracer:
    def __init__(self, scenario: Scenario, board: Board, ledger: Ledger) -> None:
        self._board, self._machine, self._ledger = board, board.rom.machine, ledger
        say = vocabulary(board.hardware)
        self._pending_csr = say.number(say.pending)
        self.cpu = cpu = Shadow(board)
        self.clobbers = Clobbers(board, cpu, ledger)
        self._handlers = Handlers(scenario, board, cpu, ledger, self.clobbers)
        self._routines = Routines(board, cpu, ledger)
        self.stack = Stack(board, cpu, ledger)
        self.origins = Origins(board, cpu)
        self.leaks = Leaks(board, cpu, ledger)
        self._serial = Serial(board, cpu, ledger) if board.hardware.has_serial_input else None
        self.ops: dict[int, Op] = {}  # each instruction that has run or trapped, by pc
        self.entries: set[int] = set()  # of the routines that were called
        self._retired: set[int] = set()
        self._links: set[int] = set()  # instructions that only prepare a call
        self._code_end = 0  # no instruction that has run reaches beyond this
        self.steps = 0
        self.newest_code_at = 0  # a cycle
        self.traps: Counter[int] = Counter()  # by cause
        self.polled = 0  # the sources that the program serves or tests without a handler
        self.had_handler = False
        self._has_slept = False
        self._last_opening: Opening | None = None  # before the main code last shut the gates
        self._effect: _Effect | None = None  # of the last note

    def lasting_calls(self) -> list[int]:
        """The calls under way that can still be checked if the trace has a gap now."""
        cpu = self.cpu
        if cpu.trap or self._handlers.switches_tasks or self.stack.switched:
            return []
        return [call.pc for call in cpu.thread.calls]

    def skip(self, lasting: set[int]) -> None:
        """Go on after a gap, in which the `lasting` calls neither ended nor were made again."""
        cpu = self.cpu
        calls = [call for call in cpu.thread.calls if call.pc in lasting]
        cpu.thread, cpu.trap = Thread(calls, owned=cpu.thread.owned), None
        cpu.thread.usage.has_gap = cpu.thread.usage.is_adrift = True
        self.origins.forget()
        cpu.catch_up()
        self._last_opening = None
        self._handlers.forget()
        self.stack.forget()

    def take(self, notes: Notes) -> None:
        cpu, ledger = self.cpu, self._ledger
        self.steps += len(notes)
        for kind, cycle, pc, sp, address, value, size, register in rows_of(notes):
            if ledger.derailed:
                return
            if kind == kinds.INSTRUCTION:
                cpu.pc, cpu.cycle = pc, cycle
                self._retire(pc, address, value, 0 if register == SINK else register)
                if size and self.ops[pc].format == isa.FLOAT:  # which can only add flags
                    self._change_fcsr(*divmod(size, 32))
            elif kind == kinds.TRAP:
                previous_pc = cpu.pc
                if not value & causes.INTERRUPT:
                    self.attempt(pc, cycle)
                cpu.pc, cpu.cycle = pc, cycle
                self.traps[value] += 1
                self._handlers.enter(value, Struck(pc, sp, address), previous_pc)
                self.leaks.enter()
                if self._serial and value == causes.KEYBOARD_INTERRUPT:
                    self._serial.hear_request()
            else:
                self._effect = (address, value, size)

    def attempt(self, pc: int, cycle: int) -> None:
        """An instruction that does not retire has still used its registers."""
        self.cpu.pc, self.cpu.cycle = pc, cycle
        op = self.ops[pc] = read_op(self._board.rom, self._board.memory, pc)
        self._read(op)
        self._use(op, self._reads_of(op))

    def finish(self) -> None:
        self.stack.finish()
        self._routines.temporaries.finish()
        if self._serial:
            self._serial.finish()
        self._handlers.finish(self._retired)

    def _retire(self, pc: int, next_pc: int, value: int, rd: int) -> None:
        cpu, handlers = self.cpu, self._handlers
        if pc not in self._retired:
            self._retired.add(pc)
            self.ops[pc] = read_op(self._board.rom, self._board.memory, pc)
            self._code_end = max(self._code_end, pc + 4)
            self.newest_code_at = cpu.cycle
            self.origins.meet(pc)
            if self._begins_call(pc):
                self._links.add(pc)
        op = self.ops[pc]
        form, effect = op.format, self._effect
        self._effect = None
        if op.reads & (SAVED | self.clobbers.watched[cpu.open]) or form == isa.BARE:
            self._read(op)
        if reads := self._reads_of(op) if form == isa.BARE else op.reads:
            self._use(op, reads)
        self.origins.follow(op, rd, value, next_pc, effect)
        if cpu.trap or handlers.in_registers:
            if form == isa.JUMP_REGISTER and not rd:
                handlers.jump(op, next_pc)
            handlers.follow(op, effect[0] if effect else 0)
        elif form == isa.STORE and effect:
            handlers.in_memory.pop(effect[0], None)

        if form == isa.JUMP or form == isa.JUMP_REGISTER:
            if rd == RA:
                self.entries.add(next_pc)
                self._routines.call(next_pc, op.rs1 if pc - 4 in self._links else 0)
            elif form == isa.JUMP_REGISTER and not rd:
                self._routines.leave(next_pc, op.rs1 == RA, self.clobbers.suspects)
        elif op.width:
            if effect:
                self._access(op, *effect)
        elif isa.CSR_REGISTER <= form <= isa.BARE:
            self._system(op, effect)
        if rd:
            self._write(op, rd, value)

    def _begins_call(self, pc: int) -> bool:
        """Whether it is the first half of a `call` that goes by way of a register other than ra."""
        op = self.ops[pc]
        if op.name != "auipc" or op.rd == RA:
            return False
        second = self._board.memory.instruction_at(pc + op.size)
        return second.name == "jalr" and (second.rd, second.rs1) == (RA, op.rd)

    def _reads_of(self, op: Op) -> int:
        reads = op.reads
        if op.name == "ecall" and self._machine.services:
            names = (self._machine.service_register, *self._service().arguments)
            reads = sum(1 << NAMES.index(name) for name in names) & (1 << len(self.cpu.x)) - 1
        return reads

    def _use(self, op: Op, reads: int) -> None:
        usage, form = self.cpu.thread.usage, op.format
        if form == isa.JUMP_REGISTER and self.cpu.pc - 4 in self._links:
            return
        usage.unread &= ~reads
        if form == isa.STORE and op.rs1 == SP:
            return  # a routine may save a register without caring what is in it
        usage.inputs |= reads & ~usage.written
        usage.used |= reads & usage.written
        if form != isa.BRANCH:
            usage.spent |= reads
        if reads & usage.suspects:
            self._routines.temporaries.read(reads)

    def _read(self, op: Op) -> None:
        reads = self._reads_of(op)
        if reads & self.clobbers.watched[self.cpu.open]:
            self.clobbers.read(reads)
        if reads & SAVED:
            self._routines.read(reads)

    def _write(self, op: Op, register: int, value: int) -> None:
        cpu = self.cpu
        if value < 0:  # a float's
            value += 1 << 64
        if register == SP:
            if self.stack.move(op, value):
                self.leaks.forget()
        elif SAVED >> register & 1:
            self._routines.write(register)
        if cpu.pc in self._links:
            cpu.thread.before_link = cpu.x[register]
        else:
            usage, bit = cpu.thread.usage, 1 << register
            usage.written |= bit
            usage.own |= bit
            usage.unread |= bit
            usage.spent &= ~bit
            usage.suspects &= ~bit
            usage.setters[register] = cpu.pc
        if cpu.thread.clobbered:
            cpu.thread.clobbered.pop(register, None)
        cpu.x[register], cpu.writers[register], cpu.written[register] = value, cpu.pc, cpu.cycle

    def _change_fcsr(self, frm: int, fflags: int) -> None:
        cpu = self.cpu
        cpu.devices.state.fflags = fflags
        for register, value in ((FRM, frm), (FFLAGS, fflags)):
            if cpu.x[register] != value:
                cpu.x[register] = value
                cpu.writers[register], cpu.written[register] = cpu.pc, cpu.cycle

    def _access(self, op: Op, address: int, value: int, size: int) -> None:
        cpu, memory, is_store = self.cpu, self._board.memory, op.format == isa.STORE
        if op.format == isa.ATOMIC:
            is_store = op.stores
        if memory.start <= address < memory.end:
            if is_store:
                self.stack.store(op, address)
                if address < self._code_end:
                    self._forget_code(address, size)
            else:
                self.stack.load(op, address)
            return
        devices = cpu.devices
        served = devices.source_served(is_store, address, value)
        is_timer = address & ~4 == self._board.at.MTIMECMP
        if cpu.trap:
            self._handlers.serve(served)
        elif served == causes.KEYBOARD_BIT and not is_store:
            self.polled |= served
        elif is_timer and self._has_slept and 0 < cpu.deadline <= cpu.cycle:
            self.polled |= causes.TIMER_BIT
        if devices.may_interrupt(address):
            if self._serial:
                self._serial.access(is_store, address, value, size)
            if is_store:
                devices.store(cpu.cycle, address, value, size)
                self._update_gates()

    def _forget_code(self, address: int, size: int) -> None:
        """Rewritten code is decoded again."""
        step = self._board.rom.hardware.alignment
        self._retired.difference_update(range((address & -step) + step - 4, address + size, step))

    def _system(self, op: Op, effect: _Effect | None) -> None:
        cpu = self.cpu
        if op.csr is not None:
            if op.csr == self._pending_csr and op.rd and not cpu.trap:
                self.polled = ~0
            if effect:
                cpu.devices.write_csr(*effect[:2])
                if op.csr in PARTS_OF_FCSR:
                    self._change_fcsr(cpu.devices.state.frm, cpu.devices.state.fflags)
                    for register in registers_in(PARTS_OF_FCSR[op.csr]):
                        cpu.thread.clobbered.pop(register, None)
                self.had_handler |= bool(cpu.devices.state.mtvec)
                self._update_gates()
        elif op.ends_trap and effect:
            if self._serial:
                self._serial.leave()
            self.leaks.leave(effect[0])
            self._handlers.leave(*effect)
        elif op.name == "wfi":
            self._has_slept = True
            self.origins.sleep(self._last_opening)
        elif op.name == "ecall" and self._service().name == "time":  # its note tells only of a0
            self._write(op, A1, cpu.cycle // CYCLES_PER_MS >> 32)
        elif op.name == "ecall" and self._service().name.startswith("ask for"):
            cpu.thread.clobbered.pop(A1, None)  # it now holds the dialog's status

    def _service(self) -> Service:
        number = self.cpu.x[isa.REGISTERS[self._machine.service_register]]
        return self._machine.services.get(number, Service("unknown"))

    def _update_gates(self) -> None:
        cpu = self.cpu
        before = cpu.window()
        cpu.update_gates()
        if cpu.open and not before.sources:
            self._handlers.gates_opened()
        elif before.sources and not cpu.open and not cpu.trap:
            self._last_opening = before
