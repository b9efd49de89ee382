"""What the page sends about a program: its files, its options, and what was done to a run.

Any of it may come from a stranger's link.
"""

from base64 import b64decode
from dataclasses import dataclass, field
from typing import Any, get_args

from host.base.quantities import parse_ram_size, parse_seed, parse_setting, quoted
from host.debugger.engine.changes import Change, Deed
from host.debugger.engine.history import Intervention
from host.language.reading import Reading
from host.scripts.reading import parse_keys
from host.web import limits
from host.web.service.reports import Json
from vm.base.decoding import normalize_text
from vm.base.errors import OptionError
from vm.base.units import MIB
from vm.events import LAST_CYCLE, KeyScript
from vm.machine import Machine
from vm.rom import Rom


def held_files(files: dict[str, str], binaries: dict[str, str]) -> dict[str, bytes]:
    if len(files) + len(binaries) > limits.PROJECT_FILES:
        raise OptionError(f"a project can have at most {limits.PROJECT_FILES} files")
    held = {name: text.encode(errors="replace") for name, text in files.items()}
    held |= {name: b64decode(data) for name, data in binaries.items()}
    for name, data in held.items():
        if {"", ".", ".."} & set(name.split("/")) or set(name) & set("\\:\0"):
            raise OptionError(f"{quoted(name)} cannot be the name of a file")
        if len(data) > limits.FILE_BYTES:
            raise OptionError(f"{quoted(name)} is over the limit of {limits.FILE_BYTES // MIB} MiB")
    if sum(map(len, held.values())) > limits.PROJECT_BYTES:
        raise OptionError(f"the files are over the limit of {limits.PROJECT_BYTES // MIB} MiB")
    return held


def read_program(sources: list[str], held: dict[str, bytes], options: Json) -> Reading:
    return Reading(sources, held, options.get("dialect") or None, limits.PROGRAM_BYTES)


@dataclass(frozen=True)
class Setup:
    """How a run begins."""

    script: KeyScript | None = None
    settings: dict[str, int] = field(default_factory=dict)
    arguments: dict[str, Any] = field(default_factory=dict)  # Machine's others

    def boot(self, rom: Rom) -> Machine:
        return Machine(rom, keys=self.script, settings=self.settings, **self.arguments)


def setup_of(options: Json, keys: str | None) -> Setup:
    """Options are text, as on a command line. One that is empty is not given."""
    seed, ram = options.get("seed"), options.get("ram")
    return Setup(
        None if keys is None else parse_keys(normalize_text(keys), "the key script"),
        dict(map(parse_setting, options.get("settings", "").replace(",", " ").split())),
        {
            "seed": parse_seed(seed) if seed else None,
            "ram": parse_ram_size(ram) if ram else None,
            "misaligned": options.get("misaligned") or None,
        },
    )


def rows_of(changes: list[Intervention]) -> list[list[object]]:
    """Each begins with the cycles since the one before, which makes a link shorter."""
    rows: list[list[object]] = []
    before = 0
    for clock, asleep, change in changes:
        assert isinstance(change, Change)
        rows.append([clock - before, asleep, change.deed, change.target, change.value])
        before = clock
    return rows


def changes_in(rows: list[Any]) -> list[Intervention]:
    changes, clock = [], 0
    for row in rows:
        match row:
            case [int(gap), 0 | 1 as asleep, deed, int() | str() as target, int(value)] if (
                0 <= gap <= LAST_CYCLE - clock and deed in get_args(Deed)
            ):
                clock += gap
                changes.append(Intervention(clock, int(asleep), Change(deed, target, value)))
            case _:
                raise OptionError("the recorded input is damaged")
    return changes
