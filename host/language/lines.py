"""What each line of a source became: its addresses, bytes, instructions and cycles."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from assembler.encode.instructions import MNEMONICS
from assembler.listing.disassembler import WORD_SIZE, disassemble, instructions_in, word_at
from assembler.listing.source_listing import (
    Extent,
    ListedRow,
    add_extent,
    extent_of,
    listed_rows,
    stored_bytes,
    summary_row,
)
from assembler.syntax.lexer import Line, Statement
from host.language.cycles import cycles_of, total_cycles
from host.language.reading import Reading
from host.language.statements import head_of
from vm import isa
from vm.rom import Rom

MOST_ROWS = 12  # of one line, before a row that sums up the rest
_MOST_COUNTED_BYTES = 64 * 1024  # a line with more code than this is given no cost
_MAKE_CODE = (".align", ".p2align", ".balign", ".insn")  # padding in code is `nop`s, which run


class Made(NamedTuple):
    address: int
    bytes: str  # an instruction as 8 or 4 hex digits, or data as spaced bytes; empty in a summary
    text: str  # the instruction, the data as ASCII, or a summary such as "and 9 more bytes"
    cycles: str  # "2"; "1/3" for a branch; "38/2" for a division; empty for data


def made_by_line(reading: Reading, file: str) -> dict[int, list[Made]]:
    """Only lines that made bytes are there, and none if the program has errors."""
    if not (rom := reading.rom):
        return {}
    return {
        number: [as_made(rom, row) for row in _first_rows(rom, extents)]
        for number, extents in _extents(reading, file).items()
    }


def cost_by_line(reading: Reading, file: str) -> dict[int, str]:
    """The cycles of all that each line became. Only lines with instructions are there."""
    if not (rom := reading.rom):
        return {}
    costs = {
        number: total_cycles(dict(_instructions(rom, extents)))
        for number, extents in _extents(reading, file).items()
    }
    return {number: cost for number, cost in costs.items() if cost}


def rows_of_line(reading: Reading, file: str, line: int) -> list[ListedRow]:
    extents = _extents(reading, file, line).get(line, [])
    return _first_rows(reading.rom, extents) if reading.rom else []


def as_made(rom: Rom, row: ListedRow) -> Made:
    if row.word is None:
        return Made(row.address, row.hex, row.text, "")
    extensions = rom.hardware.extensions
    text = disassemble(row.word, row.address, rom.label_at, pseudo=False, extensions=extensions)
    return Made(row.address, row.hex, text, cycles_of(isa.decode(row.word, extensions)))


def _extents(reading: Reading, file: str, only: int | None = None) -> dict[int, list[Extent]]:
    source = reading.source_files.get(file)
    heads: dict[Line, str] = {}  # a repeat gives one line many times
    found: dict[int, list[Extent]] = {}
    for output in reading.outputs:
        line = output.line
        if line.file is not source or only not in (None, line.number):
            continue
        start, end, is_code = extent_of(output)
        if start == end or output.start.section.kind is None:
            continue
        if line not in heads:
            heads[line] = head_of(Statement(line))
        # The line says more than its section does: a string among instructions is still data.
        is_data = heads[line].startswith(".") and heads[line] not in _MAKE_CODE
        is_code = heads[line] in MNEMONICS or (is_code and not is_data)
        add_extent(found.setdefault(line.number, []), Extent(start, end, is_code))
    return found


def _first_rows(rom: Rom, extents: list[Extent]) -> list[ListedRow]:
    rows: list[ListedRow] = []
    left = sum(end - start for start, end, _ in extents)
    for start, end, is_code in extents:
        room = MOST_ROWS - len(rows)
        last = min(end, start + room * WORD_SIZE) if is_code else end
        for row in islice(listed_rows(rom, [Extent(start, last, is_code)]), room):
            rows.append(row)
            start, left = start + row.size, left - row.size
        if start < end:
            return [*rows, summary_row(start, left)]
    return rows


def _instructions(rom: Rom, extents: list[Extent]) -> Iterator[tuple[int, isa.Op]]:
    code = [(start, end) for start, end, is_code in extents if is_code]
    if sum(end - start for start, end in code) > _MOST_COUNTED_BYTES:
        return
    for address, end in code:
        for chunk in instructions_in(stored_bytes(rom, address, end), rom.hardware.extensions):
            op = isa.decode(word_at(chunk, 0), rom.hardware.extensions)
            if len(chunk) == op.size:
                yield address, op
            address += len(chunk)
