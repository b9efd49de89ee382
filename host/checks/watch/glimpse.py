"""A short run past the end, to see whether the program only waits, and for what."""

from functools import cache
from typing import NamedTuple

from host.follow.batches import rows_of
from vm import isa
from vm import notes as kinds
from vm.base.units import CLOCK_HZ
from vm.board import Board
from vm.explain.vocabulary import vocabulary
from vm.isa import WORD, Op
from vm.observer import Notes, Observation

_PROBE = 6_000  # busy cycles


class Glimpse:
    def __init__(self, board: Board) -> None:
        say = vocabulary(board.hardware)
        self._pending_csr = say.number(say.pending)
        self.ops: dict[int, Op] = {}  # the instructions that ran, by pc
        self.tests: dict[int, set[tuple[int, int]]] = {}  # the values that each branch compared
        self.ways: dict[int, set[int]] = {}  # and where it went
        self.polls: dict[int, int] = {}  # for a branch on a loaded value, the pc of that load
        self.loads: dict[int, int] = {}  # the address that each load last read
        self.asks_device = False
        self._x = {number: value & WORD for number, value in enumerate(board.state.x)}
        self._loaded_at: dict[int, int] = {}  # the same as `polls`, for each register

    def add(self, pc: int, op: Op, rd: int, value: int, next_pc: int) -> None:
        self.ops[pc] = op
        self.asks_device |= op.csr == self._pending_csr
        floats = (kinds.FIRST_FLOAT + number for number in (op.fs1, op.fs2) if number is not None)
        passed_on = next(filter(None, map(self._loaded_at.get, (op.rs1, op.rs2, *floats))), 0)
        load = pc if op.loads else passed_on
        if op.format == isa.BRANCH:
            self.tests.setdefault(pc, set()).add((self._x[op.rs1], self._x[op.rs2]))
            self.ways.setdefault(pc, set()).add(next_pc)
            if load:
                self.polls[pc] = load
        self._x[rd], self._loaded_at[rd] = value, load

    @property
    def is_frozen(self) -> bool:
        """Whether every branch saw the same values each time, and no device could change them."""
        return all(len(compared) == 1 for compared in self.tests.values()) and not self.asks_device

    @property
    def unchanging_loads(self) -> list[int]:
        return [load for pc, load in self.polls.items() if len(self.tests[pc]) == 1]


class Glimpses(NamedTuple):
    whole: Glimpse
    outermost: Glimpse  # without the handlers that interrupted it


def take_glimpse(board: Board, stays_in_handler: bool = False) -> Glimpses | None:
    """None if the program ends meanwhile."""
    if board.state.in_handler and not stays_in_handler:
        _leave_handler(board)  # so that it starts in the interrupted code, if that ever goes on
    whole, outermost = seen = Glimpses(Glimpse(board), Glimpse(board))
    batches: list[Notes] = []
    log = kinds.INSTRUCTION | kinds.LOAD | kinds.TRAP
    board.observation = Observation(board.memory, log=log, on_notes=batches.append)
    if board.run(board.state.clock + CLOCK_HZ, _PROBE).reason != "time":
        return None
    instruction_at, depth = cache(board.memory.instruction_at), 0
    for batch in batches:
        for kind, _, pc, _, address, value, _, rd in rows_of(batch):
            depth += kind == kinds.TRAP
            for glimpse in (whole,) if depth else (whole, outermost):
                if kind == kinds.LOAD:
                    glimpse.loads[pc] = address
                    glimpse.asks_device |= not board.memory.contains(address)
                elif kind == kinds.INSTRUCTION:
                    glimpse.add(pc, instruction_at(pc), rd, value, address)
            if depth and kind == kinds.INSTRUCTION and instruction_at(pc).ends_trap:
                depth -= 1
    if board.state.in_handler and any(op.ends_trap for op in whole.ops.values()):
        _leave_handler(board)  # the gates are judged next, and it has them shut only for a moment
    return seen


def _leave_handler(board: Board) -> None:
    board.observation = Observation(board.memory, stop=kinds.TRAP_RETURN)
    board.run(board.state.clock + CLOCK_HZ, _PROBE)
