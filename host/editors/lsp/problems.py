"""Errors, warnings and vmcheck's findings as an editor shows them, and their fixes."""

from collections.abc import Callable, Iterator, Sequence

from lsprotocol import types

from host.base.project import PROJECT_FILE
from host.editors.advice import for_an_editor
from host.editors.lsp.documents import Documents
from host.editors.lsp.shelf import Opened, Shelf
from host.editors.programs import DeskReading, Origin
from host.language.includes import PROGRAM_SUFFIXES
from vm.base.diagnostics import Aside, Diagnostic, Location
from vm.base.text import printable

FIND_BUGS = "tick32.findBugs"

_MOST_NOTES = 8
_LONGEST_ROW = 1000
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "note": types.DiagnosticSeverity.Information,
}

_Report = dict[str, list[types.Diagnostic]]  # by URI


class Problems:
    """Only the worker uses it."""

    def __init__(
        self, shelf: Shelf, publish: Callable[[types.PublishDiagnosticsParams], None]
    ) -> None:
        self._shelf, self._publish = shelf, publish
        self._findings: dict[Origin, tuple[DeskReading, Sequence[Diagnostic]]] = {}
        self._reports: dict[Origin, _Report] = {}
        self._published: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}
        self._judged: dict[str, tuple[int, DeskReading]] = {}

    def refresh(self, documents: Documents) -> bool:
        """Publish what has changed. True if a document reads differently without being edited."""
        judged, has_moved = {}, False
        for document in reversed([*documents.opened.values()]):
            if document.path.name == PROJECT_FILE:
                continue
            reading = self._shelf.opened(documents, document).reading
            version, before = self._judged.get(document.uri, (None, reading))
            has_moved |= version == document.version and before is not reading
            judged[document.uri] = self._judged[document.uri] = (document.version, reading)
            self._reports[reading.origin] = self._report(documents, reading)
            if before.origin != reading.origin:
                self._keep_only_judged()
            self._send(documents)
        self._judged = judged
        self._keep_only_judged()
        self._send(documents)
        return has_moved

    def add_findings(self, reading: DeskReading, findings: Sequence[Diagnostic]) -> None:
        self._findings[reading.origin] = (reading, findings)

    def actions(self, opened: Opened, params: types.CodeActionParams) -> list[types.CodeAction]:
        documents, document, reading, _ = opened
        found = []
        for told in self._told(reading):
            uri, shown = _as_shown(documents, reading, told)
            is_here = params.range.start.line <= shown.range.start.line <= params.range.end.line
            for title, edits in told.fixes if is_here and uri == document.uri else ():
                edit = types.WorkspaceEdit(documents.changes(reading, edits))
                kind, is_only = types.CodeActionKind.QuickFix, len(told.fixes) == 1
                found.append(types.CodeAction(printable(title), kind, [shown], is_only, edit=edit))
        if reading.rom:
            title = "Find bugs with vmcheck"
            command = types.Command(title=title, command=FIND_BUGS, arguments=[document.uri])
            found.append(types.CodeAction(title, types.CodeActionKind.Source, command=command))
        only = params.context.only
        return [action for action in found if not only or action.kind in only]

    def _keep_only_judged(self) -> None:
        origins = {reading.origin for _, reading in self._judged.values()}
        self._shelf.keep_only(origins)
        self._reports = {it: report for it, report in self._reports.items() if it in origins}
        self._findings = {it: found for it, found in self._findings.items() if it in origins}

    def _told(self, reading: DeskReading) -> Iterator[Diagnostic]:
        is_program = reading.origin.main.name.lower().endswith(PROGRAM_SUFFIXES)
        yield from (it for it in reading.diagnostics if is_program or it.code != "no-instructions")
        checked, findings = self._findings.get(reading.origin, (reading, ()))
        if checked.is_same_as(reading):
            yield from findings
        else:
            del self._findings[reading.origin]

    def _report(self, documents: Documents, reading: DeskReading) -> _Report:
        report: _Report = {}
        for told in self._told(reading):
            uri, shown = _as_shown(documents, reading, told)
            report.setdefault(uri, []).append(shown)
            if told.code == "project":  # or a broken file would look like a sound program
                for it in documents.opened.values():
                    if it.uri != uri and reading.name_of(documents.desk.identity(it.path)):
                        report.setdefault(it.uri, []).append(_pointing(uri, shown))
        return report

    def _send(self, documents: Documents) -> None:
        merged: _Report = {uri: [] for uri in (*self._published, *self._judged)}
        for report in self._reports.values():
            for uri, found in report.items():
                merged[uri] = [
                    *(known := merged.get(uri, [])),
                    *(d for d in found if d not in known),
                ]
        for uri, found in merged.items():
            is_open = uri in documents.opened and uri in self._judged
            version = self._judged[uri][0] if is_open else None
            if is_open and version != documents.opened[uri].version:
                continue  # its turn is still to come
            if self._published.get(uri, (None, [])) != (version, found):
                self._publish(types.PublishDiagnosticsParams(uri, found, version))
            self._published[uri] = (version, found)
            if not is_open and not found:
                del self._published[uri]


def _as_shown(
    documents: Documents, reading: DeskReading, told: Diagnostic
) -> tuple[str, types.Diagnostic]:
    place, notes = told.location or Location(""), list(dict.fromkeys(told.notes))

    def is_users(place: Location) -> bool:
        return place.file in reading.source_files and reading.source_files[place.file].is_users

    # A mistake in the use of a library's macro is shown where it can be mended.
    if not is_users(place) and (use := next((n for n in notes if is_users(n.location)), None)):
        notes = [Aside("in the library", place), *(note for note in notes if note != use)]
        place = use.location
    location = documents.location(reading, place)
    related = [
        types.DiagnosticRelatedInformation(documents.location(reading, at), printable(message))
        for message, at, _ in notes[:_MOST_NOTES]
    ]
    return location.uri, types.Diagnostic(
        location.range,
        _words(for_an_editor(told)),
        _SEVERITIES.get(told.severity, types.DiagnosticSeverity.Warning),
        told.code,
        source="vmcheck" if told.severity == "finding" else "vmasm",
        related_information=related or None,
    )


def _words(told: Diagnostic) -> str:
    rows = [told.message, *told.facts, *([f"help: {told.help}"] if told.help else [])]
    return "\n".join(printable(row[:_LONGEST_ROW], lines=True) for row in rows)


def _pointing(uri: str, shown: types.Diagnostic) -> types.Diagnostic:
    top = types.Range(types.Position(0, 0), types.Position(0, 0))
    there = types.DiagnosticRelatedInformation(types.Location(uri, shown.range), "in this file")
    message = f"{PROJECT_FILE}: {shown.message}"
    return types.Diagnostic(
        top, message, shown.severity, shown.code, source=shown.source, related_information=[there]
    )
