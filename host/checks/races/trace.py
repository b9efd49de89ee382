"""Following the interrupted code, instruction by instruction, and where its values come from.

Whatever runs from an interrupt until that code goes on, other tasks included, is one intrusion.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from host.checks.races.replay import Replay
from host.checks.wording import name_handler
from host.follow.batches import rows_of
from vm import causes, isa
from vm.base.floats import float_text
from vm.board import Snapshot
from vm.isa import WORD
from vm.notes import FIRST_FLOAT, IDLE, INSTRUCTION, LOAD, SINK, STORE, TRAP, TRAP_RETURN
from vm.observer import Notes

_FIRST_BURST = 48  # busy cycles; most questions are settled within a few instructions
_LONGEST_BURST = 4096
_LONGEST_INTRUSION = 4_000_000  # busy cycles, and more to catch up with the ticks of a stall
_LONGEST_CATCHING_UP = 40_000_000
_MOST_NOTES = 150_000  # kept of one intrusion
_MOST_INTRUSIONS = 400  # in one trace; a long sleep could bring millions
_MOST_PASSES = 2000  # of other tasks through the instruction at which this one waits

_SP, _A0, _A1 = (isa.REGISTERS[name] for name in ("sp", "a0", "a1"))
_RESULTS = (_A0, _A1, *(FIRST_FLOAT + isa.FLOAT_REGISTERS[name] for name in ("fa0", "fa1")))
_CLOCK_HALVES: dict[int | None, int] = {
    isa.CSRS[name + suffix]: offset
    for name in ("time", "cycle", "mcycle")
    for suffix, offset in (("", 0), ("h", 4))
}

ANOTHER_TASK = "another task"

Origins = frozenset[int]  # the steps whose loads a value was computed from
_NONE: Origins = frozenset()
_Access = tuple[int, int, int, int]  # a kind, an address, a value and a size


def clock_half(op: isa.Op) -> int | None:
    """If it only reads the clock from a CSR, the offset of the same half in MTIME."""
    is_read = op.format == isa.CSR_REGISTER and op.rd and not op.rs1
    return _CLOCK_HALVES.get(op.csr) if is_read else None


def _inputs(op: isa.Op) -> tuple[int, ...]:
    """The registers whose values it uses. An address does not count, and a result does."""
    if op.format in (isa.R_TYPE, isa.I_TYPE, isa.SHIFT, isa.BRANCH):
        return op.rs1, op.rs2
    if op.format == isa.FLOAT or op.fs2 is not None:
        floats = tuple(FIRST_FLOAT + n for n in (op.fs1, op.fs2, op.fs3) if n is not None)
        return floats or (op.rs1,)
    return _RESULTS if op.is_ret else (_A0,) if op.name == "ecall" else (op.rs2,)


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

    @property
    def reads(self) -> bool:
        return self.kind == LOAD

    @property
    def writes(self) -> bool:
        return self.kind == STORE

    @property
    def branches(self) -> bool:
        return self.op.format == isa.BRANCH

    def show(self, value: int) -> str:
        """A value of the kind that it loads or stores."""
        is_float = self.op.fd is not None or self.op.fs2 is not None
        return float_text(value, self.size) if is_float else shown(value)

    def overlaps(self, other: "Step") -> bool:
        return (
            self.address < other.address + other.size and other.address < self.address + self.size
        )


class Alteration(NamedTuple):
    old: int
    new: int
    pc: int  # the store that made it
    by: str  # such as "the timer handler"


class Intrusion(NamedTuple):
    before_step: int
    cause: int
    accesses: Notes
    start: Snapshot
    end: Snapshot

    @property
    def name(self) -> str:
        return name_handler(self.start.rom, self.cause)

    def touching(self, kind: int, address: int, size: int) -> Notes:
        notes = self.accesses
        overlap = (notes["address"] < address + size) & (notes["address"] + notes["size"] > address)
        return np.compress(overlap & (notes["kind"] == kind), notes)

    def change(self, address: int, size: int) -> Alteration | None:
        old, new = self.start.value_at(address, size), self.end.value_at(address, size)
        if old == new:
            return None
        stores = self.touching(STORE, address, size)
        if not len(stores):  # it came after the notes that were kept
            return Alteration(old, new, 0, self.name)
        control = self.accesses[self.accesses["cycle"] < stores[-1]["cycle"]]
        control = control[control["kind"] & (LOAD | STORE) == 0]
        in_task = len(control) and control[-1]["kind"] != TRAP
        return Alteration(old, new, int(stores[-1]["pc"]), ANOTHER_TASK if in_task else self.name)


class Trace:
    """What the machine does from where it stands. It runs only as far as it is asked about."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.steps: list[Step] = []
        self.intrusions: list[Intrusion] = []
        self._registers = [_NONE] * (FIRST_FLOAT + 32)
        self._memory: dict[int, Origins] = {}
        self._callers: list[int] = []
        self._depth = 0
        self._burst = _FIRST_BURST
        self._over = False

    def run_to(self, cycle: int) -> None:
        while not self._over and self.replay.state.clock < cycle:
            self._advance(cycle)

    def after(self, step: Step, limit: int) -> Iterator[Step]:
        """Up to `limit` of the steps that follow."""
        for number in count(step.number + 1):
            # One step ahead, because only what follows a `wfi` tells whether it slept.
            while number + 1 >= len(self.steps) and not self._over:
                self._advance(None)
            if number >= len(self.steps) or number > step.number + limit:
                return
            yield self.steps[number]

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
        replay.observe(log=INSTRUCTION | LOAD | STORE | IDLE, stop=TRAP)
        replay.observation.on_notes = batches.append
        if bound is None:
            stop = replay.board.run(busy_cycles=self._burst)
            self._burst = min(2 * self._burst, _LONGEST_BURST)
        else:
            stop = replay.board.run(bound)
        self._over = stop.reason not in ("time", "breakpoint")
        accesses: list[_Access] = []
        for batch in batches:
            for kind, cycle, pc, sp, address, value, size, register in rows_of(batch):
                if kind in (LOAD, STORE):
                    accesses.append((kind, address, value % 2**64, size))
                elif kind == INSTRUCTION:
                    self._add(pc, cycle, sp, register, value, accesses)
                    accesses.clear()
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
        if op.format in (isa.JUMP, isa.JUMP_REGISTER):
            self._follow_jump(pc, op)
        if len(origins) > 32:  # a long sum: the oldest loads and the newest are those asked about
            ordered = sorted(origins)
            origins = frozenset(ordered[:16] + ordered[-8:])
        self._registers[rd] = origins

    def _follow_jump(self, pc: int, op: isa.Op) -> None:
        if op.is_call:
            self._callers.append(pc)
            self._depth += 1
        elif op.is_ret:
            del self._callers[-1:]
            self._depth -= 1

    def _sit_out(self, cause: int, pc: int, sp: int) -> None:
        """Run until the interrupted code is about to go on."""
        replay, state = self.replay, self.replay.state
        batches: list[Notes] = []
        kept = 0

        def keep(notes: Notes) -> None:
            nonlocal kept
            batches.append(notes)
            kept += len(notes)
            if kept > _MOST_NOTES:
                replay.observe()

        start = replay.board.snapshot()
        replay.observe(log=LOAD | STORE | TRAP | TRAP_RETURN)
        replay.observation.on_notes = keep
        replay.observation.set_breakpoints([pc])
        allowed = _LONGEST_INTRUSION + min(replay.stalled // 8, _LONGEST_CATCHING_UP)
        last_busy = replay.board.busy + allowed
        self._over = True
        for _ in range(_MOST_PASSES):
            left = last_busy - replay.board.busy
            if replay.board.run(busy_cycles=left).reason != "breakpoint":
                break
            # Tasks with no stacks share one sp, but the others come here with no `mret`.
            if state.x[_SP] & WORD == sp and state.jumped_to == pc:
                self._over = False
                break
        replay.observation.set_breakpoints([])
        if batches:
            accesses = np.concatenate(batches)
            end = replay.board.snapshot()
            self.intrusions.append(Intrusion(len(self.steps), cause, accesses, start, end))
        self._over |= len(self.intrusions) >= _MOST_INTRUSIONS
