"""One instruction statement to its bytes: choose the form, then fill in the operands."""

import re
from functools import partial

from assembler.advice import foreign
from assembler.advice.hints import not_a_register, respelt, stray_character, unexpected
from assembler.diagnostics import StatementError
from assembler.encode import fields
from assembler.encode.forms import FORMS, REGISTER_SHIFTS, Form
from assembler.encode.pseudo import SEQUENCES, Sequence
from assembler.encode.unit import Program, Unit
from assembler.link.sections import Branch, Position, Value
from assembler.syntax.expressions import final_value
from assembler.syntax.lexer import Span, Statement, is_name, is_word
from vm import isa

# An operand's shape is a letter: register, memory or expression. A missing one is `-`.
_SHAPES = {"rd": "r", "rs1": "r", "rs2": "r", "temp": "r", "offset(rs1)": "m"}
_FIELDS: dict[int, fields.Field] = {
    isa.I_TYPE: fields.immediate,
    isa.SHIFT: fields.shift,
    isa.LOAD: fields.immediate,
    isa.STORE: fields.store_offset,
    isa.UPPER: fields.upper,
    isa.JUMP: fields.jump,
    isa.JUMP_REGISTER: fields.immediate,
    isa.CSR_IMMEDIATE: fields.csr_immediate,
}
_LOW_FORMATS = (isa.I_TYPE, isa.LOAD, isa.STORE, isa.JUMP_REGISTER)
_MODIFIERS = {
    "hi": (isa.UPPER,),
    "pcrel_hi": (isa.UPPER,),
    "lo": _LOW_FORMATS,
    "pcrel_lo": _LOW_FORMATS,
}


def _by_shape() -> dict[str, dict[str, Form | Sequence]]:
    table: dict[str, dict[str, Form | Sequence]] = {}
    entries: list[tuple[str, Form | Sequence]] = [*FORMS, *SEQUENCES]
    for name, form in entries:
        shape = "".join([_SHAPES.get(operand, "e") for operand in form.operands])
        table.setdefault(name, {})[shape] = form
    return table


MNEMONICS = _by_shape()


def assemble_instruction(unit: Unit, statement: Statement, mnemonic: str) -> None:
    try:
        _assemble(unit, statement, mnemonic)
    except StatementError as error:
        if not stray_character(statement.rest):
            error.asking_for_repair(statement)
        raise


def _assemble(unit: Unit, statement: Statement, mnemonic: str) -> None:
    spans = statement.operands()
    shape = "".join([_shape(unit, span) for span in spans])
    form = MNEMONICS[mnemonic].get(shape) or _second_choice(statement, mnemonic, spans, shape)
    if isinstance(form, Form):
        _encode(unit, statement, form, spans)
    else:
        pairs = zip(form.operands, spans, strict=True)
        form.expand(unit, spans, [_register(span) for role, span in pairs if role in _SHAPES])


def _shape(unit: Unit, span: Span) -> str:
    tokens = span.tokens
    if len(tokens) == 1:
        name = tokens[0]
        # A constant called ZERO or T1 is not the register.
        if name in isa.REGISTERS or (
            name.lower() in isa.REGISTERS and not unit.scope.is_defined(name)
        ):
            return "r"
    elif len(tokens) >= 3 and tokens[-1] == ")" and tokens[-3] == "(":
        if len(tokens) == 3:
            return "m" if tokens[1].lower() in isa.REGISTERS else "e"
        if (is_word(tokens[-4]) or tokens[-4] == ")") and tokens[:-4] != ["%"]:
            return "m"
    return "e" if tokens else "-"


def _register(span: Span) -> int:
    number = isa.REGISTERS.get(span.statement.tokens[span.start].lower())
    if number is None:
        raise not_a_register(span)
    return number


def _encode(unit: Unit, statement: Statement, form: Form, spans: list[Span]) -> None:
    word = form.bits
    for role, span in zip(form.operands, spans, strict=True):
        if role in REGISTER_SHIFTS:
            word |= _register(span) << REGISTER_SHIFTS[role]
        elif role == "offset(rs1)":
            word |= _register(span.token(span.end - span.start - 2)) << REGISTER_SHIFTS["rs1"]
            if span.end - span.start > 3:
                word |= _number(unit, Span(statement, span.start, span.end - 3), form.format)
        elif role == "csr":
            word |= _csr(unit, span)
        elif form.format == isa.FENCE:
            word |= _fence_set(span) << (24 if role == "predecessors" else 20)
        elif form.format == isa.BRANCH:
            target = unit.parse(span)
            unit.instruction(0, statement)
            unit.section.gaps.append(Branch(unit.section.size, span, word, target))
            return
        else:
            word |= _number(unit, span, form.format)
    unit.instruction(word, statement)


def _number(unit: Unit, span: Span, format: int) -> int:
    """The bits for this operand, or 0 if they have to wait."""
    field = _FIELDS[format]
    tokens = span.tokens
    if len(tokens) > 2 and tokens[0] == "%":
        modifier = tokens[1].lower()
        if format not in _MODIFIERS.get(modifier, ()):
            raise span.token(1).error(
                "wrong-operand",
                f"`%{tokens[1]}` cannot be used with `{span.statement.name.text}`",
                "`%hi` and `%pcrel_hi` go with `lui` and `auipc`; "
                "`%lo` and `%pcrel_lo` with `addi`, loads, stores and `jalr`",
            )
        node = unit.parse(span.after(2))
        if modifier == "pcrel_hi":
            unit.program.pcrel_targets[unit.section.here] = node
        field = partial(_modified, unit.program, modifier, field)
    else:
        node = unit.parse(span)
        if isinstance(node, int) and format != isa.JUMP:
            return field(node, 0, span)
    unit.fix_later(4, field, node, span)
    return 0


def _modified(
    program: Program, modifier: str, field: fields.Field, value: Value, pc: int, span: Span
) -> int:
    if modifier == "pcrel_lo":
        # GCC reaches the second word of a variable with `%pcrel_lo(label+4)`.
        added = re.search(r"[\w$]\+([1-9][0-9]{0,3})\)$", "".join(span.tokens))
        addend = int(added[1]) if added else 0
        if isinstance(value, Position):
            value = value._replace(offset=value.offset - addend)
        if not isinstance(value, Position) or value not in program.pcrel_targets:
            raise span.error(
                "wrong-operand",
                "`%pcrel_lo` takes the label of an `auipc` with `%pcrel_hi`, not the target",
                "write `1: auipc a0, %pcrel_hi(target)`, then `addi a0, a0, %pcrel_lo(1b)`",
            )
        pc, value = value.address - addend, final_value(program.pcrel_targets[value])
    number = fields.word(value, span) - (pc if modifier.startswith("pcrel") else 0)
    return field(fields.high(number) if modifier.endswith("hi") else fields.low(number), pc, span)


def _csr(unit: Unit, span: Span) -> int:
    name = span.text
    is_symbol = unit.scope.is_defined(name)
    if name in isa.CSRS or (name.lower() in isa.CSRS and not is_symbol):
        return isa.CSRS[name.lower()] << 20
    if len(span.tokens) == 1 and is_name(name) and not is_symbol:
        help = foreign.csr_help(name.lower()) or respelt(span, isa.CSRS)
        raise span.error("unknown-csr", f"this CPU has no CSR called `{name}`", help)
    return fields.csr(unit.constant(span), 0, span)


def _fence_set(span: Span) -> int:
    letters = span.text.lower()
    if not letters or not re.fullmatch("i?o?r?w?", letters):
        raise unexpected(span, "some of the letters `iorw`, in that order")
    return sum(8 >> "iorw".index(letter) for letter in letters)


def _second_choice(
    statement: Statement, mnemonic: str, spans: list[Span], shape: str
) -> Form | Sequence:
    """A form whose label is spelt like a register, as C allows. Anything else is an error."""
    for wanted, form in MNEMONICS[mnemonic].items():
        if len(wanted) == len(shape) and all(
            expected == found or (found == "r" and role == "label")
            for expected, found, role in zip(wanted, shape, form.operands, strict=True)
        ):
            return form
    raise _wrong_operands(statement, mnemonic, spans, shape)


def _wrong_operands(
    statement: Statement, mnemonic: str, spans: list[Span], shape: str
) -> StatementError:
    forms = MNEMONICS[mnemonic]
    usage = "write " + " or ".join(_usage(mnemonic, form) for form in forms.values())
    if stray := stray_character(statement.rest):
        return stray
    for span in spans:
        tokens = span.tokens
        if not tokens:
            return unexpected(span, "an operand", usage)
        if tokens[0] == "[":
            help = "memory is written `offset(register)`, as in `lw a0, 4(sp)`"
            return span.token(0).error(
                "wrong-operand", "an address has no square brackets here", help
            )
        for offset in range(1, len(tokens)):
            if is_word(tokens[offset - 1]) and is_word(tokens[offset]):
                return span.token(offset).error(
                    "missing-comma", "a comma is missing before this", usage
                )
    counts = sorted({len(wanted) for wanted in forms})
    if len(shape) not in counts:
        number = " or ".join(map(str, counts)) if counts != [0] else "no"
        noun = "operand" if counts == [1] else "operands"
        place = statement.rest if spans else statement.name
        return place.error(
            "operand-count", f"`{mnemonic}` takes {number} {noun}, not {len(shape)}", usage
        )
    if "rer" in forms and "rm" in forms and shape == "re":
        address = spans[1]
        if is_name(address.text):
            message = (
                f"`{mnemonic}` needs a spare register to build the address of `{address.text}` in"
            )
        else:
            message = f"`{mnemonic}` needs `offset(register)` here, not `{address.text}`"
        return address.error("wrong-operand", message, usage)
    wanted = min(
        (wanted for wanted in forms if len(wanted) == len(shape)),
        key=lambda wanted: sum(a != b for a, b in zip(wanted, shape, strict=True)),
    )
    index = next(index for index in range(len(shape)) if wanted[index] != shape[index])
    span = spans[index]
    if wanted[index] == "r" and shape[index] == "e":
        return not_a_register(span, usage)
    needs = {"r": "a register", "m": "`offset(register)`", "e": "a number or a name"}
    return span.error(
        "wrong-operand", f"`{mnemonic}` needs {needs[wanted[index]]} here, not `{span.text}`", usage
    )


def _usage(mnemonic: str, form: Form | Sequence) -> str:
    operands = ", ".join(form.operands).replace("rs2, rs1", "rs1, rs2")
    if operands.count("rs") == 1:
        operands = re.sub(r"rs\d", "rs", operands)
    return f"`{f'{mnemonic} {operands}'.strip()}`"
