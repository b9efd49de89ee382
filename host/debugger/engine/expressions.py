"""The debugger's expressions, which are C's. docs/reference/expressions.md is their reference."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from host.base.quantities import quoted
from host.debugger.engine import expression_floats as floats
from host.debugger.engine import expression_terms as terms
from host.debugger.engine.c.meanings import Meanings
from host.debugger.engine.c.parser import ExpressionParser
from host.debugger.engine.c.values import Datum
from host.debugger.engine.expression_terms import Assignable, Term
from host.debugger.engine.registers import read_register, write_register
from host.debugger.engine.scope import FrameScope
from vm import isa
from vm.base.errors import OptionError
from vm.base.floats import bits_of
from vm.machine import Machine
from vm.rom import Rom

_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")
_OF_A_LEVEL = {"pc", *isa.REGISTERS, *isa.FLOAT_REGISTERS}

Parsed = TypeVar("Parsed")


def parse(text: str, rom: Rom, scope: FrameScope | None = None, *, as_number: bool = False) -> Term:
    """Without a scope, it knows nothing of C's variables and types."""

    def read(meanings: Meanings) -> Term:
        parser = ExpressionParser(text, meanings)
        term = parser.expression()
        parser.finish()
        term = meanings.as_number(term) if as_number else term
        return term._replace(has_local=meanings.has_local)

    term, note = _read_either_way(read, rom, scope)
    return term._replace(note=note)


def condition(text: str, rom: Rom, scope: FrameScope | None = None) -> terms.Getter:
    return floats.truth(parse(text, rom, scope, as_number=True)).value


def _read_either_way(
    read: Callable[[Meanings], Parsed], rom: Rom, scope: FrameScope | None
) -> tuple[Parsed, str]:
    """With C's types, unless it is one of the expressions that treat globals as plain labels."""
    typed, plain = Meanings(rom, scope), Meanings(rom, scope, has_types=False)
    try:
        result = read(typed)
    except OptionError:
        if typed.has_global and not typed.needs_c:
            with suppress(OptionError):
                return read(plain), plain.note
        raise
    if typed.differs and not typed.needs_c:
        return read(plain), plain.note
    return result, typed.note


def float_register_bits(text: str, name: str, machine: Machine) -> int:
    """What `set` would put in that float register."""
    read_register(machine, name)  # which refuses a name that is not here
    return floats.bits_for_register(
        floats.real_of(parse(text, machine.rom))(machine), name, machine
    )


def assignment(
    text: str, rom: Rom, machine: Machine, scope: FrameScope | None = None
) -> Callable[[Machine], None]:
    """`X = Y`, worked out now, as an action that does the same each time that it is replayed."""

    def read(meanings: Meanings) -> tuple[Term, Term]:
        parser = ExpressionParser(text, meanings)
        target = meanings.as_number(parser.expression())
        if (symbol := parser.take(*_ASSIGNMENTS)) is None:
            raise OptionError("`set` takes a place, `=` and a value, such as `set $a0 = 5`")
        source = parser.expression()
        parser.finish()
        if not (target.address or target.register):
            raise OptionError(
                f"{quoted(text.partition(symbol)[0].strip())} is a value, not a place that can be "
                "set: use a register, a data label or `*ADDRESS`"
            )
        if symbol != "=":
            return target, meanings.binary(symbol[:-1], target, source)
        return target, source if target.type.target else meanings.as_number(source)

    (target, source), _ = _read_either_way(read, rom, scope)
    datum = target.datum(machine) if target.datum else None
    held = [piece.register for piece in datum.pieces] if datum else [target.register]
    if scope and scope.level and (name := next((n for n in held if n in _OF_A_LEVEL), None)):
        raise OptionError(
            f"that is `${name}` as frame {scope.level} left it, which cannot be changed; "
            "`frame 0` has the machine's own registers"
        )
    if datum:
        return datum.writer(_bits_for(datum, source, machine), machine)
    place = target.place(machine)
    assert place
    if target.real:
        real = floats.real_of(source)(machine)
        if place.register:
            return _writer(place, floats.bits_for_register(real, place.register, machine), machine)
        return _writer(place, bits_of(real.value, place.length), machine)
    if source.real and not place.register:
        raise OptionError(
            "say which kind to store, as in `set {float}&x = 1.5` or `set {double}&x = 1.5`"
        )
    return _writer(place, _fitted(source.value(machine), 8 * place.length), machine)


def _bits_for(datum: Datum, source: Term, machine: Machine) -> int:
    kind = datum.type
    if kind.sort == "float":
        return bits_of(floats.real_of(source)(machine).value, kind.size)
    if kind.members and source.datum and source.datum(machine).type.members is kind.members:
        return source.datum(machine).number(machine)
    if kind.is_aggregate or kind.sort in ("void", "function"):
        raise OptionError(f"`{kind.spelled()}` cannot be set as a whole; set a part of it")
    value = source.value(machine)
    return int(value != 0) if kind.sort == "bool" else _fitted(value, datum.width)


def _fitted(value: int, bits: int) -> int:
    if not -(1 << bits - 1) <= value < 1 << bits:
        raise OptionError(f"{value} does not fit in {bits} bits")
    return value % (1 << bits)


def _writer(place: Assignable, value: int, machine: Machine) -> Callable[[Machine], None]:
    name = place.register
    if name is None:
        machine.read_bytes(place.address, place.length)  # so that a bad address is refused now
        return lambda m: m.write_bytes(place.address, value.to_bytes(place.length, "little"))
    if name == "pc" and value % (alignment := machine.rom.hardware.alignment):
        raise OptionError(f"no instruction can be at 0x{value:08x}: not a multiple of {alignment}")
    if name in ("zero", "mip", *isa.READ_ONLY_CSRS):
        raise OptionError(f"`${name}` is read-only")
    return lambda m: _jump(m, value) if name == "pc" else write_register(m, name, value)


def _jump(machine: Machine, address: int) -> None:
    board = machine.board
    naps = tuple(nap for nap in board.services.naps if nap[0][0] != machine.pc)
    board.services = board.services._replace(naps=naps)
    write_register(machine, "pc", address)
