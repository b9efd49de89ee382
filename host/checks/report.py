"""Findings as people and scripts get them: with source lines, and a witness on disk."""

import os
import re
import tempfile
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from host.base.quantities import format_time
from host.base.shell import shell_line
from host.checks.finding import Bug, Kind
from host.checks.scenario import Scenario
from host.scripts.recording import script_text
from vm.base.files import write_whole
from vm.base.text import printable
from vm.rom import Rom

_WIDTH = 100
_SILENCER = re.compile(r"(?:#|//|/\*)\s*vmcheck:\s*ignore\s+([a-z][a-z, \t-]*)", re.IGNORECASE)


@dataclass(frozen=True)
class Finding:
    """One bug. `str()` gives its report."""

    kind: Kind
    file: str
    line: int | None  # None in a program without line numbers
    cycle: int
    message: str
    witness: str | None  # the path of a key script that shows it
    _report: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._report


def is_silenced(rom: Rom, kind: Kind, pc: int) -> bool:
    line = rom.line_at(pc)
    comment = _SILENCER.search((line and rom.text_of(line)) or "")
    return comment is not None and kind in re.split(r"[,\s]+", comment[1].lower())


def publish(
    scenario: Scenario,
    bugs: Iterable[Bug],
    witness_dir: str | os.PathLike[str] | None,
    arguments: Sequence[str],
) -> list[Finding]:
    """One finding for each kind and line. `arguments` name the program to `vmrun`."""
    rom = scenario.rom
    findings: dict[tuple[str, str, int], Finding] = {}
    for bug in sorted(bugs, key=lambda bug: bug.cycle):
        source = rom.line_at(bug.pc)
        file, line = (source.file, source.line) if source else (rom.name, None)
        key = (bug.kind, file, line or bug.pc)
        if key in findings or is_silenced(rom, bug.kind, bug.pc):
            continue
        witness = None
        if bug.witness is not None:
            witness_dir = witness_dir or tempfile.mkdtemp(prefix="vmcheck-")
            os.makedirs(witness_dir, exist_ok=True)
            name = f"{Path(file).stem}-{line or f'{bug.pc:08x}'}-{bug.kind}.keys"
            witness = os.path.join(witness_dir, name)
            title = f"Shows the {bug.kind} at {_place(rom, bug.pc)!a}. Written by vmcheck."
            end = scenario.end if bug.witness.end is None else bug.witness.end
            text = script_text(scenario.boot(bug.witness), bug.witness, title, end)
            write_whole(witness, text.encode())
        report = _render(rom, bug, witness, arguments)
        findings[key] = Finding(bug.kind, file, line, bug.cycle, bug.message, witness, report)
    return list(findings.values())


def _render(rom: Rom, bug: Bug, witness: str | None, arguments: Sequence[str]) -> str:
    rows = _wrap(f"{_place(rom, bug.pc)}: {bug.kind}: {bug.message}")
    rows += _quote(rom, bug.pc)
    rows.append(f"      = pc {rom.name_address(bug.pc)}, cycle {bug.cycle}")
    for pc, role in bug.others:
        rows += [*_wrap(f"{_place(rom, pc)}: note: {role}"), *_quote(rom, pc)]
    for advice in bug.fix.splitlines():
        rows += _wrap(f"help: {advice}")
    if witness:
        run = shell_line([*arguments, "--keys", witness])
        go_there = shell_line([f"goto {format_time(bug.cycle)}"])
        rows += [f"see it: vmrun {run}", f"        vmdbg {run} -ex {go_there}"]
    return "\n".join(map(printable, rows))


def _place(rom: Rom, pc: int) -> str:
    line = rom.line_at(pc)
    return f"{line.file}:{line.line}" if line else f"{rom.name}:0x{pc:08x}"


def _quote(rom: Rom, pc: int) -> list[str]:
    line = rom.line_at(pc)
    if line is None or (text := rom.text_of(line)) is None:
        return []
    return [f"{line.line:5} | {text.expandtabs().rstrip()}"]


def _wrap(text: str) -> list[str]:
    return textwrap.wrap(
        text, _WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False, break_long_words=False
    )
