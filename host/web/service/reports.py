"""Diagnostics as JSON."""

from collections.abc import Callable
from typing import Any

from vm.base.diagnostics import Diagnostic, Location

Json = dict[str, Any]
Naming = Callable[[Location], Location]


def place_json(location: Location | None) -> Json | None:
    if not location or not location.line:
        return None
    return dict(zip(("file", "line", "column", "width"), location, strict=False))


def diagnostic_json(diagnostic: Diagnostic, shown: Naming = lambda place: place) -> Json:
    """`shown` is for one that comes from a run, and so names files as the ROM does."""
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "place": place_json(diagnostic.location and shown(diagnostic.location)),
        "help": diagnostic.help,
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
