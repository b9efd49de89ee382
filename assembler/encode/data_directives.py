"""The directives that make bytes or leave room."""

from collections.abc import Callable
from functools import partial

from assembler import limits
from assembler.advice.hints import about_file
from assembler.diagnostics import AssemblyError
from assembler.encode import fields
from assembler.encode.unit import Unit
from assembler.link.sections import Space
from assembler.syntax import literals
from assembler.syntax.expressions import resolve
from assembler.syntax.lexer import Span, Statement

Directive = Callable[[Unit, Statement], None]

_FIELDS = {size: partial(fields.data, size) for size in (1, 2, 4, 8)}
_LARGEST_POWER = limits.IMAGE_BYTES.bit_length() - 1


def count(unit: Unit, span: Span) -> int:
    return fields.count(unit.constant(span), span)


def boundary(unit: Unit, span: Span) -> int:
    """An alignment in bytes."""
    value = count(unit, span) or 1
    if value & value - 1 or value > limits.IMAGE_BYTES:
        raise span.error(
            "out-of-range", f"{value} is not a power of two from 1 to {limits.IMAGE_BYTES}"
        )
    return value


def _integers(size: int, aligned: bool, unit: Unit, statement: Statement) -> None:
    if aligned:
        unit.expect_alignment(min(size, 4), statement.name)
    for span in statement.operands():
        node = unit.parse(span)
        if not isinstance(node, int):
            unit.fix_later(size, _FIELDS[size], node, span)
            node = 0
        unit.data(fields.data(size, node, 0, span).to_bytes(size, "little"), span)


def _floats(size: int, unit: Unit, statement: Statement) -> None:
    unit.expect_alignment(size, statement.name)
    unit.section.holds_doubles |= size == 8
    for span in statement.operands():
        unit.data(float_bytes(unit, span, size), span)


def float_bytes(unit: Unit, span: Span, size: int) -> bytes:
    from assembler.syntax.floats import float_bits

    return float_bits(span, size, unit.report).to_bytes(size, "little")


def _strings(ending: bytes, for_screen: bool, unit: Unit, statement: Statement) -> None:
    for span in statement.expect('"text"...'):
        unit.data(literals.string(span, for_screen=for_screen) + ending, span)


def _fill_byte(unit: Unit, operands: list[Span]) -> int | None:
    if len(operands) < 2 or not operands[1].tokens:
        return None
    fill = fields.data(1, unit.constant(operands[1]), 0, operands[1])
    if fill and unit.section.kind == "bss":
        raise unit.only_zeros(operands[1])
    return fill


def _space(unit: Unit, statement: Statement) -> None:
    operands = statement.expect("size[, fill]")
    size, fill = unit.parse(operands[0]), _fill_byte(unit, operands) or 0
    if isinstance(resolve(size), int):
        unit.data(bytes([fill]), operands[0], count(unit, operands[0]))
    else:
        leave_gap(unit, operands[0], fill, is_org=False)


def _org(unit: Unit, statement: Statement) -> None:
    operands = statement.expect("offset[, fill]")
    leave_gap(unit, operands[0], _fill_byte(unit, operands) or 0, is_org=True)


def leave_gap(unit: Unit, amount: Span, fill: int, *, is_org: bool) -> None:
    unit.section.gaps.append(Space(unit.section.size, amount, unit.parse(amount), fill, is_org))
    unit.section.after_instruction = False


def _fill(unit: Unit, statement: Statement) -> None:
    operands = statement.expect("count[, size[, value]]")
    size = count(unit, operands[1]) if len(operands) > 1 else 1
    if size > 8:
        raise operands[1].error(
            "out-of-range", f"{size} does not fit in the size of `.fill` (0 to 8)"
        )
    value = unit.constant(operands[2]) & 0xFFFFFFFF if len(operands) > 2 else 0
    unit.data(value.to_bytes(8, "little")[:size], operands[0], count(unit, operands[0]))


def _align(in_bytes: bool, unit: Unit, statement: Statement) -> None:
    operands = statement.expect(f"{'bytes' if in_bytes else 'power'}[, fill[, most]]")
    span = operands[0]
    if in_bytes:
        size = boundary(unit, span)
    elif (power := count(unit, span)) <= _LARGEST_POWER:
        size = 1 << power
    else:
        raise span.error(
            "out-of-range",
            f"`{statement.name.text} {power}` means 2 to the power {power} bytes, "
            f"and the largest power is {_LARGEST_POWER}",
            f"for a multiple of {power} bytes, write `.balign {power}`"
            if power.bit_count() == 1 and power <= limits.IMAGE_BYTES
            else f"to leave {power} bytes free, use `.space`",
        )
    most = count(unit, operands[2]) if len(operands) > 2 else 0
    unit.align(size, span, _fill_byte(unit, operands), most)


def _incbin(unit: Unit, statement: Statement) -> None:
    name, *numbers = statement.expect('"file"[, skip[, count]]')
    skip = count(unit, numbers[0]) if numbers else 0
    size = count(unit, numbers[1]) if len(numbers) > 1 else None
    try:
        extract = unit.program.files.binary(literals.text(name), statement.line.file, skip, size)
        if unit.program.would_only_measure(extract.size):
            unit.data(b"\0", name, extract.size)
        else:
            unit.data(extract.read(), name)
    except AssemblyError as error:
        raise about_file(name, error) from None


DATA_DIRECTIVES: dict[str, Directive] = {
    ".byte": partial(_integers, 1, False),
    **dict.fromkeys((".half", ".short", ".hword"), partial(_integers, 2, True)),
    **dict.fromkeys((".word", ".long", ".int"), partial(_integers, 4, True)),
    **dict.fromkeys((".dword", ".quad"), partial(_integers, 8, True)),
    **{f".{size}byte": partial(_integers, size, False) for size in (2, 4, 8)},
    **dict.fromkeys((".float", ".single"), partial(_floats, 4)),
    ".double": partial(_floats, 8),
    ".ascii": partial(_strings, b"", False),
    **dict.fromkeys((".asciz", ".string"), partial(_strings, b"\0", False)),
    ".cp437": partial(_strings, b"", True),
    **dict.fromkeys((".space", ".skip", ".zero"), _space),
    ".fill": _fill,
    ".org": _org,
    **dict.fromkeys((".align", ".p2align"), partial(_align, False)),
    ".balign": partial(_align, True),
    ".incbin": _incbin,
}
