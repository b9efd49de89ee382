"""What each console service does. A machine's description gives them their numbers."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from vm import causes, isa
from vm import notes as kinds
from vm.base.units import CYCLES_PER_MS
from vm.console import Input
from vm.core import observer, traps
from vm.core.devices import power
from vm.core.state import RUNNING, State
from vm.core.system import retire
from vm.events import LAST_CYCLE
from vm.isa import WORD
from vm.memory import Memory
from vm.notes import SINK
from vm.rom import Rom

if TYPE_CHECKING:
    from vm.observer import Observation

_SP, _A0, _A1, _A2 = (isa.REGISTERS[name] for name in ("sp", "a0", "a1", "a2"))
_ECALL = isa.decode(isa.BY_MNEMONIC["ecall"].bits)
_MAX_NAPS = 256
_64_BITS = 2**64 - 1


class NeedsInput(Exception):
    """The call has changed nothing, and is made again once there is more input."""


@dataclass
class ServiceFault(Exception):
    """The call has changed nothing."""

    code: str
    what: str
    advice: str = ""


class ServiceState(NamedTuple):
    heap_end: int
    random: int
    # Sleeps that an interrupt broke into, by (pc, sp, a0), since each task may have one.
    naps: tuple[tuple[tuple[int, int, int], int], ...] = ()
    # The pc, number and cycle of the first call that was served although there was a handler.
    past_handler: tuple[int, int, int] | None = None


class Served(Protocol):
    """What the services use of a board."""

    rom: Rom
    state: State
    memory: Memory
    input: Input
    services: ServiceState
    observation: "Observation | None"

    def print(self, descriptor: int, data: bytes) -> None: ...


class _ServiceCall:
    """One call. A service that reads or can fail does so before it changes anything."""

    state: State
    signed_a0: int
    a0: int

    def __init__(self, board: Served) -> None:
        self.board = board
        self.state = state = board.state
        self.signed_a0, a1, a2 = state.x[_A0 : _A2 + 1]
        self.a0, self.a1, self.a2 = self.signed_a0 & WORD, a1 & WORD, a2 & WORD
        self.results: list[int] = []  # for a0 and a1
        self.accesses: list[tuple[int, int, int]] = []  # kind, address, length
        self.finished = True

    def print(self, text: str) -> None:
        self.board.print(1, text.encode())

    def print_string(self) -> None:
        pieces: list[bytes] = []
        address = self.a0
        self._check_buffer("a0", address, 1, "the string")
        while not pieces or b"\0" not in pieces[-1]:
            pieces.append(self.board.memory.read(address, 256 << min(len(pieces), 12)))
            address += len(pieces[-1])
            if not pieces[-1]:
                raise ServiceFault(
                    "unterminated-string",
                    f"the string at 0x{self.a0:08x} runs to the end of RAM",
                    "end it with a 0 byte: `.string` adds one, `.ascii` does not",
                )
        text = b"".join(pieces).partition(b"\0")[0]
        self.accesses.append((kinds.LOAD, self.a0, len(text) + 1))
        self.board.print(1, text)

    def read_integer(self) -> None:
        line = self._next_line()
        if not line:
            raise ServiceFault("input-ended", "an integer was to be read, but the input has ended")
        match = re.fullmatch(rb"([+-]?)0*([0-9]{1,10})", line.strip())
        if not match or not -(2**31) <= int(match[1] + match[2]) < 2**31:
            quoted = line.rstrip(b"\r\n")[:80].decode(errors="replace")
            raise ServiceFault(
                "not-an-integer",
                f"an integer was to be read, but the line is {quoted!r}",
                "it takes one decimal number a line, from -2147483648 to 2147483647",
            )
        self._consume(line)
        self.results = [int(match[1] + match[2])]

    def read_string(self) -> None:
        room = max(self.state.x[_A1], 0)
        self._check_buffer("a0", self.a0, min(room, 1), "the buffer")
        line = self._next_line()
        # A line typed on Windows reads the same as on any other system.
        text = line[:-2] + b"\n" if line.endswith(b"\r\n") else line
        self._store("a0", self.a0, text[: room - 1] + b"\0" if room else b"")
        self._consume(line)

    def read_byte(self) -> None:
        byte = self._next_line(1)
        self._consume(byte)
        self.results = [byte[0] if byte else -1]

    def read(self) -> None:
        if self.a0 != 0:
            self.results = [-1]
            return
        self._check_buffer("a1", self.a1, min(self.a2, 1), "the buffer")
        data = self._next_line(self.a2)
        self._store("a1", self.a1, data)
        self._consume(data)
        self.results = [len(data)]

    def write(self) -> None:
        if self.a0 not in (1, 2):
            self.results = [-1]
            return
        self._check_buffer("a1", self.a1, self.a2, "the buffer")
        if self.a2:
            self.accesses.append((kinds.LOAD, self.a1, self.a2))
            self.board.print(self.a0, self.board.memory.read(self.a1, self.a2))
        self.results = [self.a2]

    def grow_heap(self) -> None:
        start = self.board.services.heap_end
        if self.signed_a0 < 0:
            raise ServiceFault("heap-shrinks", f"the heap cannot grow by {self.signed_a0} bytes")
        end = start + (self.a0 + 3) // 4 * 4
        stack = self.state.x[_SP] & WORD
        ram_end = self.board.memory.end
        limit = stack if start <= stack < ram_end else ram_end
        if end > limit:
            raise ServiceFault(
                "heap-full",
                f"the heap cannot grow by {self.a0} bytes: {limit - start} are left",
                "`--ram SIZE` gives the machine more memory",
            )
        self.board.services = self.board.services._replace(heap_end=end)
        self.results = [start]

    def time(self) -> None:
        milliseconds = self.state.clock // CYCLES_PER_MS
        self.results = [milliseconds & WORD, milliseconds >> 32]

    def sleep(self) -> None:
        """The `ecall` stays unfinished until the time is up, so mepc points at it meanwhile."""
        state = self.state
        naps = dict(self.board.services.naps)
        sleeper = (state.pc, state.x[_SP], self.a0)
        until = naps.pop(sleeper, state.clock + max(self.signed_a0, 0) * CYCLES_PER_MS)
        if state.clock < min(until, LAST_CYCLE):
            state.nap_until = naps[sleeper] = until
            self.finished = False
        self.board.services = self.board.services._replace(naps=tuple(naps.items())[-_MAX_NAPS:])

    def seed(self) -> None:
        self.board.services = self.board.services._replace(random=self.a1)

    def random_word(self) -> None:
        self.results = [self._random() >> 32]

    def random_below(self) -> None:
        bound = self.state.x[_A1]
        if bound <= 0:
            raise ServiceFault(
                "empty-range",
                f"there is no random number from 0 to below {bound}",
                "the bound goes in a1, and must be positive",
            )
        self.results = [self._random() * bound >> 64]

    def _random(self) -> int:
        """SplitMix64, for which every seed is a good one."""
        value = (self.board.services.random + 0x9E3779B97F4A7C15) & _64_BITS
        self.board.services = self.board.services._replace(random=value)
        value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
        value = (value ^ value >> 27) * 0x94D049BB133111EB & _64_BITS
        return value ^ value >> 31

    def _next_line(self, limit: int | None = None) -> bytes:
        line = self.board.input.line(limit)
        if line is None:
            raise NeedsInput
        return line

    def _consume(self, data: bytes) -> None:
        self.board.input = self.board.input.after(len(data))

    def _store(self, register: str, address: int, data: bytes) -> None:
        self._check_buffer(register, address, len(data), "the buffer")
        if data:
            self.board.memory.write(address, data)
            self.accesses.append((kinds.STORE, address, len(data)))

    def _check_buffer(self, register: str, address: int, length: int, what: str) -> None:
        if not length or self.board.memory.contains(address, length):
            return
        if self.board.memory.contains(address):
            raise ServiceFault(
                "bad-buffer",
                f"{what} at 0x{address:08x} is {length} bytes long, and passes the end of RAM",
            )
        raise ServiceFault(
            "bad-buffer",
            f"{register} should hold the address of {what}, but 0x{address:08x} is not in RAM",
            f"`la {register}, label` gives a label's address; `lw` gives what is stored there",
        )


_BEHAVIOURS: dict[str, Callable[[_ServiceCall], None]] = {
    "print integer": lambda call: call.print(str(call.signed_a0)),
    "print string": _ServiceCall.print_string,
    "read integer": _ServiceCall.read_integer,
    "read string": _ServiceCall.read_string,
    "grow heap": _ServiceCall.grow_heap,
    "exit": lambda call: power.switch_off(call.state, 0),
    "print character": lambda call: call.board.print(1, bytes([call.a0 & 0xFF])),
    "read character": _ServiceCall.read_byte,
    "time": _ServiceCall.time,
    "sleep": _ServiceCall.sleep,
    "print hex": lambda call: call.print(f"0x{call.a0:08x}"),
    "print binary": lambda call: call.print(f"{call.a0:032b}"),
    "print unsigned": lambda call: call.print(str(call.a0)),
    "seed": _ServiceCall.seed,
    "random word": _ServiceCall.random_word,
    "random below": _ServiceCall.random_below,
    "read": _ServiceCall.read,
    "write": _ServiceCall.write,
    "exit with code": lambda call: power.switch_off(call.state, call.signed_a0),
}


def serve(board: Served) -> None:
    """Carry out the `ecall` that the core stopped at."""
    state = board.state
    state.stop = RUNNING
    watcher = board.observation.observer if board.observation else None
    machine = board.rom.machine
    number = state.x[isa.REGISTERS[machine.service_register]]
    if number not in machine.services:
        traps.enter(state, watcher, causes.ENVIRONMENT_CALL, 0)
        return
    call = _ServiceCall(board)
    _BEHAVIOURS[machine.services[number].name](call)
    if traps.has_handler(state) and not state.in_handler and not board.services.past_handler:
        board.services = board.services._replace(past_handler=(state.pc, number, state.clock))
    if call.finished:
        for register, result in enumerate(call.results, _A0):
            state.x[register] = result
        if watcher is not None:
            _note_call(call, watcher)
        retire(state, state.pc + _ECALL.size, _ECALL.cycles)


def _note_call(call: _ServiceCall, watcher: observer.Observer) -> None:
    state, plan = call.state, watcher.plan
    for kind, address, length in call.accesses:
        watched = observer.is_watched(plan, kind, address, length)
        observer.note(state, watcher, kind, address, 0, length, SINK, watched)
    written = ((1 << len(call.results)) - 1) << _A0
    register = _A0 if call.results else SINK
    stops = bool(plan.stop_registers & written)
    value = state.x[_A0] & WORD
    observer.note(
        state, watcher, kinds.INSTRUCTION, state.pc + _ECALL.size, value, 0, register, stops
    )
