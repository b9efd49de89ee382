"""The kinds of mistake, and the report that gathers those of one assembly."""

import sys
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from assembler import limits
from vm.base.diagnostics import Diagnostic, Fix, Location
from vm.base.errors import Tick32Error

# Editors and their users go by these names, so one may be added, but none may change.
Code = Literal[
    # Text
    "stray-character", "unexpected-text", "missing-comma", "bad-number", "bad-string",
    "not-on-screen", "unclosed-comment", "unclosed-block", "unopened-block", "other-dialect",
    # Statements
    "unknown-instruction", "unknown-directive", "missing-extension", "operand-count",
    "wrong-operand", "not-a-register", "unknown-csr", "overwritten-register", "macro-arguments",
    "user-message",
    # Names and values
    "undefined-symbol", "defined-too-late", "defined-twice", "circular-definition", "not-global",
    "register-as-value", "not-a-number", "bad-expression", "out-of-range",
    # Layout
    "out-of-reach", "misaligned", "wrong-section", "bad-address", "skipped-entry",
    "no-instructions",
    # Files and limits
    "missing-file", "unusable-file", "forbidden-file", "file-too-large", "over-limit",
    "too-many-errors",
]  # fmt: skip
_FATAL: tuple[Code, ...] = ("unclosed-comment", "unclosed-block", "over-limit")

Help = str | Fix  # advice in words, or with the edits that carry it out


def words(help: Help) -> str:
    return help if isinstance(help, str) else help.title


def helped(diagnostic: Diagnostic, help: Help) -> Diagnostic:
    return diagnostic._replace(help=words(help), fixes=() if isinstance(help, str) else (help,))


def unplaced(code: Code, message: str, help: str = "") -> Diagnostic:
    """An error about a whole file or program."""
    return Diagnostic("error", code, message, help=help)


class AssemblyError(Tick32Error):
    """A source that does not assemble. Its text is the full report, warnings included."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class Problem:
    """A diagnostic on its way to the report."""

    repairable: object = None  # its Statement, if advice/ should look for a rewrite of that

    def __init__(self, diagnostic: Diagnostic | None = None, order: int = 0) -> None:
        self.diagnostic = diagnostic
        self.order = order  # of its statement, so that a report reads from top to bottom
        # Going on would only report consequences, or never end.
        self.is_fatal = diagnostic is not None and diagnostic.code in _FATAL


class StatementError(Problem, Exception):
    """Abandons one statement. With no diagnostic, the cause has been reported already."""

    def asking_for_repair(self, statement: object) -> "StatementError":
        self.repairable = statement
        return self

    def fatal(self) -> "StatementError":
        self.is_fatal = True
        return self


class StoppedError(Exception):
    """Abandons the assembly. The report says why."""


class Report:
    """The problems of one assembly. A line that is expanded many times is reported once."""

    def __init__(self, *, reads_on: bool = False, takes_one_error: bool = False) -> None:
        self.is_closed = False  # it takes no more, and the assembly stops unless it `reads_on`
        self._reads_on, self._takes_one_error = reads_on, takes_one_error
        self.found: dict[tuple[Location | None, str], Problem] = {}
        self._failures = 0
        self._counts: Counter[str] = Counter()

    @property
    def has_errors(self) -> bool:
        return self._counts["error"] > 0

    def add(self, problem: Problem) -> None:
        new = problem.diagnostic
        if new and not self.is_closed and (new.location, new.message) not in self.found:
            if self._counts[new.severity] < limits.MESSAGES:
                self._counts[new.severity] += 1
                # Not the exception itself: its traceback holds all that its callers held.
                kept = self.found[new.location, new.message] = Problem(new, problem.order)
                kept.repairable = problem.repairable
            elif new.severity == "error":
                last = unplaced("too-many-errors", f"stopped after {limits.MESSAGES} errors")
                self.found[None, last.message] = Problem(last, sys.maxsize)
                self.is_closed = True
        self.is_closed |= problem.is_fatal or (self._takes_one_error and self.has_errors)
        if self.is_closed and (not self._reads_on or (new and new.code == "over-limit")):
            raise StoppedError

    def add_failure(self, error: StatementError) -> None:
        """Of a statement that is being read."""
        self.add(error)
        self._failures += 1
        if self._failures > limits.FAILED_STATEMENTS and self.has_errors:
            raise StoppedError
