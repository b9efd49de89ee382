"""Breakpoints, watchpoints and catchpoints, and which of them a stop of the core means."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from host.debugger.engine.c.values import Datum
from host.debugger.engine.registers import read_register
from host.follow.call_stack import CallStack, StackFrame
from vm import causes, isa
from vm import notes as kinds
from vm.base.errors import OptionError, Tick32Error
from vm.machine import Machine
from vm.observer import Observation, Watch
from vm.rom import Rom

Kind = Literal["break", "watch", "rwatch", "awatch", "write", "catch"]

_ACCESSES = {"watch": kinds.STORE, "rwatch": kinds.LOAD, "awatch": kinds.LOAD | kinds.STORE}
_ACCESSES["write"] = kinds.STORE  # even of the value that was there. It cannot watch a CSR
_CSR_CHANGES = kinds.CSR_WRITE | kinds.TRAP | kinds.TRAP_RETURN
_RAISED_UNSEEN = ("fflags", "fcsr")  # arithmetic sets flags, and the core makes no note of that


def catchable(rom: Rom) -> dict[str, tuple[int, ...]]:
    """The events of `catch`, each with its causes. `trap` is any cause at all."""
    sources = {source.name: (cause,) for cause, source in rom.machine.sources.items()}
    calls = (causes.USER_CALL, causes.ENVIRONMENT_CALL)
    first = {"timer": ()} if sources else {}
    return {**first, **sources, "ecall": calls, "trap": ()}


@dataclass(eq=False)
class Stoppoint:
    """A watch has either `register` or `address` and `length`. `watch` stops on a new value."""

    kind: Kind
    address: int = 0
    length: int = 4
    register: str | None = None  # a register's or a CSR's name
    event: str = "trap"  # for `catch`: one of `catchable`
    copies: tuple[int, ...] = ()  # for `break`: the further addresses of the same source line
    # Asked with the machine before a breakpoint's instruction, or after a watched one.
    condition: Callable[[], object] | None = None
    temporary: bool = False
    enabled: bool = True
    text: str = ""  # for the front end: how a watched place was typed
    condition_text: str = ""
    location: str = ""  # how a breakpoint's place was typed
    commands: tuple[str, ...] = ()  # to run at each hit
    is_float: bool = False  # how the watched value is shown
    ignore_count: int = 0  # how many more hits pass
    # For a watch on something of C's: what that was at first, and its value if it can be had now.
    datum: Datum | None = None
    read: Callable[[], int | None] | None = None
    call: StackFrame | None = None  # a local variable ends with it
    looks_at: frozenset[int] = frozenset()  # one with no fixed place is read at these instructions
    number: int = field(default=0, init=False)
    hit_count: int = field(default=0, init=False)

    @property
    def break_addresses(self) -> tuple[int, ...]:
        return (self.address, *self.copies) if self.kind == "break" else ()


class Hit(NamedTuple):
    point: Stoppoint
    pc: int  # of the instruction that did it, or where the trap struck
    old: int | None = None  # a watched value, unsigned, before and after in the order of time
    new: int | None = None
    error: str = ""  # why the condition could not be worked out
    has_left: bool = False  # the call that a watched variable belonged to has returned


class Stops:
    def __init__(self, machine: Machine, observation: Observation, calls: CallStack) -> None:
        self._machine, self._observation, self._calls = machine, observation, calls
        self._catchable = catchable(machine.rom)
        self._points: dict[int, Stoppoint] = {}
        self.last_number = 0
        self._armed: list[Stoppoint] = []
        self._last_arming: tuple[tuple[Stoppoint, ...], bool] = ((), True)
        self._values: dict[Stoppoint, int | None] = {}
        self._looked: dict[Stoppoint, tuple[int, int]] = {}  # pc and cycle, for `looks_at`
        self._live: set[Stoppoint] = set()  # those whose call is under way
        self._ignored: tuple[int, set[Stoppoint]] = (-1, set())  # at the last cycle that had any
        self._notes: list[Any] = []
        observation.on_notes = lambda notes: self._notes.extend(notes)

    def __iter__(self) -> Iterator[Stoppoint]:
        return iter(list(self._points.values()))

    def __getitem__(self, number: int) -> Stoppoint:
        if number not in self._points:
            raise OptionError(f"there is no breakpoint number {number}")
        return self._points[number]

    def add(self, point: Stoppoint) -> Stoppoint:
        memory, alignment = self._machine.board.memory, self._machine.rom.hardware.alignment
        fits = point.address % alignment == 0 and memory.can_hold_code(point.address)
        if point.kind == "break" and not fits:
            raise OptionError(f"no instruction can be at 0x{point.address:08x}")
        if point.kind in _ACCESSES:
            self._value(point)  # so that a place where nothing is gets its error now
            if sum(other.kind in _ACCESSES for other in self) >= kinds.MAX_WATCHES:
                raise OptionError(f"there can be at most {kinds.MAX_WATCHES} watchpoints")
        point.number = point.number or self.last_number + 1
        self.last_number = max(self.last_number, point.number)
        self._points[point.number] = point
        return point

    def unignored(self, hits: tuple[Hit, ...]) -> tuple[Hit, ...]:
        """Counts the others, once each however often this moment is asked about."""
        if self._ignored[0] != self._machine.cycles:
            self._ignored = (self._machine.cycles, set())
        passed = self._ignored[1]
        for hit in hits:
            point = hit.point
            if point.ignore_count and point not in passed and not (hit.error or hit.has_left):
                point.ignore_count -= 1
                point.hit_count += 1
                passed.add(point)
        return tuple(hit for hit in hits if hit.point not in passed or hit.has_left)

    def delete(self, point: Stoppoint) -> None:
        self._points.pop(point.number, None)

    def arm(self, extra: tuple[Stoppoint, ...] = (), active: bool = True) -> None:
        """Tell the core where to stop, and note the watched values, from this moment on."""
        self._last_arming = (extra, active)
        self._armed = [*(point for point in self if point.enabled and active), *extra]
        watches = [point for point in self._armed if point.kind in _ACCESSES]
        self._values = {point: self._value(point) for point in watches}
        self._notes.clear()
        if self._ignored[0] != self._machine.cycles:
            self._ignored = (-1, set())
        self._looked = {point: self._last_run(point) for point in watches if point.looks_at}
        self._live = {p for p in watches if p.call and self._calls.is_under_way(p.call)}

        observation, plan = self._observation, self._observation.plan
        observation.set_breakpoints(at for point in self._armed for at in self._stops_at(point))
        observation.set_watches(
            [
                Watch(point.address, point.address + point.length, _ACCESSES[point.kind])
                for point in watches
                if point.register is None and not point.looks_at
            ]
        )
        plan.stop_kinds = kinds.TRAP if any(p.kind == "catch" for p in self._armed) else 0
        plan.stop_registers = plan.stop_floats = 0
        for point in watches:
            if point.register in _RAISED_UNSEEN:
                plan.stop_kinds |= kinds.INSTRUCTION
            elif point.register and point.kind in ("rwatch", "awatch"):
                plan.stop_kinds |= kinds.INSTRUCTION  # the core does not follow reads: ask at each
            elif point.register in isa.REGISTERS:
                plan.stop_registers |= 1 << isa.REGISTERS[point.register]
            elif point.register in isa.FLOAT_REGISTERS:
                plan.stop_floats |= 1 << isa.FLOAT_REGISTERS[point.register]
            elif point.register:
                plan.stop_kinds |= _CSR_CHANGES

    def rearm(self) -> None:
        """In a pause of a forward move, so that what was added or deleted counts at once."""
        self.arm(*self._last_arming)

    def breakpoints_here(self) -> tuple[Hit, ...]:
        """The breakpoints that hold back the next instruction."""
        board = self._machine.board
        pc = board.state.pc
        if any(sleeper[0] == pc for sleeper, _ in board.services.naps):
            return ()  # the sleep service is only being taken up again
        here = (point for point in self._armed if pc in point.break_addresses)
        return _whose_conditions_hold(Hit(point, pc) for point in here)

    def after_step(self) -> tuple[tuple[Hit, ...], int]:
        """The watches and catches that the last step set off, and the cycle at which it began."""
        notes, self._notes = self._notes, []
        hits: list[Hit] = []
        began = int(notes[0]["cycle"]) if notes else 0
        for point in self._armed:
            own = [note for note in notes if self._concerns(point, note)]
            if point.call and not self._is_live(point, point.call, hits):
                continue
            if point.looks_at:
                if self._machine.pc in point.looks_at and self._calls.at_level(0) == point.call:
                    if hit := self._look(point):
                        hits.append(hit)
                        began = self._looked[point][1]
                    self._looked[point] = self._last_run(point)
            elif point.kind == "catch" and own:
                hits.append(Hit(point, int(own[0]["pc"])))
            elif point.kind in _ACCESSES and notes:
                old, new = self._values[point], self._value(point)
                self._values[point] = new
                if point.kind == "rwatch":  # stores go unseen, so the noted value is stale
                    old = new
                if own and (point.kind != "watch" or old != new):
                    hits.append(Hit(point, int(own[0]["pc"]), old, new))
        return _whose_conditions_hold(hits), began

    def _stops_at(self, point: Stoppoint) -> Iterable[int]:
        if (call := point.call) is None:
            return point.break_addresses or point.looks_at
        after = self._machine.board.memory.after(call.pc)
        return (*point.looks_at, after, call.pc if call.is_trap else after)

    def _is_live(self, point: Stoppoint, call: StackFrame, hits: list[Hit]) -> bool:
        """Adds to `hits` if it has just ceased to be."""
        if is_live := self._calls.is_under_way(call):
            self._live.add(point)
        elif point in self._live:
            self._live.remove(point)
            hits.append(Hit(point, self._machine.pc, has_left=True))
        return is_live

    def _last_run(self, point: Stoppoint) -> tuple[int, int]:
        """Where and when its own call was last running."""
        level = self._calls.level_of(point.call) if point.call else self._calls.depth
        left = self._calls.at_level((level or 0) - 1)
        return (left.pc, left.cycle) if left else (self._machine.pc, self._machine.cycles)

    def _look(self, point: Stoppoint) -> Hit | None:
        old, new = self._values[point], self._value(point)
        if new is None or new == old:
            return None
        self._values[point] = new
        pc = self._looked[point][0]
        return Hit(point, pc, old, new) if pc in point.looks_at else None

    def _value(self, point: Stoppoint) -> int | None:
        if point.read:
            return point.read()
        if point.register is None:
            return int.from_bytes(self._machine.read_bytes(point.address, point.length), "little")
        if point.register == "pc":
            raise OptionError("`pc` is not a register that can be watched")
        return read_register(self._machine, point.register)

    def _concerns(self, point: Stoppoint, note: Any) -> bool:
        kind, address = int(note["kind"]), int(note["address"])
        if point.kind == "catch":
            wanted = self._catchable[point.event]
            return kind == kinds.TRAP and (not wanted or note["value"] in wanted)
        if point.kind == "break" or point.looks_at:
            return False
        if point.register is None:
            overlaps = (
                point.address < address + note["size"] and address < point.address + point.length
            )
            return bool(kind & _ACCESSES[point.kind] and overlaps)
        if point.kind in ("watch", "write"):
            return True  # a new value is what counts, or else that the core has stopped
        if kind != kinds.INSTRUCTION:
            return False
        op, written = self._machine.board.memory.instruction_at(int(note["pc"])), note["register"]
        if (number := isa.REGISTERS.get(point.register)) is not None:
            return bool(op.reads >> number & 1 or (point.kind == "awatch" and number == written))
        if (number := isa.FLOAT_REGISTERS.get(point.register)) is not None:
            return number in (op.fs1, op.fs2, op.fs3) or (
                point.kind == "awatch" and number == op.fd
            )
        is_read = written != kinds.SINK  # a CSR is read only for the sake of a register
        is_named = op.csr == isa.STANDARD_CSRS.get(point.register, -1)
        return is_named and (is_read or point.kind == "awatch")


def _whose_conditions_hold(hits: Iterable[Hit]) -> tuple[Hit, ...]:
    kept = []
    for hit in hits:
        try:
            if hit.has_left or hit.point.condition is None or hit.point.condition():
                kept.append(hit)
        except Tick32Error as error:  # better to stop and say so than to miss the moment
            kept.append(hit._replace(error=str(error)))
    return tuple(kept)
