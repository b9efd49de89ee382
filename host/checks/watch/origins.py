"""Which loads each value was computed from, and so what each branch was really testing."""

from typing import NamedTuple

from host.checks.watch.registers import SP
from host.checks.watch.shadow import Load, Opening, Shadow
from vm import isa
from vm.board import Board
from vm.isa import Op

_MOST_ORIGINS = 4
_MOST_SLEEPS = 16
_LEAD_IN = 4  # instructions
_MOST_WORDS = 50_000
_FRAME = 2048  # bytes above sp
_FP = isa.REGISTERS["s0"]  # by which unoptimised C reaches its variables
_CLOCKS = {isa.CSRS[name] for name in ("time", "cycle", "mcycle")}


class Test(NamedTuple):
    pc: int = 0
    next_pc: int = 0
    origins: tuple[Load, ...] = ()


class Sleep(NamedTuple):
    pc: int
    opening: Opening  # the last moment before it at which an interrupt could have come
    after: Test  # the last branch on the way there


class Store(NamedTuple):
    """By a handler."""

    pc: int
    cause: int
    value: int
    cycle: int


class Origins:
    def __init__(self, board: Board, cpu: Shadow) -> None:
        self._cpu, self._clock = cpu, board.at.MTIME
        self.tests: dict[int, tuple[Load, ...]] = {}  # by branch, the last time that it was known
        self.stores: dict[int, tuple[Store, ...]] = {}  # by address, the last two that differ
        self.sleeps: dict[tuple[int, int, int], Sleep] = {}  # the first by each way to a `wfi`
        self.led_to: dict[int, Test] = {}  # the branch just before an instruction first ran
        self.forget()

    def forget(self) -> None:
        self._locals: dict[int, tuple[Load, ...]] = {}  # of the values on the stack
        self._last_test: tuple[int, int, tuple[Load, ...]] = (0, 0, ())
        self._since_test = 0  # instructions that were new

    def meet(self, pc: int) -> None:
        """An instruction runs for the first time."""
        if not self._cpu.trap:
            self._since_test += 1
            if self._since_test <= _LEAD_IN and self._last_test[2]:
                self.led_to[pc] = Test(*self._last_test)

    def follow(
        self, op: Op, rd: int, value: int, next_pc: int, effect: tuple[int, int, int] | None
    ) -> None:
        cpu = self._cpu
        held = cpu.thread.origins
        if effect and op.width:
            self._access(op, rd, *effect)
            return
        origins = held[op.rs1]
        if op.rs2:
            origins = (origins + held[op.rs2])[:_MOST_ORIGINS]
        if rd:
            if op.csr in _CLOCKS:
                origins = (Load(cpu.pc, self._clock, value, 4, cpu.cycle),)
            elif not op.reads:  # such as `xor t0, t0, t0`
                origins = ()
            held[rd] = origins
        elif op.format == isa.BRANCH:
            if origins:
                self.tests[cpu.pc] = origins
            if not cpu.trap:
                self._last_test, self._since_test = (cpu.pc, next_pc, origins), 0

    def _access(self, op: Op, rd: int, address: int, value: int, size: int) -> None:
        cpu = self._cpu
        is_local = op.rs1 == SP or (op.rs1 == _FP and 0 <= address - cpu.x[SP] < _FRAME)
        if op.format != isa.STORE:
            origins = self._locals.get(address) if is_local else None
            if origins is None:
                origins = (Load(cpu.pc, address, value, size, cpu.cycle),)
            cpu.thread.origins[rd] = origins if rd else ()
        elif is_local:
            self._locals[address] = cpu.thread.origins[op.rs2]
        if op.stores and not is_local:
            self._locals.pop(address, None)
            if cpu.trap and cpu.trap.is_interrupt and len(self.stores) < _MOST_WORDS:
                others = tuple(s for s in self.stores.get(address, ()) if s.value != value)
                self.stores[address] = (
                    Store(cpu.pc, cpu.trap.cause, value, cpu.cycle),
                    *others[:1],
                )

    def sleep(self, last_opening: Opening | None) -> None:
        """At a `wfi`. `last_opening` counts if interrupts are off."""
        cpu, test = self._cpu, Test(*self._last_test)
        opening = cpu.window() if cpu.open else last_opening
        if opening and not cpu.trap and len(self.sleeps) < _MOST_SLEEPS:
            self.sleeps.setdefault((cpu.pc, *test[:2]), Sleep(cpu.pc, opening, test))
