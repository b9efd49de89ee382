"""A listing: a program's source beside the addresses and bytes that it became."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from assembler.driver import Assembly
from assembler.listing.disassembler import disassemble, instructions_in, word_at
from vm import isa
from vm.base.text import printable
from vm.rom import Rom

_DATA_ROWS = 4  # of one source line in a listing
_DATA_ROW_BYTES = 8


def listing(assembly: Assembly) -> Iterator[str]:
    """Each source line with its address, bytes and real instructions; then the symbols."""
    return map(printable, _listed(assembly))


def _listed(assembly: Assembly) -> Iterator[str]:
    rom = assembly.rom
    made: dict[tuple[str, int], list[tuple[int, int, bool]]] = defaultdict(list)
    for start, end, line in assembly.outputs:
        ranges = made[line.file.name, line.number]
        first, is_code = start.address, start.section.kind == "code"
        if ranges and ranges[-1][1:] == (first, is_code):
            first = ranges.pop()[0]
        ranges.append((first, end.address, is_code))
    # The library's hundreds of constants would bury a short program.
    unused = set(filter(rom.is_library, rom.sources)) - {name for name, _ in made}
    for name, text in rom.sources.items():
        if name in unused:
            continue
        yield f"{name}:"
        for number, source in enumerate(text.removesuffix("\n").split("\n"), 1):
            rows = [row for span in made.get((name, number), ()) for row in _rows(rom, *span)]
            yield f"{rows[0] if rows else '':52} {number:5}  {source.expandtabs(4)}".rstrip()
            yield from rows[1:]
        yield ""
    yield "symbols:"
    for symbol in sorted(rom.symbol_table, key=lambda s: (s.kind == "constant", s.value, s.name)):
        if symbol.kind != "constant" or symbol.file not in unused:
            yield f"{symbol.value:08x}  {symbol.kind:8}  {symbol.name}"


def _read(rom: Rom, start: int, end: int) -> bytes:
    """The stored bytes: none for space that is only reserved."""
    ((address, data, _),) = rom.segments  # the assembler makes one
    return data[start - address : end - address]


def _rows(rom: Rom, start: int, end: int, is_code: bool) -> Iterator[str]:
    if is_code:
        yield from _code_rows(rom, start, end)
    elif data := _read(rom, start, min(end, start + _DATA_ROWS * _DATA_ROW_BYTES)):
        yield from _data_rows(data, start)
        if start + len(data) < end:
            yield f"{start + len(data):08x}  and {end - start - len(data)} more bytes"
    elif start < end:
        yield f"{start:08x}  {end - start} bytes of zeros"


def _code_rows(rom: Rom, start: int, end: int) -> Iterator[str]:
    for chunk, same in groupby(instructions_in(_read(rom, start, end))):
        word, size = word_at(chunk, 0), sum(map(len, same))
        if len(chunk) < isa.decode(word).size:
            yield f"{start:08x}  {chunk.hex(' ')}"
        elif word == 0 and size > len(chunk):
            yield f"{start:08x}  {size} bytes of zeros"
        else:
            for at in range(start, start + size, len(chunk)):
                yield f"{at:08x}  {word:08x}  {disassemble(word, at, rom.label_at)}"
        start += size


def _data_rows(data: bytes, start: int) -> Iterator[str]:
    for offset in range(0, len(data), _DATA_ROW_BYTES):
        chunk = data[offset : offset + _DATA_ROW_BYTES]
        text = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in chunk)
        yield f"{start + offset:08x}  {chunk.hex(' '):23}  {text}"
