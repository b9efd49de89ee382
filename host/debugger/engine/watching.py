"""Watchpoints and conditions from their text, which may name C's local variables."""

from dataclasses import replace
from functools import cache, partial

from host.base.quantities import quoted
from host.debugger.engine import expressions
from host.debugger.engine.c.model import OptimizedOut
from host.debugger.engine.c.places import Piece
from host.debugger.engine.c.values import Datum
from host.debugger.engine.expression_terms import Getter, Term
from host.debugger.engine.scope import FrameScope
from host.debugger.engine.session import Session
from host.debugger.engine.stops import Kind, Stoppoint
from vm.base.errors import OptionError, Tick32Error
from vm.base.units import MIB
from vm.machine import Machine

_LARGEST = MIB


def set_condition(session: Session, point: Stoppoint, text: str) -> None:
    """A breakpoint's names are those at its place; any other's are those of the selected level."""
    machine, rom = session.machine, session.rom
    if not text:
        point.condition = None
    elif point.kind == "break":

        @cache
        def test_at(pc: int) -> Getter:
            return expressions.condition(text, rom, replace(session.scope(0), names_at=pc))

        test_at(point.address)  # an error now, and not at the first hit
        point.condition = lambda: test_at(machine.pc)(machine)
    else:
        test = expressions.condition(text, rom, _following(session.scope()))
        point.condition = partial(test, machine)
    point.condition_text = text


def watchpoint(scope: FrameScope, text: str, kind: Kind = "watch") -> Stoppoint:
    """Any pointer or index in `text` is worked out now."""
    term = expressions.parse(text, scope.rom, scope)
    if term.datum:
        return _on_datum(scope, text, kind, term.datum(scope.machine))
    if term.register and scope.level:  # there is only one of each to watch
        term = expressions.parse(text, scope.rom, replace(scope, level=0))
    if (place := term.place(scope.machine)) is None:
        raise OptionError(
            f"{quoted(text)} is a value, not a place: watch a variable, *ADDRESS, "
            f"screen[ROW][COL] or a $register, and put any test after `if`"
        )
    return Stoppoint(
        kind, place.address, place.length, place.register, text=text, is_float=term.type.is_float
    )


def moved_to(point: Stoppoint, address: int, machine: Machine) -> Stoppoint:
    """A watch on memory, for the same thing at another address in another machine."""
    if point.datum is None:
        return replace(point, address=address)
    datum = point.datum._replace(pieces=(Piece(point.length, address),))
    return replace(point, address=address, datum=datum, read=partial(datum.number, machine))


def _following(scope: FrameScope) -> FrameScope:
    """Its variables stay those of its own call, and its registers are the machine's."""
    return replace(scope, level=0, names_at=scope.pc, call=scope.begun_by)


def _on_datum(scope: FrameScope, text: str, kind: Kind, datum: Datum) -> Stoppoint:
    machine, local = scope.machine, datum.local
    if local and not local.homes:
        raise OptimizedOut
    if not 0 < datum.size <= _LARGEST:
        raise OptionError(f"a watchpoint covers 1 to {_LARGEST} bytes, not {datum.size}")
    point = Stoppoint(kind, datum.address or 0, datum.size, text=text, datum=datum)
    point.call = scope.begun_by if local else None
    if datum.address is not None and not (local and local.moves and kind == "watch"):
        point.read = partial(datum.number, machine)
        return point
    if kind != "watch" or not scope.blocks:
        raise OptionError(f"{quoted(text)} is not in memory here, so only `watch` can follow it")
    term = expressions.parse(text, scope.rom, _following(scope))
    point.read = partial(_look, term, machine)
    point.looks_at = frozenset(address for address, _ in scope.code())
    return point


def _look(term: Term, machine: Machine) -> int | None:
    try:
        return term.datum(machine).number(machine) if term.datum else None
    except Tick32Error:
        return None
