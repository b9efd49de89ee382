"""Diagnostics as JSON."""

import re
from collections.abc import Callable
from typing import Any

from host.base.failures import describe_error
from vm.base.diagnostics import Diagnostic, Location
from vm.base.errors import Tick32Error
from vm.machines import MACHINES

Json = dict[str, Any]
Naming = Callable[[Location], Location]

# The tools' advice is for a command line.
_FOR_THE_PAGE = {
    r"put it next to this file, or name its folder with -I": "add it to this project with Files",
    r"`--misaligned allow`": 'in Settings, allowing "Misaligned access"',
    r"`--ram SIZE`": "RAM in Settings",
    r"`--ram (\w+)`": r"a RAM of \1 in Settings",
    r"`--start (\w+)`": r'"Start at" \1 in Settings',
    r"`--machine (\w+)`": r"the `\1` machine",
}
_OTHER_MACHINE = re.compile(r"--machine (\w+)")


def _for_the_page(words: str) -> str:
    for command_line, page in _FOR_THE_PAGE.items():
        words = re.sub(command_line, page, words)
    return words


def describe_failure(error: Exception) -> str:
    """Why a request has failed. A malformed one, or a bug of ours, must not end the service."""
    if isinstance(error, Tick32Error | OSError):
        return describe_error(error).removeprefix("error: ")
    return f"Tick32 could not do that ({type(error).__name__}: {str(error)[:200]})"


def place_json(location: Location | None) -> Json | None:
    if not location or not location.line:
        return None
    return dict(zip(("file", "line", "column", "width"), location, strict=False))


def diagnostic_json(diagnostic: Diagnostic, shown: Naming = lambda place: place) -> Json:
    """`shown` is for one that comes from a run, and so names files as the ROM does."""
    other = _OTHER_MACHINE.search(diagnostic.help)
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "place": place_json(diagnostic.location and shown(diagnostic.location)),
        "help": _for_the_page(diagnostic.help),
        "machine": other[1] if other and other[1] in MACHINES else "",
        "facts": diagnostic.facts,
        "notes": [
            {"message": note.message, "place": place_json(shown(note.location))}
            for note in diagnostic.notes[:8]
        ],
        "fixes": [
            {
                "title": fix.title,
                "edits": [{"place": place_json(shown(at)), "text": text} for at, text in fix.edits],
            }
            for fix in diagnostic.fixes
        ],
    }
