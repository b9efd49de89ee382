"""Memory as bytes and as instructions."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from assembler.listing.disassembler import in_hex
from host.base.quantities import parse_word
from host.debugger.console import views
from host.debugger.engine.locations import instruction_start
from host.editors.dap.debuggee import Debuggee
from host.editors.dap.wire import Details, Json
from vm.base.errors import OptionError
from vm.base.units import MIB
from vm.isa import WORD
from vm.machine import Machine

_MOST_BYTES = MIB
_MOST_INSTRUCTIONS = 10_000
_PIECE = 4096


def reference_to(address: int) -> str:
    return f"0x{address:08x}"


def address_in(arguments: Details, name: str = "memoryReference") -> int:
    """With its offset, so it may lie outside the 32 bits."""
    return (parse_word(arguments.need(name, str)) & WORD) + arguments.get("offset", 0)


def read_memory(debuggee: Debuggee, arguments: Details) -> Json:
    start, wanted = address_in(arguments), arguments.amount("count")
    if not 0 <= start <= WORD:
        return {"address": reference_to(start & WORD), "unreadableBytes": wanted}
    end, data, size = min(start + min(wanted, _MOST_BYTES), WORD + 1), bytearray(), _PIECE
    while size and (at := start + len(data)) < end:
        try:
            data += debuggee.machine.read_bytes(at, min(size, end - at))
        except OptionError:  # memory ends somewhere in that piece
            size //= 2
    shown: Json = {"address": reference_to(start), "data": b64encode(data).decode()}
    return shown | {"unreadableBytes": wanted - len(data)} if not size else shown


def write_memory(debuggee: Debuggee, arguments: Details) -> Json:
    start, text = address_in(arguments), arguments.need("data", str)
    try:
        data = b64decode(text, validate=True)
    except ValueError:
        raise OptionError("`data` must be base64") from None
    if not 0 <= start <= WORD + 1 - len(data):
        raise OptionError("there is no such address")
    debuggee.change(lambda machine: machine.write_bytes(start, data))
    return {"bytesWritten": len(data)}


def disassemble(debuggee: Debuggee, arguments: Details) -> Json:
    """Always as many rows as were asked for: an editor finds its place by counting them."""
    count, skip = arguments.amount("instructionCount"), arguments.get("instructionOffset", 0)
    if max(count, abs(skip)) > _MOST_INSTRUCTIONS:
        raise OptionError(f"a request can reach at most {_MOST_INSTRUCTIONS} instructions")
    machine, address = debuggee.machine, address_in(arguments)
    for _ in range(-skip):
        is_there = _is_memory(machine, address - 1)
        address = instruction_start(machine, address - 1) if is_there else address - 4
    rows = islice(_addresses(machine, address), max(skip, 0), max(skip, 0) + count)
    return {"instructions": [_row(debuggee, at) for at in rows]}


def _is_memory(machine: Machine, address: int) -> bool:
    return 0 <= address <= WORD and machine.board.memory.contains(address, 1)


def _addresses(machine: Machine, address: int) -> Iterator[int]:
    while True:
        yield address
        is_there = _is_memory(machine, address)
        address = machine.board.memory.after(address) if is_there else address + 4


def _row(debuggee: Debuggee, address: int) -> Json:
    machine, rom = debuggee.machine, debuggee.machine.rom
    row = {"address": reference_to(address) if 0 <= address <= WORD else "-1"}
    with suppress(OptionError):
        if _is_memory(machine, address):
            word = views.instruction_word(machine, address)
            row["instructionBytes"] = in_hex(word, rom.hardware.extensions)
            row["instruction"] = views.instruction_text(machine, address)
            if (label := rom.label_at(address)) and "+" not in label:
                row["symbol"] = label
            place = debuggee.places.at(address)
            return row | {"location": place["source"], "line": place["line"]} if place else row
    return row | {"instruction": "(no memory)", "presentationHint": "invalid"}
