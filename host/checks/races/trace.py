"""Following the interrupted code, instruction by instruction, and where its values come from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np

from host.checks.races import work
from host.checks.races.intrusion import Alteration, Intrusion, come_back, is_back, shared_csrs
from host.checks.races.replay import Replay
from host.follow.batches import rows_of
from vm import causes, isa
from vm.base.floats import float_text
from vm.isa import WORD
from vm.notes import CSR_WRITE, FIRST_FLOAT, IDLE, INSTRUCTION, LOAD, SINK, STORE, TRAP, TRAP_RETURN
from vm.observer import Notes, Watch

_FIRST_BURST = 48  # busy cycles; most questions are settled within a few instructions
_LONGEST_BURST = 4096
_MOST_NOTES = 20_000  # kept of one intrusion, besides those that are awaited
_MOST_INTRUSIONS = 400  # in one trace; a long sleep could bring millions


_SP, _A0, _A1 = (isa.REGISTERS[name] for name in ("sp", "a0", "a1"))
_RESULTS = (_A0, _A1, *(FIRST_FLOAT + isa.FLOAT_REGISTERS[name] for name in ("fa0", "fa1")))
_CLOCK_HALVES: dict[int | None, int] = {
    isa.CSRS[name + suffix]: offset
    for name in ("time", "cycle", "mcycle")
    for suffix, offset in (("", 0), ("h", 4))
}


Origins = frozenset[int]  # the steps whose loads a value was computed from
_NONE: Origins = frozenset()
_Access = tuple[int, int, int, int]  # a kind, an address, a value and a size


def clock_half(op: isa.Op) -> int | None:
    """If it only reads the clock from a CSR, the offset of the same half in MTIME."""
    is_read = op.format == isa.CSR_REGISTER and op.rd and not op.rs1
    return _CLOCK_HALVES.get(op.csr) if is_read else None


def _inputs(op: isa.Op) -> tuple[int, ...]:
    """The registers whose values it uses. An address does not count, and a result does."""
    if op.format == isa.FLOAT or op.fs2 is not None:
        floats = tuple(FIRST_FLOAT + n for n in (op.fs1, op.fs2, op.fs3) if n is not None)
        return floats or (op.rs1,)
    if op.is_ret or op.name == "ecall":
        return _RESULTS if op.is_ret else (_A0,)
    has_address = op.width or op.format == isa.JUMP_REGISTER
    return (op.rs2,) if has_address else (op.rs1, op.rs2)


@lru_cache(maxsize=8192)
def _studied(code: bytes, extensions: str) -> tuple[isa.Op, tuple[int, ...], int | None]:
    """The instruction that begins `code`, its inputs, and the half of the clock that it reads."""
    op = isa.decode(int.from_bytes(code, "little"), extensions)
    return op, _inputs(op), clock_half(op)


def shown(value: int) -> str:
    return str(value) if value < 0x10000 else f"0x{value:08x}"


@dataclass(slots=True)
class Step:
    """An instruction. An atomic one that loads and stores is two steps, with the same cycle."""

    number: int
    pc: int
    cycle: int
    op: isa.Op
    origins: Origins  # of the values that it uses
    depth: int  # of calls, from 0 at the start of the trace
    caller: int  # the call that it runs under, or 0 if that was before the trace
    sp: int  # after it
    kind: int = 0  # LOAD or STORE; a read of a CSR that shows the clock counts as a load
    address: int = 0
    value: int = 0
    size: int = 0
    aimed_by: Origins = _NONE  # the origins of its address
    slept: bool = False
    written: int = 0  # to a CSR, whose old value is `value`

    @property
    def reads(self) -> bool:
        return self.kind == LOAD

    @property
    def writes(self) -> bool:
        return self.kind == STORE

    @property
    def branches(self) -> bool:
        return self.op.format == isa.BRANCH

    @property
    def has_effect(self) -> bool:
        """Whether what it does outlives its routine."""
        return self.op.name == "ecall" or (self.writes and not self.op.on_stack)

    @property
    def replaces_stack(self) -> bool:
        return self.op.rd == _SP and (self.op.rs1 != _SP or self.reads)

    def show(self, value: int) -> str:
        """A value of the kind that it loads or stores."""
        is_float = self.op.fd is not None or self.op.fs2 is not None
        return float_text(value, self.size) if is_float else shown(value)

    def overlaps(self, other: "Step") -> bool:
        return (
            self.address < other.address + other.size and other.address < self.address + self.size
        )


class Trace:
    """What the machine does from where it stands. It runs only as far as it is asked about."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.steps: list[Step] = []
        self.intrusions: list[Intrusion] = []
        self.awaited: Watch | None = None  # once another task has done this, its turn is ended
        self.on_trap: Callable[[], None] | None = None
        self.step_by_step = False
        self.has_faulted = False  # in an intrusion
        self._registers = [_NONE] * (FIRST_FLOAT + 32)
        self._memory: dict[int, Origins] = {}
        self._callers: list[int] = []
        self._depth = 0
        self._burst = _FIRST_BURST
        self._over = False
        self._goal: int | None = None

    def run_to(self, cycle: int) -> None:
        while not self._over and self.replay.state.clock < cycle:
            self._advance(cycle)

    def lead_up_to(self, cycle: int) -> None:
        """Like `run_to`, but `cycle` may be in a handler or another task."""
        self._goal = cycle
        self.run_to(cycle)
        self._goal = None

    def after(self, step: Step, limit: int) -> Iterator[Step]:
        """Up to `limit` of the steps that follow."""
        for number in count(step.number + 1):
            # One step ahead, because only what follows a `wfi` tells whether it slept.
            while number + (not self.step_by_step) >= len(self.steps) and not self._over:
                self._advance(None)
            if number >= len(self.steps) or number > step.number + limit:
                return
            yield self.steps[number]

    def next_intrusion(self, limit: int) -> Intrusion | None:
        """Run to its end, if it begins within `limit` steps."""
        known, last = len(self.intrusions), len(self.steps) + limit
        while len(self.intrusions) == known and len(self.steps) < last and not self._over:
            self._advance(None)
        return self.intrusions[known] if len(self.intrusions) > known else None

    def holds(self, load: Step) -> bool:
        """Whether anything worked out from that load is still in a register or in memory."""
        return any(load.number in held for held in (*self._registers, *self._memory.values()))

    def between(self, first: Step, last: Step) -> list[Intrusion]:
        return [i for i in self.intrusions if first.number < i.before_step <= last.number]

    def change(self, access: Step, first: Step, last: Step) -> Alteration | None:
        """What intrusions between two steps did to the bytes of `access`."""
        changes = [i.change(access.address, access.size) for i in self.between(first, last)]
        made = [change for change in changes if change]
        if not made or made[0].old == made[-1].new:
            return None
        return made[-1]._replace(old=made[0].old)

    def _advance(self, bound: int | None) -> None:
        replay, batches = self.replay, list[Notes]()
        replay.observe(log=INSTRUCTION | LOAD | STORE | CSR_WRITE | IDLE, stop=TRAP)
        replay.observation.on_notes = batches.append
        if bound is None:
            stop = replay.run(replay.horizon, 1 if self.step_by_step else self._burst)
            self._burst = min(2 * self._burst, _LONGEST_BURST)
        else:
            stop = replay.run(bound)
        is_late = replay.state.clock >= replay.horizon
        self._over = is_late or stop.reason not in ("time", "breakpoint")
        accesses: list[_Access] = []
        written = 0
        for batch in batches:
            replay.work.spend(work.STEP * len(batch))
            for kind, cycle, pc, sp, address, value, size, register in rows_of(batch):
                if kind in (LOAD, STORE):
                    accesses.append((kind, address, value % 2**64, size))
                elif kind == INSTRUCTION:
                    self._add(pc, cycle, sp, register, value, accesses)
                    accesses.clear()
                    self.steps[-1].written, written = written, 0
                elif kind == CSR_WRITE:
                    written = value
                elif kind == IDLE:
                    self._fall_asleep()
                elif value & causes.INTERRUPT:
                    self._sit_out(value, pc, sp)
        if stop.reason == "asleep":
            self._fall_asleep()

    def _fall_asleep(self) -> None:
        if self.steps and self.steps[-1].op.name == "wfi":
            self.steps[-1].slept = True

    def _add(
        self, pc: int, cycle: int, sp: int, rd: int, result: int, accesses: list[_Access]
    ) -> None:
        board = self.replay.board
        op, inputs, half = _studied(board.memory.read(pc, 4), board.hardware.extensions)
        if half is not None:
            accesses = [(LOAD, board.at.MTIME + half, result, 4)]
        elif not op.width and accesses:  # a service's: no one value is loaded or stored
            accesses = [(0, *accesses[-1][1:])]
        used = _NONE
        for register in inputs:
            if more := self._registers[register]:
                used = used | more if used else more
        caller = self._callers[-1] if self._callers else 0
        origins = _NONE if op.name == "sc.w" else used  # of its result
        for access in accesses or [(0, 0, 0, 0)]:
            step = Step(len(self.steps), pc, cycle, op, used, self._depth, caller, sp, *access)
            if op.width:
                step.aimed_by = self._registers[op.rs1]
            self.steps.append(step)
            if step.reads:
                origins = self._memory.get(step.address, _NONE) | {step.number}
                if op.name != "amoswap.w" or rd != SINK:  # a swap that keeps nothing just stores
                    used |= origins
            elif step.writes:
                self._memory[step.address] = used
                if step.size == 8:  # its halves may be loaded one by one
                    self._memory[step.address + 4] = used
            elif op.csr is not None:
                step.value, origins = result, frozenset([step.number])
        if op.format in (isa.JUMP, isa.JUMP_REGISTER):
            self._follow_jump(pc, op)
        if len(origins) > 32:  # a long sum: the oldest loads and the newest are those asked about
            ordered = sorted(origins)
            origins = frozenset(ordered[:16] + ordered[-8:])
        self._registers[rd] = _NONE if rd == _SP else origins  # a stack is no one's shared data

    def _follow_jump(self, pc: int, op: isa.Op) -> None:
        if op.is_call:
            self._callers.append(pc)
            self._depth += 1
        elif op.is_ret:
            del self._callers[-1:]
            self._depth -= 1

    def _sit_out(self, cause: int, pc: int, sp: int) -> None:
        """Run until the interrupted code is about to go on."""
        replay = self.replay
        batches: list[Notes] = []
        kept = 0

        def keep(notes: Notes) -> None:
            nonlocal kept
            batches.append(notes)
            kept += len(notes)
            if kept > _MOST_NOTES:
                replay.observe(log=TRAP | TRAP_RETURN if kept < 2 * _MOST_NOTES else 0)

        if self.on_trap:
            self.on_trap()
        held = replay.state.x[:32]
        start, found = replay.board.snapshot(), shared_csrs(replay, is_in_trap=True)
        replay.observe(log=LOAD | STORE | CSR_WRITE | TRAP | TRAP_RETURN)
        replay.listen(keep)
        replay.observation.set_breakpoints([pc])
        if self._goal is None:
            outcome = come_back(replay, pc, sp, self.awaited)
            self._over, self.has_faulted = outcome != "back", outcome == "fault"
        elif replay.run(self._goal).reason != "breakpoint" or not is_back(replay, pc, sp):
            # The goal is in this intrusion, so follow that instead.
            replay.observation.set_breakpoints([])
            replay.board.restore(start)
            self._forget()
            return
        replay.observation.set_breakpoints([])
        replay.observation.set_watches([])
        if batches:
            accesses, end = np.concatenate(batches), replay.board.snapshot()
            csrs = (found, shared_csrs(replay, is_in_trap=False))
            pairs = enumerate(zip(held, held if self._over else replay.state.x[:32], strict=True))
            changed = {n: (old & WORD, new & WORD) for n, (old, new) in pairs if (old ^ new) & WORD}
            self.intrusions.append(
                Intrusion(len(self.steps), cause, (pc, sp), accesses, start, end, csrs, changed)
            )
            self.has_faulted |= self._over and self.intrusions[-1].has_exception
        self._over |= len(self.intrusions) >= _MOST_INTRUSIONS

    def _forget(self) -> None:
        self.steps.clear()
        self.intrusions.clear()
        self._registers = [_NONE] * len(self._registers)
        self._memory.clear()
        self._callers.clear()
