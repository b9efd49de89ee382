"""A bug that a check has found, before it is given its source lines."""

from typing import Literal, NamedTuple

from vm.base.diagnostics import Fix
from vm.events import KeyScript

Kind = Literal[
    "never-enabled",
    "unacknowledged",
    "clobbered-register",
    "wrong-return",
    "nested-trap",
    "lost-update",
    "torn-access",
    "lost-wakeup",
    "overrun",
    "calling-convention",
    "bad-stack",
    "fault",
]


class Place(NamedTuple):
    """Another instruction that takes part."""

    pc: int
    role: str  # such as "the handler stores to it here"


class Bug(NamedTuple):
    kind: Kind
    pc: int  # the instruction whose line is to blame
    cycle: int
    message: str  # what happened, with the values
    fix: str
    others: tuple[Place, ...] = ()
    witness: KeyScript | None = None  # the scenario's script, with what makes the bug show
    edits: tuple[Fix, ...] = ()
