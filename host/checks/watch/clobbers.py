"""clobbered-register: a handler changes a register that the code it can interrupt relies on.

A change is a bug once code reads the register, either with the changed value still in it, or at
a point where the same interrupt could have come just before.
"""

from collections import defaultdict
from typing import NamedTuple

from host.checks.watch.ledger import Harm, Ledger
from host.checks.watch.shadow import (
    A0,
    A1,
    SP,
    LostRegister,
    Opening,
    Shadow,
    Trap,
    registers_in,
    show,
)
from vm import causes
from vm.causes import SOURCES
from vm.isa import REGISTER_NAMES, Op

_TEMPORARIES = sum(1 << n for n, name in enumerate(REGISTER_NAMES) if name[0] == "t")
_UNFORESEEN = (causes.TIMER_BIT, causes.KEYBOARD_BIT)  # a software interrupt comes when asked for


class _Use(NamedTuple):
    pc: int
    value: int
    window: Opening


def name_handler(cause: int) -> str:
    if cause in SOURCES:
        return f"the {SOURCES[cause].name} handler"
    return f"the {'`ecall`' if cause == causes.ENVIRONMENT_CALL else 'exception'} handler"


class Clobbers:
    def __init__(self, cpu: Shadow, ledger: Ledger) -> None:
        self._cpu, self._ledger = cpu, ledger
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
        for register in registers_in(_promised(trap, trapped)):
            before, after = trap.x[register], cpu.x[register]
            if before == after:
                continue
            # A switch of tasks that leaves a register out has no instruction to blame but `mret`.
            writer = cpu.writers[register] if cpu.written[register] >= by.cycle else cpu.pc
            change = LostRegister(register, before, after, writer, cpu.pc, by.cause)
            if register == SP and not by.changed_stacks:
                self._report(change, f"{_changes(change)} and returns", [], "control")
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
                message = f"{_changes(change)}, and the interrupted code goes on to use it"
                others = [(cpu.pc, f"{REGISTER_NAMES[register]} is used here")]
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
        habit, use, name = self._habits[key], self._uses.pop(key), REGISTER_NAMES[register]
        if habit.after == use.value:
            return
        message = (
            f"{name_handler(habit.cause)} leaves {show(habit.after)} in {name}, and can interrupt "
            f"code that still needs the {show(use.value)} it has there"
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
        name = REGISTER_NAMES[change.register]
        fix = (
            f"save {name} when the handler starts, and load it from the same place before `mret`. "
            "An interrupt is not a call: even t and a registers must come back as they were"
        )
        if change.register == SP:
            fix = "before `mret`, give back exactly what the handler took from sp, on every path"
        cycle, event = (window.cycle, window.event(source)) if window else (self._cpu.cycle, None)
        missing_save = (change.register, change.left_at)  # however many instructions write it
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


def _changes(change: LostRegister) -> str:
    return (
        f"{name_handler(change.cause)} changes {REGISTER_NAMES[change.register]} from "
        f"{show(change.before)} to {show(change.after)}"
    )


def _promised(trap: Trap, trapped: Op) -> int:
    """The registers that must come back. The handler of an exception may answer in some."""
    if trap.is_interrupt:
        return ~0
    if trap.cause == causes.ENVIRONMENT_CALL:
        return ~(1 << A0 | 1 << A1)
    return (_TEMPORARIES | 1 << SP) & ~(1 << trapped.rd)
