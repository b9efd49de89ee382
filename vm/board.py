"""The whole machine put together, and the one loop that runs it.

Tools inside the project work on a Board. People work on a Machine, which wraps one.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from vm import engine, services
from vm.base.ctrl_c import CtrlC
from vm.base.errors import OptionError, RomError
from vm.base.units import MIB, NEVER
from vm.console import Input, Output
from vm.core import bus, traps
from vm.core import state as stops
from vm.core.devices import console, video
from vm.core.ram import PAGE_SIZE
from vm.events import Event
from vm.font import default_font
from vm.isa import REGISTERS
from vm.memory import Image, Memory
from vm.memory_map import DEFAULT_RAM_SIZE, MAX_RAM_SIZE, RAM
from vm.rom import Rom
from vm.schedule import Schedule

if TYPE_CHECKING:
    from vm.observer import Observation

Reason = Literal["time", "exit", "fault", "asleep", "input", "breakpoint"]


class Stop(NamedTuple):
    """Why a run ended."""

    reason: Reason
    exit_code: int | None = None
    message: str = ""


class Explainer(Protocol):
    """Puts a stop into words. vm/explain/faults.py is one."""

    def explain_trap(self, board: "Board") -> str: ...

    def explain_sleep(self, board: "Board") -> str: ...

    def explain_service_fault(self, board: "Board", what: str, advice: str) -> str: ...

    def explain_excess(self, board: "Board", excess: str) -> str: ...


class ServiceLimits(NamedTuple):
    """For a board's whole life. Python serves calls slowly, so time alone is no bound on them."""

    calls: float
    output: float  # bytes


class Snapshot(NamedTuple):
    """Everything that decides the machine's future. It is never changed."""

    rom: Rom
    ram_size: int
    state: bytes
    image: Image
    schedule: Schedule
    input: Input
    output: Output
    services: services.ServiceState
    last_bound: tuple[int, int]

    def __repr__(self) -> str:
        return f"<Snapshot of {self.rom.name}>"


class Board:
    def __init__(
        self,
        rom: Rom,
        seed: int,
        ram_size: int | None,
        allow_misaligned: bool,
        events: Iterable[Event],
        explainer: Explainer,
        limits: ServiceLimits | None = None,
    ) -> None:
        self.explainer, self._limits = explainer, limits
        self.rom, self.at = rom, rom.machine.at
        self.asked_ram_size = ram_size
        self.memory = Memory(_ram_size_for(rom, ram_size))
        for segment in rom.segments:
            self.memory.write(segment.address, segment.data)
        self.state = state = self.memory.state
        state.pc = rom.entry
        state.x[REGISTERS["sp"]] = RAM + self.memory.size
        state.seed = seed
        state.services = rom.services
        state.allow_misaligned = allow_misaligned
        video.reset(state, default_font())

        self.schedule = Schedule(events)
        self.input = Input()
        self.output = Output()
        self.services = services.ServiceState(heap_end=(rom.end + 15) // 16 * 16, random=seed)
        self.last_bound = (0, 0)  # the bound that a run last ended on, and the clock then

        self.service_calls = 0
        self.is_spent = False  # it has passed its limits
        self.has_ended = False  # by the program's own exit or fault

        self.observation: Observation | None = None
        self.on_output: Callable[[int, bytes], None] | None = None  # takes descriptor and bytes
        self._unsent: list[tuple[int, bytes]] = []

    @property
    def touched(self) -> bool:
        """Whether the program has used the screen or the keyboard."""
        return bool(self.state.touched)

    @property
    def stuck(self) -> bool:
        """Whether it sleeps with no timer or scheduled event to come."""
        state = self.state
        asleep = state.asleep and not traps.pending(state) & state.mie
        return bool(asleep) and traps.next_wake(state) == self.schedule.next_cycle == NEVER

    @property
    def place(self) -> int:
        """The instruction that a person would say it is at. Asleep, pc is past the `wfi`."""
        return self.memory.before(self.state.pc) if self.state.asleep else self.state.pc

    @property
    def now(self) -> int:
        """What a length of time counts from, such that a run in slices equals a whole one."""
        bound, clock = self.last_bound
        return bound if clock == self.state.clock else self.state.clock

    def run(
        self,
        bound: int = NEVER,
        busy_cycles: int | None = None,
        should_pause: Callable[[], bool] | None = None,
    ) -> Stop:
        """Run until the clock reaches `bound`, or the CPU has worked for `busy_cycles`.

        `should_pause` is asked after each slice and each service, and can end the run early.
        """
        state = self.state
        bound = max(bound, self.now)
        busy = state.clock - state.idle_cycles
        busy_bound = NEVER if busy_cycles is None else busy + busy_cycles
        stop = None
        with CtrlC() as ctrl_c:
            while stop is None:
                engine.prepare_if_worthwhile(self.observation is not None)
                ctrl_c.defer()
                stop = self._within_limits(
                    None if self.is_spent else self._run_slice(bound, busy_bound)
                )
                try:
                    ctrl_c.allow()
                finally:  # these may block, so Ctrl-C must be able to break in
                    self._tell_listeners()
                # A nap begins in no time, so the clock could not tell its start from before it.
                began_nap = state.stop == stops.RUNNING and state.nap_until > state.clock
                if stop is None and should_pause and not began_nap and should_pause():
                    stop = Stop("exit", state.exit_code) if state.exited else Stop("time")
        return stop

    def print(self, descriptor: int, data: bytes) -> None:
        self.output.write(data)
        self._unsent.append((descriptor, data))

    def peek(self, address: int, length: int) -> bytes:
        """Bytes of RAM or of devices. Looking changes nothing."""
        if self.memory.contains(address, length):
            return self.memory.read(address, length)
        return bytes(self._peek_byte(byte) for byte in range(address, address + length))

    def poke(self, address: int, data: bytes) -> None:
        """Write to RAM, or to a device as a store would."""
        if self.memory.contains(address, len(data)):
            self.memory.write(address, data)
            return
        self.peek(address, len(data))  # so that a range that is partly unmapped changes nothing
        size = next(width for width in (4, 2, 1) if address % width == len(data) % width == 0)
        for start in range(0, len(data), size):
            value = int.from_bytes(data[start : start + size], "little")
            if not bus.store(self.state, address + start, size, value):
                raise OptionError(f"the device at 0x{address + start:08x} does not take {value}")
            self._collect_output()
        self._tell_listeners()

    def snapshot(self) -> Snapshot:
        memory = self.memory
        return Snapshot(
            self.rom,
            memory.size,
            bytes(memory.state_bytes),
            memory.snapshot(),
            self.schedule.copy(),
            self.input,
            self.output.copy(),
            self.services,
            self.last_bound,
        )

    def restore(self, saved: Snapshot) -> None:
        same_program = saved.rom is self.rom or saved.rom.identity == self.rom.identity
        if not same_program or saved.ram_size != self.memory.size:
            raise OptionError("this snapshot is of a machine with another ROM or size of RAM")
        self.memory.state_bytes[:] = saved.state
        self.memory.restore(saved.image)
        self.schedule = saved.schedule.copy()
        self.input = saved.input
        self.output = saved.output.copy()
        self.services = saved.services
        self.last_bound = saved.last_bound
        self.is_spent = self.has_ended = False

    def _within_limits(self, stop: Stop | None) -> Stop | None:
        limits = self._limits
        if limits and self.service_calls > limits.calls:
            excess = f"used `ecall` more than {limits.calls:,.0f} times"
        elif limits and self.output.total > limits.output:
            excess = f"printed more than {limits.output / MIB:.3g} MiB"
        else:
            self.has_ended |= stop is not None and stop.reason in ("exit", "fault")
            return stop
        self.is_spent = True
        return Stop("fault", message=self.explainer.explain_excess(self, excess))

    def _run_slice(self, bound: int, busy_bound: int) -> Stop | None:
        state = self.state
        if state.exited:
            return Stop("exit", state.exit_code)
        self.schedule.deliver_due(state)
        if state.clock >= bound:
            self.last_bound = (bound, state.clock)
            return Stop("time")
        if state.clock - state.idle_cycles >= busy_bound:
            return Stop("time")

        state.bound = min(bound, self.schedule.next_cycle)
        engine.run_slice(state, self.memory, self.observation, busy_bound)
        self._collect_output()
        if state.stop == stops.SERVICE:
            try:
                services.serve(self)
                self.service_calls += state.stop == stops.RUNNING
            except services.NeedsInput:
                return Stop("input", message="the program is waiting for console input")
            except services.ServiceFault as fault:
                return Stop(
                    "fault", message=self.explainer.explain_service_fault(self, *fault.args)
                )

        if not state.exited:  # so that a moment looks the same whatever stopped the run at it
            self.schedule.deliver_due(state)
        if state.stop in (stops.BREAKPOINT, stops.RETURNED):
            return Stop("breakpoint")
        if state.stop == stops.FAULTED:
            return Stop("fault", message=self.explainer.explain_trap(self))
        if state.stop == stops.STUCK:
            return Stop("asleep", message=self.explainer.explain_sleep(self))
        return None

    def _collect_output(self) -> None:
        state = self.state
        if state.output_length:
            self.print(1, console.take_output(state))

    def _tell_listeners(self) -> None:
        while self._unsent:
            descriptor, data = self._unsent.pop(0)
            if self.on_output:
                self.on_output(descriptor, data)
        if self.observation:
            self.observation.hand_over()

    def _peek_byte(self, address: int) -> int:
        if self.memory.contains(address):
            return self.memory.read(address, 1)[0]
        byte = bus.peek(self.state, address, 1)
        word = bus.peek(self.state, address & ~3, 4)
        if byte == word == bus.REFUSED:
            raise OptionError(f"there is no memory or device at 0x{address:08x}")
        return word >> 8 * (address & 3) & 0xFF if byte == bus.REFUSED else byte


def _ram_size_for(rom: Rom, asked: int | None) -> int:
    size = DEFAULT_RAM_SIZE if asked is None else asked
    if not isinstance(size, int):
        raise OptionError(f"the size of RAM is an `int` that counts bytes, not {size!r}")
    if not 0 < size <= MAX_RAM_SIZE:
        raise OptionError(f"RAM must be from 1 byte to {MAX_RAM_SIZE // MIB} MiB, not {size} bytes")
    if any(segment.address < RAM for segment in rom.segments) or rom.end > RAM + MAX_RAM_SIZE:
        raise RomError(f"{rom.name} does not fit in the {MAX_RAM_SIZE // MIB} MiB at 0x{RAM:08x}")
    if rom.entry % 4:
        raise RomError(
            f"the entry of {rom.name}, 0x{rom.entry:08x}, is not a multiple of 4. If data comes "
            "before the code, put `.data` before the data and `.text` before the code"
        )
    if rom.end - RAM > size:
        size = rom.end - RAM + MIB
    if asked is None:
        size = max(size, rom.ram_wanted)
    return -(-size // PAGE_SIZE) * PAGE_SIZE
