"""A bug that a check has found, before it is given its source lines."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from vm.base.diagnostics import Fix
from vm.events import KeyScript

Kind = Literal[
    "never-enabled",
    "endless-wait",
    "unacknowledged",
    "clobbered-register",
    "wrong-return",
    "nested-trap",
    "lost-update",
    "torn-access",
    "lost-wakeup",
    "hand-over",
    "timing",
    "overrun",
    "calling-convention",
    "bad-stack",
    "fault",
]


class Bug(NamedTuple):
    kind: Kind
    pc: int  # the instruction whose line is to blame
    cycle: int
    message: str  # what happened, with the values
    fix: str
    others: Sequence[tuple[int, str]] = ()  # instructions that take part: a pc or 0, and its role
    witness: KeyScript | None = None  # the scenario's script, with what makes the bug show
    edits: tuple[Fix, ...] = ()
