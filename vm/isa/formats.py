"""Which operands an instruction has, and where they sit in its word."""

from typing import NamedTuple

WORD = 0xFFFFFFFF  # `value & WORD` is the value as an unsigned 32-bit number
ALIGNMENT = 4  # an instruction starts at a multiple of this, or of 2 on a CPU with compressed ones

R_TYPE = 0  # rd, rs1, rs2
I_TYPE = 1  # rd, rs1, imm
SHIFT = 2  # rd, rs1, shamt
LOAD = 3  # rd, imm(rs1)
STORE = 4  # rs2, imm(rs1)
BRANCH = 5  # rs1, rs2, target
UPPER = 6  # rd, imm
JUMP = 7  # rd, target
JUMP_REGISTER = 8  # rd, imm(rs1)
CSR_REGISTER = 9  # rd, csr, rs1
CSR_IMMEDIATE = 10  # rd, csr, uimm
FENCE = 11  # fields that this CPU ignores
BARE = 12  # no operands
ATOMIC = 13  # rd, rs2, (rs1); and two bits that order accesses, which one core can ignore
FLOAT = 14  # the instruction lists its own

# The lowest bit of each field. Those that begin with `f` name float registers.
FIELDS = {"rd": 7, "rs1": 15, "rs2": 20, "fd": 7, "fs1": 15, "fs2": 20, "fs3": 27, "rm": 12}
ACQUIRE, RELEASE = 1 << 26, 1 << 25  # `.aq` and `.rl`

_USUAL_FIELDS = {
    R_TYPE: ("rd", "rs1", "rs2"),
    **dict.fromkeys((I_TYPE, SHIFT, LOAD, JUMP_REGISTER, CSR_REGISTER), ("rd", "rs1")),
    **dict.fromkeys((STORE, BRANCH), ("rs1", "rs2")),
    **dict.fromkeys((UPPER, JUMP, CSR_IMMEDIATE), ("rd",)),
}
_FIXED_BITS = {R_TYPE: 0xFE00707F, SHIFT: 0xFE00707F, UPPER: 0x7F, JUMP: 0x7F, BARE: WORD}
_OPCODE_AND_FUNCT3 = 0x707F


class Instruction(NamedTuple):
    mnemonic: str
    format: int
    bits: int  # the word with every operand 0
    cycles: int
    extension: str = ""  # its letter, if it is not part of RV32IM
    own_fields: str = ""  # if they are not those of its format

    @property
    def fields(self) -> tuple[str, ...]:
        """Its registers and its rounding mode, as keys of FIELDS."""
        return tuple(self.own_fields.split()) or _USUAL_FIELDS.get(self.format, ())

    @property
    def mask(self) -> int:
        """A word is this instruction when `word & mask == bits`."""
        if self.format not in (ATOMIC, FLOAT):
            return _FIXED_BITS.get(self.format, _OPCODE_AND_FUNCT3)
        free = sum((7 if field == "rm" else 31) << FIELDS[field] for field in self.fields)
        return WORD - free - (ACQUIRE | RELEASE if self.format == ATOMIC else 0)


def immediate(word: int, form: int) -> int:
    """The number in an instruction, or its CSR's number. The core compiles this too."""
    sign = -(word >> 31)  # the top bit, copied into every place
    if form == STORE:
        return sign << 12 | (word >> 25) << 5 | word >> 7 & 31
    if form == BRANCH:
        return (
            sign << 12 | (word >> 7 & 1) << 11 | (word >> 25 & 0x3F) << 5 | (word >> 8 & 0xF) << 1
        )
    if form == JUMP:
        return sign << 20 | word & 0xFF000 | (word >> 20 & 1) << 11 | (word >> 21 & 0x3FF) << 1
    if form == UPPER:
        return word & 0xFFFFF000
    if form == SHIFT:
        return word >> 20 & 31
    if form in (CSR_REGISTER, CSR_IMMEDIATE):
        return word >> 20
    return sign << 12 | word >> 20


def sign_extend(value: int, bits: int) -> int:
    """The low `bits` of `value` as a signed number."""
    sign = 1 << (bits - 1)
    return ((value & (2 * sign - 1)) ^ sign) - sign
