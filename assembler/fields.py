"""Numbers into the bits of an instruction or of data, with the range of each field."""

from collections.abc import Callable

from assembler.expressions import Value, as_number
from assembler.lexer import Span
from assembler.repairs import spare_register
from assembler.sections import Position

# (value, the instruction's own address, the operand) to the bits that are ORed in.
Field = Callable[[Value, int, Span], int]

BRANCH_REACH = 1 << 12
JUMP_REACH = 1 << 20


def signed(value: int) -> int:
    """0xFFFFFFFF and -1 are the same word."""
    return value - 2**32 if 2**31 <= value < 2**32 else value


def high(value: int) -> int:
    """The upper 20 bits, rounded so that adding `low` gives the value back."""
    return (value + 0x800) >> 12 & 0xFFFFF


def low(value: int) -> int:
    return (value + 0x800 & 0xFFF) - 0x800


def word(value: Value, span: Span) -> int:
    number = as_number(value)
    if not -(2**32) <= number < 2**32:
        raise span.error(f"{_show(number, span)} does not fit in 32 bits")
    return number & 0xFFFFFFFF


def immediate(value: Value, pc: int, span: Span) -> int:
    return (_within(value, -2048, 2047, span, _immediate_help) & 0xFFF) << 20


def load_offset(value: Value, pc: int, span: Span) -> int:
    return (_within(value, -2048, 2047, span, _offset_help) & 0xFFF) << 20


def store_offset(value: Value, pc: int, span: Span) -> int:
    return _split_for_store(_within(value, -2048, 2047, span, _offset_help))


def shift(value: Value, pc: int, span: Span) -> int:
    return _within(value, 0, 31, span, _shift_help) << 20


def upper(value: Value, pc: int, span: Span) -> int:
    return _within(value, 0, 0xFFFFF, span, _upper_help) << 12


def csr(value: Value, pc: int, span: Span) -> int:
    return _within(value, 0, 0xFFF, span, lambda *_: "name the CSR, as in `mstatus`") << 20


def csr_immediate(value: Value, pc: int, span: Span) -> int:
    return _within(value, 0, 31, span, _immediate_help) << 15


def branch(value: Value, pc: int, span: Span) -> int:
    step = _distance(value, pc, span, BRANCH_REACH)
    return (step >> 12 & 1) << 31 | (step & 0x7E0) << 20 | (step & 0x1E) << 7 | (step & 0x800) >> 4


def jump(value: Value, pc: int, span: Span) -> int:
    step = _distance(value, pc, span, JUMP_REACH)
    return (step >> 20 & 1) << 31 | (step & 0x7FE) << 20 | (step & 0x800) << 9 | step & 0xFF000


def relative_pair(value: Value, pc: int, span: Span) -> int:
    """An `auipc`, and the `addi`, load or `jalr` after it."""
    step = word(value, span) - pc
    return high(step) << 12 | (step & 0xFFF) << 52


def relative_store_pair(value: Value, pc: int, span: Span) -> int:
    step = word(value, span) - pc
    return high(step) << 12 | _split_for_store(step) << 32


def constant_pair(value: Value, pc: int, span: Span) -> int:
    """The `lui` and `addi` of an `li`."""
    if isinstance(value, Position):
        register = span.statement.operands()[0].text
        raise span.error(
            f"`li` loads a number, and `{span.text}` is an address",
            f"use `la {register}, {span.text}`",
        )
    return relative_pair(value, 0, span)


def data(size: int) -> Field:
    """The field of `.byte`, `.half`, `.word` or `.dword`: signed or unsigned."""
    bits = 8 * size

    def field(value: Value, pc: int, span: Span) -> int:
        number = as_number(value)
        if not -(1 << bits) < number < 1 << bits:
            raise span.error(
                f"{_show(number, span)} does not fit in `{span.statement.name.text}` "
                f"({-(1 << bits - 1)} to {(1 << bits) - 1})",
                "an address needs a `.word`"
                if isinstance(value, Position)
                else "a `.word` holds 32 bits" * (size < 4),
            )
        return number & (1 << bits) - 1

    return field


def _split_for_store(offset: int) -> int:
    return (offset & 0xFE0) << 20 | (offset & 0x1F) << 7


def _show(number: int, span: Span) -> str:
    text = span.text
    if text == str(number):
        return text
    shown = f"0x{number:x}" if number >= 2**31 else str(number)
    return text if text.lower() == shown else f"`{text}` ({shown})"


def _within(
    value: Value, least: int, most: int, span: Span, help: Callable[[Span, str], str]
) -> int:
    if isinstance(value, int) and least <= signed(value) <= most:
        return signed(value)
    name = span.statement.name.text
    if isinstance(value, int):
        message = f"{_show(value, span)} does not fit in `{name}` ({least} to {most})"
        raise span.error(message, help(span, "li"))
    message = f"`{span.text}` is an address, which does not fit in `{name}` ({least} to {most})"
    raise span.error(message, help(span, "la"))


def _immediate_help(span: Span, load: str) -> str:
    statement = span.statement
    spare = spare_register(statement)
    name = statement.name.text.lower().replace("i", "")
    others = [operand.text for operand in statement.operands()[:-1]]
    if name in ("jr", "jalr"):
        return _by_way_of(span, load, others[-1], dropped=2)
    help = f"write `{load} {spare}, {span.text}`, then `{name} {', '.join([*others, spare])}`"
    return help + "; for the word at that address, use `lw` in place of `la`" * (load == "la")


def _offset_help(span: Span, load: str) -> str:
    statement = span.statement
    if statement.tokens[span.end : span.end + 1] != ["("]:
        return _immediate_help(span, load)
    return _by_way_of(span, load, statement.tokens[span.end + 1])


def _by_way_of(offset: Span, load: str, base: str, dropped: int = 1) -> str:
    """How to reach `offset` from `base`, which are the last `dropped` operands."""
    statement = offset.statement
    spare = spare_register(statement)
    operands = [*(operand.text for operand in statement.operands()[:-dropped]), f"0({spare})"]
    return (
        f"write `{load} {spare}, {offset.text}`, then `add {spare}, {spare}, {base}`, "
        f"then `{statement.name.text} {', '.join(operands)}`"
    )


def _shift_help(span: Span, load: str) -> str:
    if span.text.startswith("-"):
        return "a shift has one direction: `slli` goes left, `srli` and `srai` go right"
    return "this is how many places to shift, and a register has 32 bits"


def _upper_help(span: Span, load: str) -> str:
    register = span.statement.operands()[0].text
    return f"this is only the upper 20 bits; for all 32 use `{load} {register}, {span.text}`"


def _distance(value: Value, pc: int, span: Span, reach: int) -> int:
    step = as_number(value) - pc
    if not -reach <= step < reach:
        if isinstance(value, int):
            raise span.error(
                f"the address {_show(value, span)} is out of reach",
                "the target is an address, not a distance: use a label",
            )
        raise span.error(
            f"`{span.text}` is {abs(step)} bytes away, and a jump reaches {reach}",
            "`call` and `tail` reach any address",
        )
    if step & 1:
        raise span.error(
            f"`{span.text}` is an odd number of bytes away, so no jump can reach it",
            "put `.align 2` between data and the instructions after it",
        )
    return step
