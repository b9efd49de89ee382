"""What the page sends about a program: its files, its options, and what was done to a run.

Any of it may come from a stranger's link.
"""

import posixpath
import shlex
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from host.base.granted import OfferedFiles
from host.base.project import PROJECT_FILE, Project, parse_project
from host.base.quantities import parse_ram_size, parse_seed, parse_setting, quoted
from host.debugger.engine.changes import Change, Deed
from host.debugger.engine.history import Intervention
from host.language.reading import Reading
from host.scripts.reading import completed, parse_keys
from host.web import limits
from host.web.service.files import offered_to
from host.web.service.reports import Json
from vm.base.decoding import decode_text, normalize_text
from vm.base.errors import OptionError, Tick32Error
from vm.base.units import MIB
from vm.events import LAST_CYCLE, KeyScript
from vm.machine import Machine
from vm.machines import machine_named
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


def project_beside(source: str, held: dict[str, bytes]) -> tuple[str, Project]:
    """The name of its tick32.toml, and what that says, with paths as the page has them."""
    folder = posixpath.dirname(source)
    name = posixpath.join(folder, PROJECT_FILE)
    project = parse_project(held.get(name, b""), name)

    def from_the_top(paths: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(posixpath.normpath(posixpath.join(folder, path)) for path in paths)

    return name, project._replace(
        sources=from_the_top(project.sources),
        include=from_the_top(project.include),
        files=project.files and from_the_top((project.files,))[0],
    )


def usual_machine(project: Project, held: dict[str, bytes], options: Json) -> str:
    """The one that a program has when no option names one."""
    recorded_on = None
    with suppress(Tick32Error):  # loading tells of that
        recorded_on = parse_keys(decode_text(held.get(options.get("keys", ""), b"")), "").machine
    return recorded_on or project.machine or Rom.machine.name


class ProjectReading(Reading):
    """With what else a run of it needs."""

    project: Project
    offered: dict[str, bytes]  # the files that it can read, by its names for them


def read_program(
    sources: list[str], held: dict[str, bytes], options: Json, project: Project
) -> Reading:
    """Options win over `project`."""
    machine = machine_named(options.get("machine") or usual_machine(project, held, options))
    dialect = options.get("dialect") or project.dialect
    reading = ProjectReading(
        sources, held, dialect, limits.PROGRAM_BYTES, machine=machine, include=project.include
    )
    reading.project = project
    reading.offered = offered_to(next(iter(sources), ""), project.files, held)
    reading.start_at(options.get("start") or project.start)
    return reading


@dataclass(frozen=True)
class Setup:
    """How a run begins."""

    script: KeyScript | None = None
    settings: dict[str, int] = field(default_factory=dict)
    arguments: dict[str, Any] = field(default_factory=dict)  # Machine's others
    args: tuple[str, ...] | None = None
    bitmap: str | None = None

    def for_program(self, reading: Reading) -> "Setup":
        """With the project's files, and a script that says all that the options and files do."""
        assert isinstance(reading, ProjectReading)
        script = completed(self.script or KeyScript(), reading.project, self.args, self.bitmap)
        files = OfferedFiles(script.given or reading.offered)
        return replace(self, script=script, arguments=self.arguments | {"files": files})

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
        _words(options["args"]) if options.get("args") else None,
        options.get("bitmap") or None,
    )


def _words(line: str) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(line))
    except ValueError:
        raise OptionError("the arguments have an open quote, or end with a backslash") from None


def rows_of(changes: list[Intervention]) -> list[list[object]]:
    """Each begins with the cycles since the one before, which makes a link shorter."""
    rows: list[list[object]] = []
    before = 0
    for clock, asleep, change in changes:
        assert isinstance(change, Change)
        high, low = divmod(change.value, 2**32)  # JavaScript would round a double's 64 bits
        rows.append([clock - before, asleep, change.deed, change.target, low, *[high] * bool(high)])
        before = clock
    return rows


def changes_in(rows: list[Any]) -> list[Intervention]:
    changes, clock = [], 0
    for row in rows:
        match row:
            case [int(gap), 0 | 1 as asleep, deed, int() | str() as target, int(value), *high] if (
                0 <= gap <= LAST_CYCLE - clock
                and deed in get_args(Deed)
                and list(map(type, high)) in ([], [int])
            ):
                clock += gap
                value += sum(high) << 32
                changes.append(Intervention(clock, int(asleep), Change(deed, target, value)))
            case _:
                raise OptionError("the recorded input is damaged")
    return changes
