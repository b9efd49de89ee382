"""The `submission` fixture: one student's program, which is not trusted."""

import os
import re
import shlex
import tempfile
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from assembler.diagnostics import Diagnostic
from assembler.source import StrPath
from host.course.lab import Lab
from host.course.machine import CheckedMachine
from host.key_script import load_keys
from host.programs import assemble_confined
from vm.errors import Tick32Error
from vm.events import KeyScript
from vm.memory_map import MIB, RAM
from vm.rom import Rom

if TYPE_CHECKING:
    from host.checks.report import Finding

REPLAYS = "replays"  # the folder for key scripts, beside the work or the feedback
SOURCE_SUFFIXES = (".s", ".asm")
MOST_MEMORY = 4 * MIB
_DEEPEST = 4  # folders


class SubmissionError(Tick32Error):
    """What was handed in cannot be graded."""


class Submission:
    def __init__(self, lab: Lab, path: Path, alone: bool = False) -> None:
        """`path` is a folder, or the source. One that is `alone` cannot reach its neighbours."""
        self._lab, self._path, self._alone = lab, path, alone
        self.warnings: list[Diagnostic] = []
        self.machine: CheckedMachine | None = None  # the last one that was booted
        self.witnesses: dict[str, str] = {}  # key scripts from `check`, by file name
        self._witness_count = 0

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

    def _with_kept_witness(self, finding: "Finding") -> "Finding":
        if not finding.witness:
            return finding
        self._witness_count += 1
        name = f"{finding.kind}-{self._witness_count}.keys"
        self.witnesses[name] = Path(finding.witness).read_text(encoding="utf-8")
        path = f"{REPLAYS}/{name}"
        report = str(finding).replace(shlex.quote(finding.witness), path)
        return replace(finding, witness=path, _report=report)

    def _script(self, keys: StrPath | KeyScript | None) -> KeyScript | None:
        return load_keys(self._lab.folder / keys) if isinstance(keys, str | os.PathLike) else keys

    @cached_property
    def _assembled(self) -> Rom | Tick32Error:
        try:
            if os.path.isdir(self._path):
                source, root = find_source(self._path, self._lab.source), self._path
            elif os.path.lexists(self._path):
                source, root = self._path, self._path.parent
            else:
                raise SubmissionError(f"there is no file {self._path}")
            rom = assemble_confined(source, None if self._alone else root, self.warnings.append)
        except Tick32Error as error:
            return error
        except (MemoryError, RecursionError):
            return SubmissionError("the program is too large or too deeply nested to assemble")
        if rom.end - RAM > MOST_MEMORY:
            return SubmissionError(
                f"the program takes {(rom.end - RAM) / MIB:.1f} MiB of memory, and the limit for "
                f"a submission is {MOST_MEMORY // MIB} MiB\nhelp: look for a very large `.space`"
            )
        return rom


def is_clutter(name: str) -> bool:
    """What operating systems, archivers and version control leave in folders."""
    return name.startswith(".") or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def is_source(name: str) -> bool:
    return name.lower().endswith(SOURCE_SUFFIXES)


def find_source(folder: Path, wanted: str) -> Path:
    """The file of that name, or of that name but for its case or suffix, or the only source."""
    files = files_in(folder)
    sources = [path for path in files if is_source(path.name)]
    for found in (
        [path for path in files if path.name == wanted],
        [path for path in sources if path.stem.lower() == Path(wanted).stem.lower()],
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


def files_in(folder: Path) -> list[Path]:
    """Relative to it, the nearest first. Links to folders are not followed."""
    files = []
    for parent, folders, names in os.walk(folder):
        inner = Path(parent).relative_to(folder)
        folders[:] = [n for n in folders if not is_clutter(n) and len(inner.parts) < _DEEPEST]
        files += [inner / name for name in names if not is_clutter(name)]
    return sorted(files, key=lambda path: (len(path.parts), path.as_posix()))


def _some(paths: list[Path]) -> str:
    return ", ".join(path.as_posix() for path in paths[:5]) + (", ..." if paths[5:] else "")


def _without_silencers(text: str) -> str:
    return re.sub(r"(?i)vmcheck:", "vmcheck ", text)
