"""From a cause and an address to a diagnostic, with its source line and its edits."""

import re
from typing import NamedTuple

from vm.base.diagnostics import Diagnostic, Edit, Fix, Location, Severity
from vm.board import Board
from vm.isa import REGISTERS, WORD, sign_extend
from vm.rom import Rom


class Diagnosis(NamedTuple):
    code: str
    headline: str
    pc: int  # the instruction to show, which is not always the one that trapped
    advice: str = ""  # one piece of help a line
    fixes: tuple[Fix, ...] = ()


def located(rom: Rom, severity: Severity, diagnosis: Diagnosis, cycle: int) -> Diagnostic:
    code, headline, pc, advice, fixes = diagnosis
    facts = (f"pc {rom.name_address(pc)}, cycle {cycle}",)
    return Diagnostic(severity, code, headline, rom.locate(pc), advice, (), fixes, cycle, facts)


def report(
    board: Board, severity: Severity, diagnosis: Diagnosis, cycle: int | None = None
) -> Diagnostic:
    """In a library routine, it also names the program's own line that `ra` points after."""
    told = located(board.rom, severity, diagnosis, board.state.clock if cycle is None else cycle)
    call = board.memory.before(board.state.x[REGISTERS["ra"]] & WORD)
    caller = board.rom.locate(call)
    if caller.line and is_in_library(board, diagnosis.pc) and not is_in_library(board, call):
        return told._replace(facts=(*told.facts, f"in the library; the last call was at {caller}"))
    return told


def is_in_library(board: Board, address: int) -> bool:
    line = board.rom.line_at(address)
    return line is not None and board.rom.is_library(line.file)


def add_after(rom: Rom, pc: int, *statements: str) -> tuple[Fix, ...]:
    """The fix of putting these on lines of their own, after the line of an instruction."""
    place = rom.locate(pc)
    if place.text is None or rom.is_library(place.file) or "/*" in place.text:
        return ()
    end = place._replace(column=len(place.text) + 1)
    text = "".join(f"\n    {statement}" for statement in statements)
    return (Fix(f"add `{'; '.join(statements)}`", (Edit(end, text),)),)


def rename(rom: Rom, pc: int, old: str, new: str) -> tuple[Fix, ...]:
    """The fix of using another mnemonic, if the line plainly spells this one."""
    place = rom.locate(pc)
    found = re.match(rf"(\s*(?:[\w.$]+:\s*)*){old}\s*(#|//|$)", place.text or "")
    if not found or rom.is_library(place.file):
        return ()
    word = place._replace(column=found.end(1) + 1, width=len(old))
    return (Fix(f"use `{new}`", (Edit(word, new),)),)


def add_before_label(rom: Rom, label: str, statement: str) -> tuple[Fix, ...]:
    """The fix of putting a line before a label, if just one line begins with that label."""
    pattern = re.compile(rf"\s*{re.escape(label)}:")
    places = [
        Location(file, number, 1, 0, line)
        for file, text in rom.sources.items()
        for number, line in enumerate(text.split("\n"), 1)
        if pattern.match(line) and not rom.is_library(file)
    ]
    edits = tuple(Edit(place, f"    {statement}\n") for place in places)
    return (Fix(f"add `{statement}`", edits),) if len(edits) == 1 else ()


def word_text(word: int) -> str:
    """A word as people most likely think of it. RARS's devices, from -65536 up, are addresses."""
    signed = sign_extend(word & WORD, 32)
    return str(signed) if -0x8000 <= signed < 100_000 else f"0x{word & WORD:08x}"
