"""The `submission` fixture: one student's program, which is not trusted."""

import os
import re
import tempfile
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple

from assembler.diagnostics import AssemblyError
from assembler.syntax.source import StrPath
from host.base.programs import assemble_confined, starting_at
from host.base.project import PROJECT_FILE
from host.base.shell import shell_line
from host.course.lab import Lab, LabError
from host.course.machine import CheckedMachine
from host.course.names import is_clutter, is_source, plain_spelling
from host.course.provided import LabsFiles, refuse_other_start
from host.course.results import Result
from host.course.workspace import toml_for
from host.scripts.reading import load_keys
from host.scripts.recording import ignoring_toml
from vm.base.decoding import decode_text
from vm.base.diagnostics import Diagnostic
from vm.base.errors import Tick32Error
from vm.base.files import read_at_most
from vm.base.text import printable
from vm.base.units import MIB
from vm.events import KeyScript
from vm.rom import Rom

if TYPE_CHECKING:
    from host.checks.report import Finding

REPLAYS = "replays"  # the folder for key scripts, beside the work or the feedback
MOST_MEMORY = 4 * MIB
CLUTTER = "it is a tool's own file"

_HAS_MAIN = re.compile(rb"(?m)^\s*(main|_start)\s*:")


class SubmissionError(Tick32Error):
    """What was handed in cannot be graded."""


class _Built(NamedTuple):
    rom: Rom
    provided: frozenset[str]  # the instructor's, among its sources
    command: list[str]  # what vmrun needs to build the same


class Submission:
    def __init__(self, lab: Lab, path: Path, alone: bool = False) -> None:
        """`path` is a folder, or the source. One that is `alone` cannot reach its neighbours."""
        self._lab, self._path, self._alone = lab, path, alone
        self.warnings: list[Diagnostic | str] = []
        self.main_file = ""  # these are paths from its folder, known once it is assembled
        self.files_read: set[str] = set()
        self.handed_in: list[str] = []
        self.machine: CheckedMachine | None = None  # the last one that was booted
        self.witnesses: dict[str, str] = {}  # key scripts from `check`, by file name
        self._witness_count = 0
        self._has_toml = bool(toml_for(lab)) and lab.program != (lab.source,)
        self._built: dict[tuple[str, ...], _Built | Tick32Error] = {}

    def __repr__(self) -> str:
        return f"<Submission {self._path.name}>"

    @property
    def rom(self) -> Rom:
        __tracebackhide__ = True
        return self._build(self._lab.program).rom

    def problem(self) -> str:
        """Why none of the lab's programs can be assembled, if that is so."""
        problems = []
        for program in self._lab.programs:
            try:
                self._build(program)
            except Tick32Error as error:
                problems.append(str(error))
        return problems[0] if len(problems) == len(self._lab.programs) else ""

    def boot(self, *, keys: StrPath | KeyScript | None = None, **options: Any) -> CheckedMachine:
        """A machine at reset. The options are `limit` and Machine's: `seed`, `stdin`..."""
        __tracebackhide__ = True
        return self.boot_program((), keys=self._script(keys), **options)

    def boot_program(self, program: tuple[str, ...], **options: Any) -> CheckedMachine:
        __tracebackhide__ = True
        self.machine = None
        rom, provided, _ = self._build(program or self._lab.program)
        self.machine = CheckedMachine(
            rom, provided=provided, offered=self._data, warn=self._warn, **options
        )
        return self.machine

    @cached_property
    def size_of_data(self) -> int:
        return sum(len(data) for name, data in self._data.items() if not is_source(name))

    def describe(self, machine: CheckedMachine, result: Result, stem: str) -> None:
        """Add the screen and the replay to the result of a check that has failed."""
        rows = len(machine.screen.text.rstrip("\n").splitlines())
        result.screen = "\n".join(machine.screen.lines[:rows])
        if reason := machine.why_no_replay():
            result.no_replay = f"The check {reason}, so there is no replay."
            return
        result.replay, result.is_call = f"{stem}.keys", machine.last_call is not None
        result.scripts[result.replay] = self.as_graded(machine.replay())
        built = [each for each in self._built.values() if isinstance(each, _Built)]
        result.command = next((b for b in built if b.rom is machine.rom), built[0]).command

    def check(self, *, keys: StrPath | KeyScript | None = None, **options: Any) -> list["Finding"]:
        """The bugs that `vmcheck` finds."""
        from host.checks.check import check

        # A comment in the source must not talk the grader out of a finding.
        sources = {name: _without_silencers(text) for name, text in self.rom.sources.items()}
        rom, findings = replace(self.rom, sources=sources), []
        if self._data:
            options["files"] = {**self._data, **(options.get("files") or {})}
        with tempfile.TemporaryDirectory() as folder:
            for finding in check(rom, keys=self._script(keys), witness_dir=folder, **options):
                findings.append(self._with_kept_witness(finding))
        return findings

    def as_graded(self, script: str) -> str:
        """The key script of a replay, made to ignore a tick32.toml as the grader did."""
        return ignoring_toml(script) if self._has_toml else script

    def _with_kept_witness(self, finding: "Finding") -> "Finding":
        if not finding.witness:
            return finding
        self._witness_count += 1
        name = f"{finding.kind}-{self._witness_count}.keys"
        self.witnesses[name] = self.as_graded(Path(finding.witness).read_text(encoding="utf-8"))
        path = f"{REPLAYS}/{name}"
        commands = finding._how_to_see.replace(printable(shell_line([finding.witness])), path)
        built = self._build(self._lab.program)
        named, whole = (printable(shell_line(words)) for words in ([built.rom.name], built.command))
        if len(built.command) > 1:
            commands = commands.replace(f" {named} --keys", f" {whole} --keys")
        return replace(finding, witness=path, _how_to_see=commands)

    def _script(self, keys: StrPath | KeyScript | None) -> KeyScript | None:
        if not isinstance(keys, str | os.PathLike):
            return keys
        try:
            return load_keys(self._lab.folder / keys)
        except Tick32Error as error:
            raise LabError(str(error)) from None

    @cached_property
    def _data(self) -> dict[str, bytes]:
        return {name: (self._lab.starter / name).read_bytes() for name in self._lab.provided}

    def _build(self, program: tuple[str, ...]) -> _Built:
        """An error is the student's. This computer's own, such as an OSError, is not kept."""
        __tracebackhide__ = True
        if program not in self._built:
            try:
                self._built[program] = self._assemble(program)
            except Tick32Error as error:
                self._built[program] = error
            except RecursionError:
                self._built[program] = SubmissionError(
                    "the program is too deeply nested to assemble"
                )
        if isinstance(built := self._built[program], Tick32Error):
            raise built.with_traceback(None)
        return built

    @cached_property
    def _found(self) -> tuple[Path, dict[str, tuple[Path, str]]]:
        """Its folder, and for each of the lab's sources that it has, the path and its name."""
        lab, path = self._lab, self._path
        if not os.path.lexists(path):
            raise SubmissionError(f"there is no file {path}")
        root = path if os.path.isdir(path) else path.parent
        notes = self._notes_on_provided(root)
        self.warnings += [note for note in notes if note not in self.warnings]
        paths = find_sources(lab, root, None if root == path else path, self._alone)
        found = {name: (at, at.relative_to(root).as_posix()) for name, at in paths.items()}
        self.handed_in = [name for _, name in found.values()]
        self.main_file = self.handed_in[0]
        self._has_toml |= any(os.path.lexists(at.with_name(PROJECT_FILE)) for at in paths.values())
        self.warnings += [
            f"warning: {name} was not handed in, so the starter's is used"
            for name in lab.sources
            if name not in found
        ]
        return root, found

    def _notes_on_provided(self, root: Path) -> list[str]:
        """Work that was done in a provided file counts for nothing, and must not go unexplained."""
        if self._alone or not self._data:
            return []
        copies: dict[str, list[Path]] = {}
        for path in _files_in(root, "", hidden=False):
            copies.setdefault(plain_spelling(path.name), []).append(path)
        notes = []
        for name, data in self._data.items():
            alike = [path.as_posix() for path in copies.get(plain_spelling(name), ())]
            own = [name] if name in alike else [n for n in alike if n not in self._data]
            if own and all(_differs(root, copy, data) for copy in own):
                note = f"note: your {own[0]} differs from the lab's, and the checks use the lab's"
                notes.append(note + _where_work_belongs(self._lab, own[0]) * is_source(name))
        return notes

    def _assemble(self, program: tuple[str, ...]) -> _Built:
        lab, (root, found) = self._lab, self._found
        files = LabsFiles(lab, None if self._alone else root, found)
        try:
            sources = [files.open_named(name) for name in program]
            rom = assemble_confined(
                sources, files, MOST_MEMORY, self._warn, lab.machine, lab.dialect
            )
        except AssemblyError as error:
            self._note_copies(error)
            raise
        finally:
            own = (path for path in files.paths if path.is_relative_to(root))
            self.files_read |= {path.relative_to(root).as_posix() for path in own}
        rom, provided = starting_at(rom, lab.start), files.provided_in_rom()
        refuse_other_start(rom, provided, lab.start)
        self._note_skipped_harness(rom, program[0])
        command = ["./" * source.name.startswith("-") + source.name for source in sources]
        for option, value in (("--dialect", lab.dialect), ("--start", lab.start)):
            command += [option, value] if value else []
        return _Built(rom, provided, command)

    def _note_skipped_harness(self, rom: Rom, first: str) -> None:
        """If the starter includes a file with `main`, the program should begin in that."""
        start, starter = rom.line_at(rom.entry), self._lab.starter / first
        if not self._data or start is None or start.file in self._data or not starter.is_file():
            return
        text = starter.read_bytes()
        for name, data in self._data.items():
            include = f'.include "{name}"'
            if include.encode() in text and _HAS_MAIN.search(data):
                note = (
                    f"{start.file}:{start.line}: warning: the program starts here, and not in "
                    f"{name}\nhelp: keep `{include}` above your own code, as in the starter"
                )
                self.warnings += [note] * (note not in self.warnings)

    def _note_copies(self, error: AssemblyError) -> None:
        for told in (told for told in error.diagnostics if told.code == "defined-twice"):
            places = filter(None, (told.location, *(aside.location for aside in told.notes)))
            for name in {place.file for place in places} & set(self._lab.provided):
                note = f"note: the lab adds {name} itself, so leave its code out of your file"
                self.warnings += [note] * (note not in self.warnings)

    def _warn(self, warning: Diagnostic) -> None:
        """A student can do nothing about a provided file."""
        is_labs = warning.location is not None and warning.location.file in self._lab.provided
        is_moot = self._lab.start and warning.code == "skipped-entry"
        if not is_labs and not is_moot and warning not in self.warnings:
            self.warnings.append(warning)


def _where_work_belongs(lab: Lab, provided: str) -> str:
    sources = ", ".join(lab.sources)
    return (
        f"\nhelp: nothing that you write in {provided} is graded. Move your own code to {sources}, "
        f"and hand in {'those' if lab.sources[1:] else 'that'}"
    )


def _differs(root: Path, name: str, data: bytes) -> bool:
    path = root / name
    if os.path.realpath(path) != os.path.join(os.path.realpath(root), *name.split("/")):
        return False  # a link, which must tell nothing about another place
    if not os.path.isfile(path):
        return False
    with path.open("rb") as stream:
        own = read_at_most(stream, 4 * len(data) + 8)
    return own != data and decode_text(own).rstrip() != decode_text(data).rstrip()


def is_hidden(path: str) -> bool:
    return any(part.startswith(".") for part in path.split("/"))


def is_other_archive(name: str) -> bool:
    return name.lower().endswith((".7z", ".rar", ".tar", ".tgz", ".gz", ".bz2", ".xz"))


def is_work(name: str) -> bool:
    """Whether a file could be, or hold, a student's program."""
    return is_source(name) or name.lower().endswith(".zip") or is_other_archive(name)


def is_named_like(file: str, wanted: str) -> bool:
    """Whether it is a source with the lab's name, but perhaps for its case or suffix."""
    return (
        is_source(file) and PurePosixPath(file).stem.lower() == PurePosixPath(wanted).stem.lower()
    )


def find_sources(lab: Lab, folder: Path, named: Path | None, alone: bool) -> dict[str, Path]:
    """By their names in the lab. `named` is the one file that was given, if it was no folder."""
    names = {name: PurePosixPath(name).name for name in lab.sources}
    provided = set(map(plain_spelling, lab.provided))
    found: dict[str, Path] = {}
    if named and plain_spelling(named.name) not in provided:
        alike = (name for name in names if is_named_like(named.name, name))
        found[next(alike, lab.source)] = named
    elif named and alone:
        raise SubmissionError(
            f"the lab provides {named.name}, and the checks use the lab's"
            + _where_work_belongs(lab, named.name)
        )
    for name, wanted in names.items():
        if name not in found and not alone:
            if path := find_source(folder, wanted, provided, is_sole=len(names) == 1):
                found[name] = path
            elif not os.path.isfile(lab.starter / name):
                raise SubmissionError(f"there is no {wanted} in the submission")
    if not found:
        raise SubmissionError(f"the submission has none of {', '.join(names.values())}")
    return {name: found[name] for name in names if name in found}


def find_source(folder: Path, wanted: str, provided: set[str], is_sole: bool) -> Path | None:
    """The file of that name, or of that name but for its case or suffix, or the only source."""
    for hidden in (False, True):
        files = _files_in(folder, wanted, hidden=hidden)
        sources = [p for p in files if is_source(p.name) and plain_spelling(p.name) not in provided]
        if sources:
            break
    sources = [path for path in sources if is_sole or is_named_like(path.name, wanted)]
    for found in (
        [path for path in files if path.name == wanted],
        [path for path in sources if is_named_like(path.name, wanted)],
        [path for path in files if not sources and path.name.lower() == f"{wanted.lower()}.txt"],
    ):
        if nearest := [path for path in found if len(path.parts) == len(found[0].parts)]:
            sources = nearest
            break
    if len(sources) == 1:
        return folder / sources[0]
    if sources:
        raise SubmissionError(
            f"it is not clear which file to grade: {_some(sources)}\n"
            f"help: hand in exactly one file called {wanted}"
        )
    if not is_sole:
        return None
    others = f", only {_some(files)}" if files else ""
    raise SubmissionError(f"there is no {wanted} in the submission{others}")


def _files_in(folder: Path, wanted: str, *, hidden: bool) -> list[Path]:
    """Relative to it, the nearest first, and none deeper than `wanted`. Links are not followed."""
    files: list[Path] = []
    level = [Path()]
    while level and not any(path.name == wanted for path in files):
        folders, level = level, []
        for inner in folders:
            for entry in os.scandir(folder / inner):
                if not is_clutter(entry.name) and (hidden or not is_hidden(entry.name)):
                    (level if entry.is_dir(follow_symlinks=False) else files).append(
                        inner / entry.name
                    )
    return sorted(files, key=lambda path: (len(path.parts), path.as_posix()))


def _some(paths: list[Path]) -> str:
    return ", ".join(path.as_posix() for path in paths[:5]) + (", ..." if paths[5:] else "")


def _without_silencers(text: str) -> str:
    return re.sub(r"(?i)vmcheck:", "vmcheck ", text)
