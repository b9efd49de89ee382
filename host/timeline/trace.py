"""A line of text for each instruction, trap, sleep and key, written as the run goes."""

from collections import deque
from collections.abc import Callable
from heapq import merge

from assembler.listing.disassembler import disassemble
from host.timeline.lanes import EXCEPTION, NAMES, lane_of
from vm.base.floats import float_text, register_text
from vm.base.text import printable
from vm.board import Board
from vm.events import Event, key_name
from vm.isa import FLOAT_REGISTER_NAMES, REGISTER_NAMES
from vm.notes import FIRST_FLOAT, IDLE, INSTRUCTION, SINK, STORE, TRAP, TRAP_RETURN
from vm.observer import Notes

_HEADING = f"{'cycle':>10}  {'pc':8}  {'instruction':32}  {'result':23}  source\n"
_MAX_REMEMBERED = 65536


class TraceLog:
    """A Listener."""

    kinds = INSTRUCTION | STORE | TRAP | TRAP_RETURN | IDLE

    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write = write
        self._lines: list[str] = []
        self._started = False

    def start(self, board: Board, events: list[Event]) -> None:
        if self._started:
            self.finish()
        self._lines.append(f"{0:10}  -- reset\n" if self._started else _HEADING)
        self._started = True
        self._board = board
        self._events = deque(sorted(events, key=_cycle_of))
        self._texts: dict[tuple[int, bytes], tuple[str, str]] = {}
        self._sleep: tuple[int, int] | None = None  # its start and end, until it is written

    def add_event(self, event: Event) -> None:
        if self._events and self._events[0].cycle > event.cycle:
            self._events.appendleft(event)
        else:
            self._events = deque(merge(self._events, [event], key=_cycle_of))

    def add_notes(self, notes: Notes, now: int) -> None:
        notes = notes[notes["kind"] & self.kinds != 0]
        pcs = set(notes["pc"][notes["kind"] == INSTRUCTION].tolist())
        texts = {pc: self._describe(pc) for pc in pcs}
        names = ("kind", "cycle", "pc", "address", "value", "size", "register")
        effect = ""  # what the coming instruction did besides writing a register
        for kind, cycle, pc, address, value, size, register in zip(
            *(notes[name].tolist() for name in names), strict=True
        ):
            if self._events and self._events[0].cycle <= cycle:
                self._write_events(cycle)
            if kind == IDLE:
                self._sleep = (self._sleep[0] if self._sleep else cycle, cycle + value)
                continue
            if self._sleep:
                self._write_sleep()
            if kind == INSTRUCTION:
                result = effect
                if register != SINK:
                    result = f"{self._written(register, value)} {effect}".rstrip()
                code, source = texts[pc]
                self._lines.append(f"{cycle:10}  {code}  {result:23}  {source}".rstrip() + "\n")
                effect = ""
            elif kind == TRAP:
                self._write_trap(cycle, pc, address, value)
            elif kind == TRAP_RETURN:
                effect = "to user mode" if size else ""
            else:
                effect = self._stored(pc, address, value, size)
        self._flush()

    def finish(self) -> None:
        self._write_events(self._board.state.clock)
        self._write_sleep()
        self._flush()

    def _written(self, register: int, value: int) -> str:
        if register < FIRST_FLOAT:
            return f"{REGISTER_NAMES[register]}=0x{value:08x}"
        text = register_text(value, self._board.rom.hardware.has_doubles)
        return f"{FLOAT_REGISTER_NAMES[register - FIRST_FLOAT]}={text}"

    def _stored(self, pc: int, address: int, value: int, size: int) -> str:
        op = self._board.memory.instruction_at(pc)
        if op.fs2 is not None:
            text = register_text(value, True) if size == 8 else float_text(value, size)
            return f"[0x{address:08x}]={text}"
        # A service's store has no one value.
        return f"[0x{address:08x}]=0x{value:0{2 * size}x}" if op.width else ""

    def _describe(self, pc: int) -> tuple[str, str]:
        rom, memory = self._board.rom, self._board.memory
        word = memory.read(pc, memory.instruction_at(pc).size)
        if (pc, word) not in self._texts:
            if len(self._texts) == _MAX_REMEMBERED:
                self._texts.clear()
            bits, extensions = int.from_bytes(word, "little"), rom.hardware.extensions
            code = disassemble(bits, pc, rom.label_at, extensions=extensions)
            line = rom.line_at(pc)
            typed = " ".join((rom.text_of(line) or "").split()) if line else ""
            source = f"{line.file}:{line.line}  {typed}" if line else rom.label_at(pc) or ""
            self._texts[pc, word] = f"{pc:08x}  {printable(code):32}", printable(source)
        return self._texts[pc, word]

    def _write_trap(self, cycle: int, pc: int, handler: int, cause: int) -> None:
        rom = self._board.rom
        lane = lane_of(cause, rom.machine.sources)
        name = f"exception {cause}" if lane == EXCEPTION else NAMES[lane]
        line = rom.line_at(pc)
        place = f"0x{pc:08x}" + (f" ({line.file}:{line.line})" if line else "")
        target = rom.label_at(handler) or f"0x{handler:08x}"
        self._lines.append(
            printable(f"{cycle:10}  -- trap: {name}, from {place} to {target}") + "\n"
        )

    def _write_events(self, now: int) -> None:
        while self._events and self._events[0].cycle <= now:
            cycle, action, value = self._events.popleft()
            self._write_sleep()
            what = f"{value} cycles" if action == "stall" else key_name(value)
            self._lines.append(f"{cycle:10}  -- {action} {what}\n")

    def _write_sleep(self) -> None:
        if self._sleep:
            start, end = self._sleep
            self._lines.append(f"{start:10}  -- idle for {end - start} cycles\n")
            self._sleep = None

    def _flush(self) -> None:
        lines, self._lines = self._lines, []
        if lines:
            self._write("".join(lines).encode())


def _cycle_of(event: Event) -> int:
    return event.cycle
