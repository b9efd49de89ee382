"""`.insn`: an instruction given as its fields or as its bits, for one that has no mnemonic."""

from assembler.advice.hints import not_a_register, unexpected
from assembler.encode import compressed, fields, operands
from assembler.encode.forms import COMPRESSED_FORMS
from assembler.encode.unit import Unit
from assembler.syntax.lexer import Span, Statement
from vm import isa

# The major opcodes of the standard in order, with `-` where an instruction would be longer.
_MAJOR = """LOAD LOAD_FP CUSTOM_0 MISC_MEM OP_IMM AUIPC OP_IMM_32 -
    STORE STORE_FP CUSTOM_1 AMO OP LUI OP_32 - MADD MSUB NMSUB NMADD OP_FP OP_V CUSTOM_2 -
    BRANCH JALR - JAL SYSTEM - CUSTOM_3"""
_OPCODES = {name: 4 * n + 3 for n, name in enumerate(_MAJOR.split()) if name != "-"}
_OPCODES |= {"C0": 0, "C1": 1, "C2": 2}

# The operands after the opcode. `@` gives a field's lowest bit, and `|` another way to write it.
_R4 = "funct3@12 funct2@25 rd@7 rs1@15 rs2@20 rs3@27"
_B, _J = "funct3@12 rs1@15 rs2@20 label", "rd@7 label"
_LAYOUTS = {
    "r": (isa.R_TYPE, f"funct3@12 funct7@25 rd@7 rs1@15 rs2@20 | {_R4}"),
    "r4": (isa.R_TYPE, _R4),
    "i": (isa.I_TYPE, "funct3@12 rd@7 rs1@15 imm | funct3@12 rd@7 offset(rs1)@15"),
    "s": (isa.STORE, "funct3@12 rs2@20 offset(rs1)@15"),
    **dict.fromkeys(("b", "sb"), (isa.BRANCH, _B)),
    "u": (isa.UPPER, "rd@7 imm"),
    **dict.fromkeys(("j", "uj"), (isa.JUMP, _J)),
    "cr": (isa.BARE, "funct4@12 rd@7 rs2@2"),
    "ci": (isa.I_TYPE, "funct3@13 rd@7 imm"),
    "ciw": (isa.BARE, "funct3@13 rd'@2 uimm8@5"),
    "css": (isa.BARE, "funct3@13 rs2@2 uimm6@7"),
    "cl": (isa.BARE, "funct3@13 rd'@2 offset(rs1')@7"),
    "cs": (isa.BARE, "funct3@13 rs2'@2 offset(rs1')@7"),
    "ca": (isa.BARE, "funct6@10 funct2@5 rd'@7 rs2'@2"),
    "cb": (isa.BRANCH, "funct3@13 rs1'@7 label"),
    "cj": (isa.JUMP, "funct3@13 label"),
}
_SHORT_NUMBERS = {isa.I_TYPE: "c.addi", isa.BRANCH: "c.beqz", isa.JUMP: "c.j"}  # laid out alike


def raw_instruction(unit: Unit, statement: Statement) -> None:
    first, *rest = statement.expect("format opcode[, field...]")
    kind = "".join(first.tokens[:1]).lower()
    if kind in _LAYOUTS and (len(first.tokens) > 1 or len(rest) > 1):
        spans = [first.after(1), *rest] if len(first.tokens) > 1 else rest  # RARS adds a comma
        word, size = _from_fields(unit, statement, kind, spans)
    elif len(rest) > 1:
        raise unexpected(first.token(0), "a format", f"the formats are {', '.join(_LAYOUTS)}")
    else:
        word, size = _from_bits(unit, [first, *rest])
        unit.instruction(word, statement, size)
    if size <= fields.FULL_SIZE:
        unit.program.extensions.update(isa.decode(word).extension, "C" * (size == fields.HALF_SIZE))


def _from_bits(unit: Unit, spans: list[Span]) -> tuple[int, int]:
    *length, span = spans
    word = unit.constant(span) % 2**64
    ones = (~word & word + 1).bit_length() - 1  # the lowest bits say how long it is
    size = 2 if ones < 2 else 4 if ones < 5 else {5: 6, 6: 8}.get(ones, 0)
    if not size or word >> 8 * size:
        said = f"an instruction of {size} bytes" if size else "no instruction of up to 8 bytes"
        message = f"`{span.text}` does not fit: its lowest bits begin {said}"
        raise span.error("out-of-range", message, "for plain data, use `.word`")
    if length and unit.constant(length[0]) != size:
        message = f"the lowest bits of `{span.text}` begin an instruction of {size} bytes"
        raise length[0].error("out-of-range", message)
    return word, size


def _from_fields(unit: Unit, statement: Statement, kind: str, spans: list[Span]) -> tuple[int, int]:
    format, layouts = _LAYOUTS[kind]
    choices = [[part.partition("@") for part in layout.split()] for layout in layouts.split("|")]
    parts = next((parts for parts in choices if len(parts) == len(spans) - 1), None)
    if parts is None:
        usages = (f"`.insn {kind} opcode, {', '.join(p[0] for p in each)}`" for each in choices)
        message = f"this is the wrong number of operands for `.insn {kind}`"
        raise statement.rest.error("operand-count", message, f"write {' or '.join(usages)}")
    size = fields.HALF_SIZE if kind[0] == "c" else fields.FULL_SIZE
    word = _opcode(unit, spans[0], size)
    for (role, _, place), span in zip(parts, spans[1:], strict=True):
        if place:
            word |= _placed(unit, role, int(place), span, format)
        elif size == fields.HALF_SIZE:
            word |= compressed.number(unit, dict(COMPRESSED_FORMS)[_SHORT_NUMBERS[format]], span)
        elif format == isa.BRANCH:
            unit.branch(word, span)
            return word, size
        else:
            word |= operands.number(unit, span, format)
    unit.instruction(word, statement, size)
    return word, size


def _opcode(unit: Unit, span: Span, size: int) -> int:
    is_named = span.text in _OPCODES and not unit.scope.is_defined(span.text)
    opcode = _OPCODES[span.text] if is_named else unit.constant(span)
    if size == fields.HALF_SIZE:
        return fields.within(opcode, 0, 2, span, "the opcode of two bytes is `C0`, `C1` or `C2`")
    if fields.within(opcode, 0, 127, span) & 3 != 3:
        raise span.error("out-of-range", "the opcode of four bytes ends in the bits 11")
    return opcode


def _placed(unit: Unit, role: str, place: int, span: Span, format: int) -> int:
    if role.startswith(("funct", "uimm")):
        return fields.within(unit.constant(span), 0, 2 ** int(role[-1]) - 1, span) << place
    bits, is_short = 0, "'" in role
    if role.startswith("offset"):
        if operands.shape_of(unit, span) != "m":
            raise unexpected(span, "`offset(register)`")
        offset, span = operands.offset_and_base(span)
        if offset.tokens and is_short:
            number = fields.within(unit.constant(offset), 0, 31, offset)
            bits = (number & 3) << 5 | number >> 2 << 10
        elif offset.tokens:
            bits = operands.number(unit, offset, format)
    if operands.is_float_register(span):
        register = operands.float_register(span)
    elif len(span.tokens) == 1:
        register = operands.register(span)
    else:
        raise not_a_register(span) if span.tokens else unexpected(span, "a register")
    if is_short and register not in compressed.POPULAR:
        raise span.error("wrong-operand", f"only registers 8 to 15 fit here, not `{span.text}`")
    return bits | register % (8 if is_short else 32) << place
