"""The `submission` fixture: one student's program, which is not trusted."""

import os
import re
import tempfile
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

import roms
from assembler.syntax.source import ConfinedFiles, StrPath
from host.base.programs import assemble_confined
from host.base.project import PROJECT_FILE
from host.base.shell import shell_line
from host.course.lab import Lab, LabError
from host.course.machine import CheckedMachine
from host.scripts.reading import load_keys
from host.scripts.recording import ignoring_toml
from vm.base.diagnostics import Diagnostic
from vm.base.errors import Tick32Error
from vm.base.text import printable
from vm.base.units import MIB
from vm.events import KeyScript
from vm.rom import Rom

if TYPE_CHECKING:
    from host.checks.report import Finding

REPLAYS = "replays"  # the folder for key scripts, beside the work or the feedback
SOURCE_SUFFIXES = (".s", ".asm")
MOST_MEMORY = 4 * MIB
CLUTTER = "it is a tool's own file"
# What operating systems, archivers, editors and version control leave in folders.
_CLUTTER = re.compile(
    r"\._.*|\.\.|__macosx|thumbs\.db|desktop\.ini|\.ds_store|\.(git|hg|svn|venv|trash.*)",
    re.IGNORECASE | re.DOTALL,
)


class SubmissionError(Tick32Error):
    """What was handed in cannot be graded."""


class Submission:
    def __init__(self, lab: Lab, path: Path, alone: bool = False) -> None:
        """`path` is a folder, or the source. One that is `alone` cannot reach its neighbours."""
        self._lab, self._path, self._alone = lab, path, alone
        self.warnings: list[Diagnostic] = []
        self.main_file = ""  # these are paths from its folder, known once it is assembled
        self.files_read: set[str] = set()
        self.machine: CheckedMachine | None = None  # the last one that was booted
        self.witnesses: dict[str, str] = {}  # key scripts from `check`, by file name
        self._witness_count = 0
        self._has_toml = False

    def __repr__(self) -> str:
        return f"<Submission {self._path.name}>"

    @property
    def rom(self) -> Rom:
        __tracebackhide__ = True
        if isinstance(self._assembled, Tick32Error):
            raise self._assembled.with_traceback(None)
        return self._assembled

    def boot(self, *, keys: StrPath | KeyScript | None = None, **options: Any) -> CheckedMachine:
        """A machine at reset. The options are `limit` and Machine's: `seed`, `stdin`..."""
        __tracebackhide__ = True
        self.machine = None
        self.machine = CheckedMachine(self.rom, keys=self._script(keys), **options)
        return self.machine

    def check(self, *, keys: StrPath | KeyScript | None = None, **options: Any) -> list["Finding"]:
        """The bugs that `vmcheck` finds."""
        from host.checks.check import check

        # A comment in the source must not talk the grader out of a finding.
        sources = {name: _without_silencers(text) for name, text in self.rom.sources.items()}
        rom, findings = replace(self.rom, sources=sources), []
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
        return replace(finding, witness=path, _how_to_see=commands)

    def _script(self, keys: StrPath | KeyScript | None) -> KeyScript | None:
        if not isinstance(keys, str | os.PathLike):
            return keys
        try:
            return load_keys(self._lab.folder / keys)
        except Tick32Error as error:
            raise LabError(str(error)) from None

    @cached_property
    def _assembled(self) -> Rom | Tick32Error:
        """An error is the student's. This computer's own, such as an OSError, is raised."""
        try:
            return self._assemble()
        except Tick32Error as error:
            return error
        except RecursionError:
            return SubmissionError("the program is too deeply nested to assemble")

    def _assemble(self) -> Rom:
        if os.path.isdir(self._path):
            source, root = find_source(self._path, self._lab.source), self._path
        elif os.path.lexists(self._path):
            source, root = self._path, self._path.parent
        else:
            raise SubmissionError(f"there is no file {self._path}")
        self.main_file = source.relative_to(root).as_posix()
        self._has_toml = os.path.lexists(source.with_name(PROJECT_FILE))
        files = ConfinedFiles(None if self._alone else root, roms.LIBRARY)
        try:
            return assemble_confined(
                source, self.main_file, files, MOST_MEMORY, self.warnings.append, self._lab.machine
            )
        finally:
            own = (path for path in files.paths if path.is_relative_to(root))
            self.files_read = {path.relative_to(root).as_posix() for path in own}


def is_clutter(name: str) -> bool:
    return _CLUTTER.fullmatch(name) is not None


def is_hidden(path: str) -> bool:
    return any(part.startswith(".") for part in path.split("/"))


def is_other_archive(name: str) -> bool:
    return name.lower().endswith((".7z", ".rar", ".tar", ".tgz", ".gz", ".bz2", ".xz"))


def is_work(name: str) -> bool:
    """Whether a file could be, or hold, a student's program."""
    return is_source(name) or name.lower().endswith(".zip") or is_other_archive(name)


def is_source(name: str) -> bool:
    return name.lower().endswith(SOURCE_SUFFIXES)


def is_named_like(file: str, wanted: str) -> bool:
    """Whether it is a source with the lab's name, but perhaps for its case or suffix."""
    return (
        is_source(file) and PurePosixPath(file).stem.lower() == PurePosixPath(wanted).stem.lower()
    )


def find_source(folder: Path, wanted: str) -> Path:
    """The file of that name, or of that name but for its case or suffix, or the only source."""
    files = _files_in(folder, wanted, hidden=False)
    if not any(is_source(path.name) for path in files):
        files = _files_in(folder, wanted, hidden=True)
    sources = [path for path in files if is_source(path.name)]
    for found in (
        [path for path in files if path.name == wanted],
        [path for path in sources if is_named_like(path.name, wanted)],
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
