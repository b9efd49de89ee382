"""Errors and warnings as data, and how they are shown."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from assembler import limits
from vm.base import diagnostics
from vm.base.diagnostics import Aside, Location
from vm.base.errors import Tick32Error


class Problem(NamedTuple):
    severity: Literal["error", "warning"]
    message: str
    location: Location | None = None
    help: str = ""
    notes: tuple[Aside, ...] = ()
    order: int = 0  # of its statement, so that a report reads from top to bottom
    repairable: object = None  # its Statement, until advice/ has looked for a rewrite of that

    def __str__(self) -> str:
        return str(diagnostics.Diagnostic(self.severity, "", *self[1:5]))


class AssemblyError(Tick32Error):
    """A source that does not assemble. Its text is the full report, warnings included."""

    def __init__(self, diagnostics: Iterable[Problem]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class StatementError(Exception):
    """Abandons one statement. With no diagnostic, the cause has been reported already."""

    def __init__(self, diagnostic: Problem | None = None, *, fatal: bool = False) -> None:
        self.diagnostic = diagnostic
        self.fatal = fatal  # going on would only report consequences, or never end

    def asking_for_repair(self, statement: object) -> "StatementError":
        if self.diagnostic:
            self.diagnostic = self.diagnostic._replace(repairable=statement)
        return self


class Report:
    """The diagnostics of one assembly. A line that is expanded many times is reported once."""

    def __init__(self) -> None:
        self._found: dict[tuple[Location | None, str], Problem] = {}
        self._counts = {"error": 0, "warning": 0}

    @property
    def diagnostics(self) -> tuple[Problem, ...]:
        return tuple(sorted(self._found.values(), key=lambda diagnostic: diagnostic.order))

    @property
    def has_errors(self) -> bool:
        return self._counts["error"] > 0

    def add(self, diagnostic: Problem) -> None:
        key = (diagnostic.location, diagnostic.message)
        if key in self._found:
            return
        if self._counts[diagnostic.severity] < limits.MESSAGES:
            self._counts[diagnostic.severity] += 1
            self._found[key] = diagnostic
        elif diagnostic.severity == "error":
            last = Problem("error", f"stopped after {limits.MESSAGES} errors")
            raise AssemblyError((*self.diagnostics, last)) from None

    def record(self, error: StatementError) -> None:
        if error.diagnostic:
            self.add(error.diagnostic)
        if error.fatal:
            self.stop_on_errors()

    def stop_on_errors(self) -> None:
        if self.has_errors:
            raise AssemblyError(self.diagnostics) from None
