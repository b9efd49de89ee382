"""clobbered-register: a handler changes a register that the code it can interrupt relies on.

A change is a bug once code reads the register, either with the changed value still in it, or at
a point where the same interrupt could have come just before.
"""

from collections import defaultdict
from typing import NamedTuple

from host.checks.watch.ledger import Harm, Ledger
from host.checks.watch.registers import (
    FFLAGS,
    FLOATS,
    FRM,
    NAMES,
    RESULTS,
    SP,
    TEMPORARIES,
    registers_in,
    show_in,
    written_by,
)
from host.checks.watch.shadow import LostRegister, Opening, Shadow, Trap
from host.checks.wording import name_handler
from vm import causes
from vm.base.floats import SAVE_IT_WHOLE, is_cut_to_single
from vm.board import Board
from vm.explain.vocabulary import vocabulary
from vm.isa import Op
from vm.notes import FIRST_FLOAT

_UNFORESEEN = (causes.TIMER_BIT, causes.KEYBOARD_BIT)  # a software interrupt comes when asked for


class _Use(NamedTuple):
    pc: int
    value: int
    window: Opening


class Clobbers:
    def __init__(self, board: Board, cpu: Shadow, ledger: Ledger) -> None:
        self._rom, self._memory, self._cpu, self._ledger = board.rom, board.memory, cpu, ledger
        self.suspects = 0  # the registers that some handler has changed
        self._habits: dict[tuple[int, int], LostRegister] = {}  # by register and source's bit
        self._uses: dict[tuple[int, int], _Use] = {}  # likewise
        # For each set of open sources, the registers whose reading could tell something new.
        self.watched: defaultdict[int, int] = defaultdict(lambda: ~0)

    def resume(self, trap: Trap, trapped: Op, by: Trap) -> None:
        """The handler of `by` goes back to the code that `trap` interrupted."""
        cpu = self._cpu
        if cpu.x == trap.x:
            return
        promised = _promised(trap, trapped) & (1 << len(cpu.x)) - 1
        if not (trap.had_floats and cpu.devices.floats_are_on):
            promised &= ~FLOATS  # a kernel may put them back only when the task next asks for them
        for register in registers_in(promised):
            before, after = trap.x[register], cpu.x[register]
            if before == after or (not before and is_cut_to_single(before, after)):
                continue  # one that was never used may be kept as a single
            # A switch of tasks that leaves a register out has no instruction to blame but `mret`.
            writer = cpu.writers[register] if cpu.written[register] >= by.cycle else cpu.pc
            change = LostRegister(register, before, after, writer, cpu.pc, by.cause)
            if register == SP and not by.changed_stacks:
                self._report(change, f"{self._changes(change)} and returns", [], "control")
            trap.interrupted.clobbered.setdefault(register, change)
            self.suspects |= 1 << register
            for sources in self.watched:
                self.watched[sources] |= 1 << register
            if by is trap and trap.bit in _UNFORESEEN:
                self._habits.setdefault((register, trap.bit), change)
                self._check_window(register, trap.bit)

    def read(self, registers: int) -> None:
        cpu = self._cpu
        for register in registers_in(registers & self.watched[cpu.open]):
            if change := cpu.thread.clobbered.pop(register, None):
                message = f"{self._changes(change)}, and the interrupted code goes on to use it"
                others = [(cpu.pc, f"{NAMES[register]} is used here")]
                self._report(change, message, others, "control" if register == SP else "values")
            for bit in _UNFORESEEN:
                if cpu.open & bit:
                    self._uses.setdefault(
                        (register, bit), _Use(cpu.pc, cpu.x[register], cpu.window())
                    )
                    self._check_window(register, bit)
        self.watched[cpu.open] &= ~registers | self.suspects

    def _check_window(self, register: int, bit: int) -> None:
        key = (register, bit)
        if key not in self._habits or key not in self._uses:
            return
        habit, use, name = self._habits[key], self._uses.pop(key), NAMES[register]
        after = habit.after
        if register == FFLAGS and not habit.before & ~after:  # arithmetic only adds flags
            after = use.value | after & ~habit.before
        if after == use.value:
            return
        left, needed = (show_in(self._rom, register, value) for value in (after, use.value))
        message = (
            f"{name_handler(self._rom, habit.cause)} leaves {left} in {name}, and can interrupt "
            f"code that still needs the {needed} it has there"
        )
        others = [(use.pc, f"an interrupt just before this changes the {name} that it uses")]
        self._report(habit, message, others, "none", use.window, bit)

    def _report(
        self,
        change: LostRegister,
        message: str,
        others: list[tuple[int, str]],
        harm: Harm,
        window: Opening | None = None,
        source: int = 0,
    ) -> None:
        cycle, event = (window.cycle, window.event(source)) if window else (self._cpu.cycle, None)
        missing_save = (change.register, change.left_at)  # however many instructions write it
        fix = _fix_for(change, vocabulary(self._rom.machine).ret)
        if self._is_for_others(change):
            name = NAMES[change.register]
            fix += (
                f"\nif the handler sets {name} for the main code on purpose, saving it would undo "
                "that: pass the value in a variable in `.data` instead"
            )
        self._ledger.add(
            "clobbered-register",
            change.writer,
            cycle,
            message,
            fix,
            others,
            harm,
            event,
            missing_save,
        )

    def _is_for_others(self, change: LostRegister) -> bool:
        """Whether the handler works out a value of which it makes no use itself."""
        write, register = self._memory.instruction_at(change.writer), change.register
        if not 0 < write.rd == register > SP or write.width or write.csr is not None:
            return False
        rest = self._memory.reachable(change.writer + write.size)
        return not any(op.reads >> register & 1 or op.is_ret or op.name == "ecall" for op in rest)

    def _changes(self, change: LostRegister) -> str:
        rom, register = self._rom, change.register
        return (
            f"{name_handler(rom, change.cause)} changes {NAMES[register]} from "
            f"{show_in(rom, register, change.before)} to {show_in(rom, register, change.after)}"
        )


def _fix_for(change: LostRegister, ret: str) -> str:
    name = NAMES[change.register]
    if change.register == SP:
        return f"before `{ret}`, give back exactly what the handler took from sp, on every path"
    if change.register in (FRM, FFLAGS):
        return (
            f"{name} is a part of fcsr: read that with `frcsr` when the handler starts, and put it "
            f"back with `fscsr` before `{ret}`"
        )
    if is_cut_to_single(change.before, change.after):
        return SAVE_IT_WHOLE
    why = "An interrupt is not a call: even t and a registers must come back as they were"
    if change.cause == causes.USER_CALL:
        why = "A system call may answer in a0 and a1, and must leave the rest as they were"
    elif change.register >= FIRST_FLOAT:
        why = "The code that it interrupts uses the same float registers"
    return (
        f"save {name} when the handler starts, and load it from the same place before `{ret}`. "
        + why
    )


def _promised(trap: Trap, trapped: Op) -> int:
    """The registers that must come back. The handler of an exception may answer in some."""
    if trap.is_interrupt:
        return ~0
    if trap.cause in (causes.ENVIRONMENT_CALL, causes.USER_CALL):
        return ~RESULTS
    return (TEMPORARIES | 1 << SP) & ~(1 << written_by(trapped))
