"""A case: what one run or one call is given, and what should come of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

Value = int | str | list[int]  # a word, text, or an array of words


class FloatValue(NamedTuple):
    """In a float register."""

    number: float
    size: int  # 4 for a single, 8 for a double
    within: float = 0  # how far off a result may be


@dataclass(frozen=True)
class Case:
    stem: Path | None = None  # of its files, without their suffixes
    paths: tuple[Path, ...] = ()  # all of those
    input: bytes = b""
    args: tuple[str, ...] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    call: str | None = None
    arguments: tuple[Value | FloatValue | Mapping[str, Any], ...] = ()
    output: bytes | None = None
    written: Mapping[str, bytes] = field(default_factory=dict)
    status: int | None = None
    returns: Value | FloatValue | None = None
    after: Mapping[str, Value] = field(default_factory=dict)
    rules: Mapping[str, Any] = field(default_factory=dict)
    seconds: float = 10
    service_calls: int | None = None

    @property
    def expects_something(self) -> bool:
        is_given = (self.output, self.status, self.returns) != (None, None, None)
        return is_given or bool(self.written or self.after or self.rules)


@dataclass(frozen=True)
class PlainCheck:
    title: str
    cases: tuple[Case, ...]
    points: float = 1
    choice: str | None = None
    program: tuple[str, ...] = ()  # if not the lab's
    hidden: bool = False
