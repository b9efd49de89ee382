"""The ways to write an instruction that RARS has and GNU `as` has not."""

from assembler.encode import fields
from assembler.encode.unit import Unit
from assembler.rars.tokens import (
    Operand,
    Statements,
    Token,
    gnu_statement,
    is_register,
    made_up,
    span_of,
)
from assembler.syntax.expressions import resolve
from assembler.syntax.lexer import Statement
from vm import isa

_LOADS = {entry.mnemonic for entry in isa.INSTRUCTIONS if entry.format == isa.LOAD}
_STORES = {entry.mnemonic for entry in isa.INSTRUCTIONS if entry.format == isa.STORE}
_REGISTER_FIRST = ("csrw", "csrs", "csrc")
# RARS programs often give these by number. By name, they get the answer about machine mode.
_USER_CSRS = {number: name for name, number in isa.USER_TRAP_CSRS.items()}


def translate_instruction(
    unit: Unit, source: Statement, name: Token, operands: list[Operand]
) -> Statements:
    mnemonic = name.text.lower()
    is_float = mnemonic.startswith(("f", "c.f")) and _begins_with_float_register(operands)
    if is_float and len(operands[0]) > 1:  # `fa0 (sp)` was read as an offset and its register
        operands = [operands[0][:1], operands[0][1:], *operands[1:]]
    if mnemonic == "b":
        name = name._replace(text="j")
    elif mnemonic.startswith("csr") and len(operands) > 1:
        if mnemonic in _REGISTER_FIRST and is_register(operands[0]):
            operands = [operands[1], operands[0], *operands[2:]]
        index = int(mnemonic.startswith("csrr"))
        number = _number(unit, source, operands[index])
        if number in _USER_CSRS:
            operands[index] = made_up(operands[index][0], _USER_CSRS[number])
    elif (mnemonic in _LOADS or mnemonic in _STORES) and len(operands) > 1:
        address = _number(unit, source, operands[1])
        if address is not None and (is_float or is_register(operands[0])):
            yield from _at_number(source, name, operands, address)
            return
    yield gnu_statement(source, name, operands)


def _begins_with_float_register(operands: list[Operand]) -> bool:
    return bool(operands) and operands[0][0].text.lower() in isa.FLOAT_REGISTERS


def _number(unit: Unit, source: Statement, operand: Operand) -> int | None:
    """The operand's value, if it is a number that is known by now."""
    first = operand[0].text
    if operand[-1].text == ")" or not (
        first[0].isdigit() or first in ("-", "+") or unit.scope.is_defined(first)
    ):
        return None
    value = resolve(unit.parse(span_of(source, *operand)))
    return value if isinstance(value, int) else None


def _at_number(source: Statement, name: Token, operands: list[Operand], address: int) -> Statements:
    """`lw t0, 0xFFFF0004` and `sw t0, 0xFFFF000C, t1`."""
    value, place, *spare = operands
    address = fields.word(address, span_of(source, *place))
    needs_spare = name.text.lower() in _STORES or not is_register(value)
    if not spare and not fields.high(address):
        base = "zero"
    elif len(spare) == needs_spare and all(map(is_register, spare)):
        register = spare[0] if needs_spare else value
        base = register[0].text
        upper = made_up(place[0], str(fields.high(address)))
        yield gnu_statement(source, name._replace(text="lui"), [register, upper])
    else:
        yield gnu_statement(source, name, operands)  # the shared message shows the right forms
        return
    offset = made_up(place[0], f"{fields.low(address) % 2**32} ( {base} )")
    yield gnu_statement(source, name, [value, offset])
