"""Who handed in what, from the names that course sites give to their downloads."""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from host.course.archives import is_zip
from host.course.submission import is_clutter, is_source

_CANVAS = re.compile(
    r"(?P<name>.+?)_(?P<late>(?i:late)_)?(?P<id>\d{2,})_(?P<order>\d{3,})_(?P<file>.+)"
)
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<name>.+?)_attempt_(?P<order>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)?"
)
# Canvas numbers a second upload of one name, and a browser a second download.
_COPY_NUMBER = re.compile(r"(?: ?\(\d+\))?(?:-\d+)?(?=\.[^.]+$)")
_GRADESCOPE_NAMES = "submission_metadata.yml"


@dataclass
class Handin:
    """One student's work: a path of its own, or files that lie among other students'."""

    student: str
    id: str = ""
    late: bool = False
    path: Path | None = None
    files: dict[str, Path] = field(default_factory=dict)  # by the name that the student gave
    note: str = ""


def find_handins(folder: Path, source: str, skip: Path) -> tuple[list[Handin], list[str]]:
    """The students' work in order of name, and the names of the files that are nobody's."""
    folder = _unwrapped(folder, source)
    known = _gradescope_students(folder / _GRADESCOPE_NAMES)
    handins, strays = [], []
    groups: dict[tuple[re.Pattern[str], str], list[tuple[re.Match[str], Path]]] = {}
    for path in _entries(folder):
        if path.name == _GRADESCOPE_NAMES or (path.resolve() == skip and not path.is_symlink()):
            continue
        if match := _site_match(path):
            who = match.groupdict().get("id") or match["name"]
            groups.setdefault((match.re, who), []).append((match, path))
        elif os.path.isdir(path):
            student, number = known.get(path.name) or (_github_user(path), "")
            handins.append(Handin(student, number, path=path))
        elif is_source(path.name) or is_zip(path.name):
            handins.append(Handin(path.stem, path=path))
        else:
            strays.append(path.name)
    assignment = _common_start(who for site, who in groups if site is _BLACKBOARD)
    for (site, who), found in groups.items():
        if site is _CANVAS:
            handins.append(_from_canvas(found, source))
        elif site is _MOODLE:
            handins.append(_from_files(found[0][0]["name"], found[0][0]["id"] or "", found))
        else:
            handins.append(_from_blackboard(who.removeprefix(assignment), found))
    for handin in handins:
        handin.student = unicodedata.normalize("NFC", handin.student)
    return sorted(handins, key=lambda h: (_for_sorting(h.student), h.id)), strays


def _entries(folder: Path) -> list[Path]:
    return [folder / name for name in sorted(os.listdir(folder)) if not is_clutter(name)]


def _site_match(path: Path) -> re.Match[str] | None:
    """The site whose mark comes first, since the end of the name is the student's to choose."""
    sites = (_MOODLE, _BLACKBOARD) if os.path.isdir(path) else (_CANVAS, _MOODLE, _BLACKBOARD)
    matches = [match for site in sites if (match := site.fullmatch(path.name))]
    return min(matches, key=lambda match: match.end("name"), default=None)


def _unwrapped(folder: Path, source: str) -> Path:
    """An archive often holds one folder, with the class inside."""
    entries = _entries(folder)
    only = entries[0] if len(entries) == 1 else None
    if not only or only.is_symlink() or not only.is_dir() or _site_match(only):
        return folder
    inside = _entries(only)
    if any(path.stem.lower() == Path(source).stem.lower() for path in inside):
        return folder
    works = [path for path in inside if path.is_dir() or is_source(path.name) or is_zip(path.name)]
    return only if len(works) > 1 or (only / _GRADESCOPE_NAMES) in inside else folder


def _from_canvas(found: list[tuple[re.Match[str], Path]], source: str) -> Handin:
    found = sorted(found, key=lambda pair: int(pair[0]["order"]))
    newest = found[-1][0]
    handin = Handin(newest["name"], newest["id"], any(match["late"] for match, _ in found))
    handin.files = {_COPY_NUMBER.sub("", match["file"], 1): path for match, path in found}
    if len(handin.files) < len(found):
        handin.note = "several versions; the newest was graded"
    if source in handin.files:  # a number may be the student's own, in a name that is included
        handin.files = {match["file"]: path for match, path in found} | handin.files
    return handin


def _from_blackboard(user: str, found: list[tuple[re.Match[str], Path]]) -> Handin:
    work = [(match, path) for match, path in found if match["file"] or os.path.isdir(path)]
    attempts = sorted({match["order"] for match, _ in work})
    handin = _from_files(user, user, [pair for pair in work if pair[0]["order"] == attempts[-1]])
    if len(attempts) > 1:
        handin.note = f"{len(attempts)} attempts; the last was graded"
    return handin


def _from_files(student: str, number: str, found: list[tuple[re.Match[str], Path]]) -> Handin:
    folders = [path for _, path in found if os.path.isdir(path)]
    if folders:  # Moodle puts text that was typed into its page in a second folder
        folder = min(folders, key=lambda path: "_assignsubmission_file" not in path.name)
        return Handin(student, number, path=folder)
    return Handin(student, number, files={m["file"]: path for m, path in found if m["file"]})


def _common_start(names: Iterable[str]) -> str:
    """Up to an underscore, which both an assignment's name and a user's may hold."""
    start = os.path.commonprefix(list(names))  # noqa: RUF071 (these are not paths)
    return start[: start.rfind("_") + 1]


def _github_user(path: Path) -> str:
    """GitHub Classroom clones ASSIGNMENT-submissions/ASSIGNMENT-USER."""
    parent = path.resolve().parent.name
    is_classroom = parent.endswith("-submissions")
    return path.name.removeprefix(parent.removesuffix("submissions") * is_classroom) or path.name


def _gradescope_students(path: Path) -> dict[str, tuple[str, str]]:
    """Names and IDs by folder. Only the few lines of the YAML that hold them are read."""
    if not os.path.isfile(path):
        return {}
    found: dict[str, dict[str, list[str]]] = {}
    fields: dict[str, list[str]] = {}
    section = ""
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for line in lines:
            if match := re.match(r"(submission_\d+):", line):
                fields = found[match[1]] = {"name": [], "sid": []}
            elif match := re.match(r"  :(\w+):", line):
                section = match[1]
            elif section == "submitters" and (match := re.match(r"  [- ] :(name|sid):(.*)", line)):
                fields.setdefault(match[1], []).append(_unquoted(match[2].strip()))
    return {
        folder: (" & ".join(fields["name"]), " & ".join(filter(None, fields["sid"])))
        for folder, fields in found.items()
        if any(fields["name"])
    }


def _unquoted(text: str) -> str:
    if text[:1] == text[-1:] == "'":
        return text[1:-1].replace("''", "'")
    return text[1:-1].replace('\\"', '"') if text[:1] == text[-1:] == '"' else text


def _for_sorting(name: str) -> str:
    return unicodedata.normalize("NFKD", name).casefold()
