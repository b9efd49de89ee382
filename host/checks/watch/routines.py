"""calling-convention: a routine returns with sp changed, or spoils what its caller relies on."""

from itertools import islice

from host.checks.watch.ledger import Ledger
from host.checks.watch.registers import (
    FLOATS,
    NAMES,
    SAVED,
    SP,
    registers_in,
    show_in,
)
from host.checks.watch.shadow import Call, LostRegister, Shadow, Usage
from host.checks.watch.temporaries import Temporaries
from host.checks.wording import name_routine
from host.follow.flow import count_ended
from vm.base.floats import SAVE_IT_WHOLE, is_cut_to_single
from vm.board import Board
from vm.explain.report import word_text

_MOST_CALLS = 4096
_SEARCHED = 256  # calls that a `ret` may pass over


class Routines:
    def __init__(self, board: Board, cpu: Shadow, ledger: Ledger) -> None:
        self._rom, self._memory, self._cpu, self._ledger = board.rom, board.memory, cpu, ledger
        # For each register, the cycle of the innermost call that took its caller's value as input.
        self._taken_by = [-1] * len(NAMES)
        self._saved = [register for register in registers_in(SAVED) if register < len(cpu.x)]
        self.temporaries = Temporaries(board, cpu, ledger)
        self._global = 0  # registers that some routine updates for its caller, by design

    def call(self, entry: int, via: int) -> None:
        """`via` is a register in which the instruction before has built the address, or 0."""
        cpu, thread = self._cpu, self._cpu.thread
        if len(thread.calls) == _MOST_CALLS:
            del thread.calls[: _MOST_CALLS // 2]
        call = Call(cpu.pc, entry, cpu.cycle, cpu.x[:], thread.owned, thread.lost, thread.usage)
        thread.calls.append(call)
        thread.usage = Usage()
        if via and thread.before_link is not None:  # RARS's `call` spoils t1 all by itself
            call.x[via], bit = thread.before_link, 1 << via
            thread.usage = Usage(used=bit, written=bit, spent=bit, setters={via: cpu.pc})
        thread.returned_to = None

    def read(self, registers: int) -> None:
        cpu, thread = self._cpu, self._cpu.thread
        for register in registers_in(registers & SAVED):
            if thread.calls and cpu.written[register] < thread.calls[-1].cycle:
                self._taken_by[register] = thread.calls[-1].cycle
            if register in thread.lost and not self._global >> register & 1:
                self._report_loss(thread.lost[register])
                self.write(register)

    def write(self, register: int) -> None:
        thread = self._cpu.thread
        thread.owned |= 1 << register
        if register in thread.lost:
            thread.lost = {r: change for r, change in thread.lost.items() if r != register}

    def leave(self, target: int, is_ret: bool, excused: int) -> None:
        """A jump that may be a return. `excused` are the registers that handlers change."""
        cpu, thread = self._cpu, self._cpu.thread
        calls = thread.calls
        searched = islice(reversed(calls), _SEARCHED if is_ret else 1)
        if not (ended := count_ended(self._memory, searched, target)):
            if is_ret and calls and target == thread.returned_to and not thread.usage.is_adrift:
                self._report_lost_way(calls[-1], target)
            return
        call = calls[-ended]
        for _ in range(ended - 1):  # each was a `jal` used as a goto
            inner, thread.usage = thread.usage, calls.pop().usage
            thread.usage.take_in(inner, inner.written)
        inner, thread.usage = thread.usage, calls.pop().usage
        self.temporaries.leave(call, inner)
        thread.returned_to = target
        if cpu.x[SP] != call.x[SP]:
            self._report_sp(call)
        changed = sum(1 << r for r in self._saved if cpu.x[r] != call.x[r]) & ~excused
        lost = dict(call.lost) if changed else call.lost
        for register in registers_in(changed):
            lost.pop(register, None)
            if self._taken_by[register] >= call.cycle:
                self._global |= 1 << register
            elif call.owned >> register & 1:
                deeper = thread.lost.get(register)
                before, after, writer = call.x[register], cpu.x[register], cpu.writers[register]
                lost[register] = deeper or LostRegister(register, before, after, writer, cpu.pc)
        thread.owned, thread.lost = call.owned & ~changed, lost

    def _report_loss(self, change: LostRegister) -> None:
        cpu, name = self._cpu, NAMES[change.register]
        before, after = (
            show_in(self._rom, change.register, value) for value in (change.before, change.after)
        )
        message = (
            f"the routine returns with {name} changed from {before} to {after}, and its caller "
            "goes on to use it"
        )
        f, a = ("f", "an") if FLOATS >> change.register & 1 else ("", "a")
        fix = (
            f"{f}s0 to {f}s11 belong to the caller: save {name} on the stack and load it before "
            f"`ret`, or use {a} {f}t register. A result goes in {f}a0"
        )
        if is_cut_to_single(change.before, change.after):
            fix = SAVE_IT_WHOLE
        others = [(change.writer, f"{name} is last written here"), (cpu.pc, "and used here")]
        at = change.left_at
        self._ledger.add("calling-convention", at, cpu.cycle, message, fix, others, "values")

    def _report_sp(self, call: Call) -> None:
        cpu = self._cpu
        gap = cpu.x[SP] - call.x[SP]
        message = (
            f"{name_routine(self._rom, call.entry)} returns with sp {abs(gap)} bytes "
            f"{'higher' if gap > 0 else 'lower'} than it was called with ({word_text(call.x[SP])})"
        )
        fix = "give back exactly what was taken from sp, on every path to `ret`"
        others = [(cpu.writers[SP], "sp is last moved here"), (call.pc, "the call is here")]
        self._ledger.add("calling-convention", cpu.pc, cpu.cycle, message, fix, others, "control")

    def _report_lost_way(self, call: Call, target: int) -> None:
        cpu = self._cpu
        name = name_routine(self._rom, call.entry)
        message = f"{name} returns into itself, because a call in it overwrote ra"
        fix = "save ra on the stack before the call, and load it before `ret`"
        others = [(self._memory.before(target), "this call overwrites ra")]
        self._ledger.add("calling-convention", cpu.pc, cpu.cycle, message, fix, others, "control")
