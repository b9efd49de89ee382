"""What a data breakpoint watches. An editor keeps that as text, even between sessions."""

import json
from contextlib import suppress
from typing import NamedTuple

from host.debugger.engine.session import Session
from host.debugger.engine.stops import Kind, Stoppoint
from host.debugger.engine.watching import watchpoint
from vm.base.units import MIB

ACCESSES: dict[str, Kind] = {"write": "watch", "read": "rwatch", "readWrite": "awatch"}


class Watched(NamedTuple):
    name: str
    expression: str
    length: int = 0  # if more than the expression's: there, a label is only its array's first word
    level: int = 0
    is_in_c: bool = False  # so it may name a local

    @property
    def data_id(self) -> str:
        return json.dumps(self)

    def stop(self, session: Session, kind: Kind) -> Stoppoint:
        point = watchpoint(session.scope(self.level if self.is_in_c else 0), self.expression, kind)
        point.text = self.name
        if point.length < self.length:
            point.length, point.is_float = min(self.length, MIB), False
            point.read = point.datum = None
        return point


def watched_by(data_id: str) -> Watched:
    """An id that we did not make is taken for an expression."""
    with suppress(ValueError, RecursionError):
        match json.loads(data_id):
            case [str(name), str(expression), int(size), int(level), bool(is_in_c)]:
                return Watched(name, expression, size, level, is_in_c)
    return Watched(data_id, data_id)
