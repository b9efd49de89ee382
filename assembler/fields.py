"""Numbers into the bits of an instruction or of data, with the range of each field."""

from collections.abc import Callable

from assembler.expressions import Value, as_number
from assembler.lexer import Span
from assembler.sections import Position
from vm import isa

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
    return _within(value, 0, 31, span, lambda *_: "a register has 32 bits") << 20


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
                "an address needs a `.word`" if isinstance(value, Position) else "",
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


def _spare_register(span: Span) -> str:
    used = {isa.REGISTERS.get(token.lower()) for token in span.statement.tokens}
    return next((name for name in ("t0", "t1", "t2") if isa.REGISTERS[name] not in used), "t3")


def _immediate_help(span: Span, load: str) -> str:
    with_register = span.statement.name.text.lower().replace("i", "")
    return f"load it with `{load} {_spare_register(span)}, {span.text}`, then use `{with_register}`"


def _offset_help(span: Span, load: str) -> str:
    spare = _spare_register(span)
    return (
        f"load it with `{load} {spare}, {span.text}`, add the base register to `{spare}`, "
        f"then use `0({spare})`"
    )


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
