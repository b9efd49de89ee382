"""How a report is laid out. It looks like the assembler's errors."""

import textwrap
from typing import NamedTuple

from vm.base.text import printable
from vm.board import Board
from vm.isa import REGISTERS, WORD

_WIDTH = 100


class Diagnosis(NamedTuple):
    headline: str
    pc: int  # the instruction to show, which is not always the one that trapped
    advice: str = ""  # one piece of help a line


def render(board: Board, severity: str, diagnosis: Diagnosis, cycle: int | None = None) -> str:
    rom = board.rom
    cycle = board.state.clock if cycle is None else cycle
    line = rom.line_at(diagnosis.pc)
    place = f"{line.file}:{line.line}" if line else rom.name
    rows = [f"{place}: {severity}: {diagnosis.headline}"]
    if line and (text := rom.text_of(line)) is not None:
        rows.append(f"{line.line:5} | {text.expandtabs().rstrip()}")
    rows.append(f"      = pc {board.rom.name_address(diagnosis.pc)}, cycle {cycle}")
    if caller := _library_caller(board, diagnosis.pc):
        rows.append(f"      = in the library; the last call was at {caller}")
    for advice in diagnosis.advice.splitlines():
        rows += textwrap.wrap(
            f"help: {advice}", _WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False
        )
    return "\n".join(map(printable, rows))


def is_in_library(board: Board, address: int) -> bool:
    line = board.rom.line_at(address)
    return line is not None and board.rom.is_library(line.file)


def _library_caller(board: Board, pc: int) -> str | None:
    """The program's own line that `ra` points after, when `pc` is in a library routine."""
    call = (board.state.x[REGISTERS["ra"]] - 4) & WORD
    line = board.rom.line_at(call)
    if line is None or not is_in_library(board, pc) or is_in_library(board, call):
        return None
    return f"{line.file}:{line.line}"
