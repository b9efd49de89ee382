"""What each of GDB's packets means. The names are those of "Remote Protocol" in its manual."""

import re
from collections.abc import Callable
from functools import partial

from host.debugger.engine import moves
from host.debugger.engine.registers import read_register, size_of_register, write_register
from host.debugger.engine.session import Halt, Move, Session
from host.debugger.engine.stops import Kind, Stoppoint
from host.debugger.gdb import registers
from host.debugger.gdb.monitor import NEW_FUTURE, run_monitor
from host.debugger.gdb.packets import PACKET_SIZE, Link, unescape
from host.run.outcome import Outcome
from vm import causes
from vm.base.errors import OptionError, Tick32Error
from vm.base.text import printable
from vm.machine import Machine

_OK, _ERROR, _UNSUPPORTED = b"OK", b"E01", b""
_FEATURES = (
    b"PacketSize=%x;QStartNoAckMode+;qXfer:features:read+;ReverseStep+;ReverseContinue+"
    % PACKET_SIZE
)
_MOST_BYTES = PACKET_SIZE // 2 - 1  # that fit in a packet as hex
_POINT_KINDS: tuple[Kind, ...] = ("break", "break", "watch", "rwatch", "awatch")

# GDB's own numbers, which are the same on every host.
_SIGINT, _SIGILL, _SIGTRAP, _SIGBUS, _SIGSEGV, _SIGSYS, _SIGSTOP = 2, 4, 5, 10, 11, 12, 17
_FAULT_SIGNALS = {
    causes.MISALIGNED_FETCH: _SIGBUS,
    causes.MISALIGNED_LOAD: _SIGBUS,
    causes.MISALIGNED_STORE: _SIGBUS,
    causes.ILLEGAL_INSTRUCTION: _SIGILL,
    causes.USER_CALL: _SIGSYS,
    causes.ENVIRONMENT_CALL: _SIGSYS,
}
_WHY_STOPPED = {
    "end": "The key script ends here.",
    "starved": "Interrupts come so fast that this code never runs. See `monitor interrupts`.",
}

_NUMBER = rb"([0-9a-fA-F]{1,16})"
_HEX = rb"((?:[0-9a-fA-F]{2})*)"
_RANGE = _NUMBER + b"," + _NUMBER


class Stub:
    def __init__(
        self, session: Session, run: Callable[[Move], Halt], link: Link, tell: Callable[[str], None]
    ) -> None:
        """`tell` gets what the protocol has no way to show in GDB."""
        self._session, self._run, self._link, self._tell = session, run, link, tell
        self._machine = session.machine
        self._target = registers.Target(session.rom)
        self._points: dict[tuple[int, int, int], Stoppoint] = {}
        self._last_stop = b"S%02x" % _SIGTRAP
        self.attached = True
        self.killed = False
        # By packet name: the form of the rest, and who takes its parts. None sends no reply.
        self._packets: dict[bytes, tuple[bytes, Callable[..., bytes | None]]] = {
            b"?": (b"", lambda: self._last_stop),
            b"H": (b".*", lambda: _OK),
            b"qSupported": (b".*", lambda: _FEATURES),
            b"qAttached": (b".*", lambda: b"0"),  # so that quitting GDB ends the run
            b"QStartNoAckMode": (b"", self._stop_acknowledging),
            b"qXfer:features": (rb":read:target\.xml:" + _RANGE, self._read_description),
            b"qRcmd": (b"," + _HEX, self._monitor),
            b"g": (b"", lambda: b"".join(map(self._register, registers.GENERAL))),
            b"G": (_HEX, self._write_registers),
            b"p": (_NUMBER, lambda number: self._register(int(number, 16))),
            b"P": (_NUMBER + b"=" + _HEX, lambda n, to: self._set_register(int(n, 16), to)),
            b"m": (_RANGE, self._read_memory),
            b"M": (_RANGE + b":" + _HEX, partial(self._write_memory, _from_hex)),
            b"X": (_RANGE + b":(.*)", partial(self._write_memory, unescape)),
            b"Z": (b"([0-4])," + _RANGE, self._insert),
            b"z": (b"([0-4])," + _RANGE, self._remove),
            b"c": (b"", partial(self._move, step=False)),
            b"s": (b"", partial(self._move, step=True)),
            # The machine has no signals to deliver.
            b"C": (b"[0-9a-fA-F]{2}", partial(self._move, step=False)),
            b"S": (b"[0-9a-fA-F]{2}", partial(self._move, step=True)),
            b"bc": (b"", partial(self._move, step=False, backwards=True)),
            b"bs": (b"", partial(self._move, step=True, backwards=True)),
            b"D": (b".*", self._detach),
            b"k": (b"", self._kill),
            b"vKill": (b".*", lambda: self._kill() or _OK),
        }

    def reply_to(self, packet: bytes) -> bytes | None:
        word = re.match(rb"qXfer:\w*|[qQv][A-Za-z]*|b[cs]", packet)
        name = word[0] if word else packet[:1]
        if name not in self._packets:
            return _UNSUPPORTED
        form, handler = self._packets[name]
        parts = re.fullmatch(form, packet[len(name) :], re.DOTALL)
        try:
            return handler(*parts.groups()) if parts else _ERROR
        except Tick32Error as error:
            if name not in (b"m", b"Z"):  # GDB tries these unasked, and names the address itself
                self._tell(f"note: GDB was refused: {error}")
            return _ERROR

    def _stop_acknowledging(self) -> bytes:
        self._link.acknowledging = False
        return _OK

    def _read_description(self, offset: bytes, length: bytes) -> bytes:
        rest, size = self._target.description[int(offset, 16) :], int(length, 16)
        return (b"m" if len(rest) > size else b"l") + rest[:size]

    def _monitor(self, line: bytes) -> bytes:
        self._print(run_monitor(self._session, _from_hex(line).decode(errors="replace")))
        return _OK

    def _print(self, text: str) -> None:
        """Show text in GDB, which listens for it only during a move or a monitor command."""
        data = (printable(text, lines=True).rstrip("\n") + "\n").encode() if text else b""
        for start in range(0, len(data), _MOST_BYTES):
            self._link.send(b"O" + data[start : start + _MOST_BYTES].hex().encode())

    # Registers and memory

    def _register(self, number: int) -> bytes:
        name = self._target.name_of(number)
        size = size_of_register(self._machine.rom, name)
        return read_register(self._machine, name).to_bytes(size, "little").hex().encode()

    def _write_registers(self, digits: bytes) -> bytes:
        if len(digits) != 8 * len(registers.GENERAL):
            return _ERROR
        for number in reversed(registers.GENERAL):  # pc first, since only it can be refused
            self._set_register(number, digits[8 * number : 8 * number + 8])
        return _OK

    def _set_register(self, number: int, digits: bytes) -> bytes:
        name, value = self._target.name_of(number), int.from_bytes(_from_hex(digits), "little")
        if len(digits) != 2 * size_of_register(self._machine.rom, name):
            return _ERROR
        if value != read_register(self._machine, name):
            self._change(lambda machine: write_register(machine, name, value))
        return _OK

    def _read_memory(self, address: bytes, length: bytes) -> bytes:
        size = min(int(length, 16), _MOST_BYTES)
        return self._machine.read_bytes(int(address, 16), size).hex().encode()

    def _write_memory(
        self, decode: Callable[[bytes], bytes], address: bytes, length: bytes, encoded: bytes
    ) -> bytes:
        data = decode(encoded)
        if len(data) != int(length, 16):
            return _ERROR
        if data:  # GDB writes no bytes to learn whether `X` is known
            self._change(lambda machine: machine.write_bytes(int(address, 16), data))
        return _OK

    def _change(self, action: Callable[[Machine], None]) -> None:
        if self._session.change(action):
            self._tell(NEW_FUTURE)

    # Stopping and going

    def _insert(self, *fields: bytes) -> bytes:
        kind, address, length = key = _point_key(*fields)
        if not 0 < length <= self._machine.board.memory.size:
            raise OptionError(f"{length} bytes cannot be watched")
        if key not in self._points:
            point = Stoppoint(_POINT_KINDS[kind], address, length)
            self._points[key] = self._session.stops.add(point)
        return _OK

    def _remove(self, *fields: bytes) -> bytes:
        if point := self._points.pop(_point_key(*fields), None):
            self._session.stops.delete(point)
        return _OK

    def _move(self, step: bool, backwards: bool = False) -> bytes:
        session, history = self._session, self._session.history
        if step:  # GDB builds `next` from this, and knows nothing of interrupts
            halt = self._run(moves.stepi(session, "interrupts", backwards=backwards))
        elif backwards:
            halt = self._run(moves.reverse_resume(session))
        else:  # GDB lifts a breakpoint that it wants to leave, so one that is still here counts
            halt = self._run(moves.resume(session, leaving=False))
        # RISC-V hardware stops short of a watched access, so GDB makes one more step by itself
        # before it looks. The engine has already crossed the access, and must give that step back.
        if _watchpoint_of(halt) and backwards:
            history.go_to_busy(history.busy + 1)
        elif _watchpoint_of(halt):
            history.step_back()
        if halt.reason in ("interrupted", "input"):
            self._link.break_requested = False
        self._print(_WHY_STOPPED.get(halt.reason, halt.message))
        self.attached = halt.reason != "exit"
        self._last_stop = self._stop_reply(halt)
        return self._last_stop

    def _stop_reply(self, halt: Halt) -> bytes:
        if halt.exit_code is not None:
            return b"W%02x" % Outcome("exit", halt.exit_code).status
        if halt.reason == "reset":
            return b"T%02xreplaylog:begin;" % _SIGTRAP
        if point := _watchpoint_of(halt):
            return b"T%02x%s:%x;" % (_SIGTRAP, point.kind.encode(), point.address)
        return b"S%02x" % self._signal(halt)

    def _signal(self, halt: Halt) -> int:
        board = self._machine.board
        if halt.reason == "fault" and board.service_fault:
            return _SIGSYS
        if halt.reason == "fault":
            return _FAULT_SIGNALS.get(board.state.fault_cause, _SIGSEGV)
        if halt.reason in ("interrupted", "input"):
            return _SIGINT
        # After SIGTRAP, a `next` that has not left its line would try again for ever.
        return _SIGTRAP if halt.reason in ("done", "hit", "ebreak") else _SIGSTOP

    def _detach(self) -> bytes:
        for point in self._session.stops:
            self._session.stops.delete(point)
        self.attached = False
        return _OK

    def _kill(self) -> bytes | None:
        self.attached, self.killed = False, True
        return None


def _watchpoint_of(halt: Halt) -> Stoppoint | None:
    return next((hit.point for hit in halt.hits if hit.point.kind != "break"), None)


def _from_hex(digits: bytes) -> bytes:
    return bytes.fromhex(digits.decode())


def _point_key(kind: bytes, address: bytes, length: bytes) -> tuple[int, int, int]:
    return int(kind), int(address, 16), int(length, 16)
