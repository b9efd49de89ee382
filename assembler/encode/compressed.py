"""The operands of a `c.` instruction: which of them fit, and their places in its two bytes."""

from functools import cache, partial

from assembler.encode import fields
from assembler.encode.forms import REGISTER_ROLES, Form, register_bits
from assembler.encode.unit import Unit
from assembler.link.sections import Value
from assembler.syntax.expressions import as_number
from assembler.syntax.lexer import Span
from vm import isa

_SP = isa.REGISTERS["sp"]
POPULAR = range(8, 16)  # the registers that three bits can name
# With these, the bits would mean another instruction, or none.
_RESERVED = {
    ("c.lui", "rd", _SP),
    ("c.lwsp", "rd", 0),
    ("c.jr", "rs1", 0),
    ("c.jalr", "rs1", 0),
    ("c.mv", "rs2", 0),
    ("c.add", "rs2", 0),
}


def squeeze(row: isa.Compressed, word: int) -> int:
    """The bits of the row's operands that stand for those bits of its expansion."""
    return sum(4 << bit for bit, move in enumerate(row.moves) if word & move)


def register(row: isa.Compressed, role: str, number: int, span: Span) -> int:
    name, place = span.statement.name.text, isa.FIELDS[REGISTER_ROLES[role][0]]
    width = sum(1 for move in row.moves if move >> place & 31)
    if not width and number != _SP:
        message = f"`{name}` works only on `sp`, not on `{span.text}`"
    elif width == 3 and number not in POPULAR:
        f = "f" * role.startswith("f")
        message = f"`{name}` can name only {f}s0, {f}s1 and {f}a0 to {f}a5, not `{span.text}`"
    elif (row.mnemonic, role, number) in _RESERVED:
        message = f"`{name}` cannot have `{span.text}` here"
    else:
        return squeeze(row, register_bits(role, number))
    raise span.error("wrong-operand", message, _in_full(row)).asking_for_repair(span.statement)


def number(unit: Unit, form: Form, span: Span) -> int:
    """The bits for its number, offset or target, or 0 if they have to wait."""
    if span.tokens[0] == "%":
        message = f"`{span.statement.name.text}` has no room for a part of an address"
        raise span.error("wrong-operand", message, "write the full instruction, without `c.`")
    node = unit.parse(span)
    if isinstance(node, int) and form.format not in (isa.BRANCH, isa.JUMP):
        return _field(form, node, 0, span)
    unit.fix_later(fields.HALF_SIZE, partial(_field, form), node, span)
    return 0


def _field(form: Form, value: Value, pc: int, span: Span) -> int:
    row, name = form.row, span.statement.name.text
    assert row
    fitting = _fitting(row, form.format)
    if form.format in (isa.BRANCH, isa.JUMP):
        step = as_number(value) - pc
        if not isinstance(value, int) and not fitting.start <= step < fitting.stop:
            message = (
                f"`{span.text}` is {abs(step)} bytes away, and `{name}` reaches {fitting.stop}"
            )
            error = span.error("out-of-reach", message, f"`{name[2:]}` reaches further")
            raise error.asking_for_repair(span.statement)
        fields.distance(value, pc, span, fitting.stop)
        return squeeze(row, fields.BY_FORMAT[form.format](value, pc, span))
    if form.format == isa.UPPER:
        found = fields.within(value, 0, 0xFFFFF, span)
        fits, allowed = (
            isa.sign_extend(found << 12, 32) in fitting,
            "1 to 31, or 0xfffe0 to 0xfffff",
        )
    else:
        least = 1 if form.format == isa.SHIFT else fitting.start or fitting.step * bool(row.nonzero)
        least = 0 if form.format == isa.LOAD else least
        found = fields.within(value, least, fitting[-1], span, _in_full(row))
        fits, allowed = found in fitting, f"a multiple of {fitting.step}"
    if not found and row.mnemonic in ("c.lui", "c.addi16sp"):
        message = f"`{name}` cannot take 0"
    elif not fits:
        message = f"{fields.show(found, span)} does not fit in `{name}` ({allowed})"
    else:
        return squeeze(row, fields.BY_FORMAT[form.format](found, pc, span))
    raise span.error("out-of-range", message, _in_full(row)).asking_for_repair(span.statement)


@cache
def _fitting(row: isa.Compressed, format: int) -> range:
    worths = [isa.sign_extend(isa.immediate(move, format), 32) for move in row.moves]
    step = min(worth for worth in worths if worth > 0)
    return range(min(0, *worths), sum(worth for worth in worths if worth > 0) + step, step)


def _in_full(row: isa.Compressed) -> str:
    return f"the full instruction, `{row.expansion}`, has room for more"
