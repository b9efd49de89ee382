"""The instructions of two bytes. Each is short for one of four bytes, its expansion.

A row spells out its sixteen bits from the top. `rd'` and its kin have three bits, for x8 to x15.
`imm[5:3|2]` holds those bits of the number, and with `simm` the highest of them is the sign.
"""

from typing import NamedTuple

from vm.isa.formats import FIELDS, immediate
from vm.isa.table import BY_MNEMONIC

_FIRST_BIT, _BITS = 2, 11  # operands lie in bits 2 to 12


class Compressed(NamedTuple):
    mnemonic: str
    expansion: str
    mask: int
    bits: int
    nonzero: int  # if there are any, one of these bits must be set
    word: int  # its expansion, when all of its operands' bits are 0
    moves: tuple[int, ...]  # for each of those bits, the ones that it sets in the expansion


def _row(mnemonic: str, layout: str, expansion: str, nonzero: str = "", **fixed: int) -> Compressed:
    entry = BY_MNEMONIC[expansion]
    word = entry.bits + sum(number << FIELDS[field] for field, number in fixed.items())
    mask = bits = required = 0
    moves: list[int] = []  # from bit 15 down
    for part in layout.split():
        if part.isdigit():
            moves += [0] * len(part)
            bits |= int(part, 2) << 16 - len(moves)
            mask |= 2 ** len(part) - 1 << 16 - len(moves)
            continue
        if "[" in part:
            own = _number_moves(part, entry.format)
        else:
            places = sum(1 << FIELDS[field] for field in part.rstrip("'").split("/"))
            own = [places << bit for bit in reversed(range(3 if "'" in part else 5))]
            word |= 8 * places if "'" in part else 0
        moves += own
        if nonzero and nonzero in part:
            required |= 2 ** len(own) - 1 << 16 - len(moves)
    in_order = tuple(moves[::-1][_FIRST_BIT:][:_BITS])
    return Compressed(mnemonic, expansion, mask, bits, required, word, in_order)


def _number_moves(part: str, form: int) -> list[int]:
    held: list[int] = []
    for run in part[part.index("[") + 1 : -1].split("|"):
        high, _, low = run.partition(":")
        held += range(int(high), int(low or high) - 1, -1)
    worths = [(abs(immediate(1 << place, form)), 1 << place) for place in range(32)]
    moves = [sum(bit for worth, bit in worths if worth == 1 << n) for n in held]
    if part.startswith("simm"):
        moves[0] = sum(bit for worth, bit in worths if worth >= 1 << held[0])
    return moves


# The first row that matches is the one.
COMPRESSED = (
    _row("c.addi4spn", "000 imm[5:4|9:6|2|3] rd' 00", "addi", "imm", rs1=2),
    _row("c.fld", "001 imm[5:3] rs1' imm[7:6] fd' 00", "fld"),
    _row("c.lw", "010 imm[5:3] rs1' imm[2|6] rd' 00", "lw"),
    _row("c.flw", "011 imm[5:3] rs1' imm[2|6] fd' 00", "flw"),
    _row("c.fsd", "101 imm[5:3] rs1' imm[7:6] fs2' 00", "fsd"),
    _row("c.sw", "110 imm[5:3] rs1' imm[2|6] rs2' 00", "sw"),
    _row("c.fsw", "111 imm[5:3] rs1' imm[2|6] fs2' 00", "fsw"),
    _row("c.nop", "000 0 00000 00000 01", "addi"),
    _row("c.addi", "000 simm[5] rd/rs1 imm[4:0] 01", "addi"),
    _row("c.jal", "001 simm[11|4|9:8|10|6|7|3:1|5] 01", "jal", rd=1),
    _row("c.li", "010 simm[5] rd imm[4:0] 01", "addi"),
    _row("c.addi16sp", "011 simm[9] 00010 imm[4|6|8:7|5] 01", "addi", "imm", rd=2, rs1=2),
    _row("c.lui", "011 simm[17] rd imm[16:12] 01", "lui", "imm"),
    _row("c.srli", "100 0 00 rd/rs1' imm[4:0] 01", "srli"),
    _row("c.srai", "100 0 01 rd/rs1' imm[4:0] 01", "srai"),
    _row("c.andi", "100 simm[5] 10 rd/rs1' imm[4:0] 01", "andi"),
    _row("c.sub", "100 0 11 rd/rs1' 00 rs2' 01", "sub"),
    _row("c.xor", "100 0 11 rd/rs1' 01 rs2' 01", "xor"),
    _row("c.or", "100 0 11 rd/rs1' 10 rs2' 01", "or"),
    _row("c.and", "100 0 11 rd/rs1' 11 rs2' 01", "and"),
    _row("c.j", "101 simm[11|4|9:8|10|6|7|3:1|5] 01", "jal"),
    _row("c.beqz", "110 simm[8|4:3] rs1' imm[7:6|2:1|5] 01", "beq"),
    _row("c.bnez", "111 simm[8|4:3] rs1' imm[7:6|2:1|5] 01", "bne"),
    _row("c.slli", "000 0 rd/rs1 imm[4:0] 10", "slli"),
    _row("c.fldsp", "001 imm[5] fd imm[4:3|8:6] 10", "fld", rs1=2),
    _row("c.lwsp", "010 imm[5] rd imm[4:2|7:6] 10", "lw", "rd", rs1=2),
    _row("c.flwsp", "011 imm[5] fd imm[4:2|7:6] 10", "flw", rs1=2),
    _row("c.jr", "100 0 rs1 00000 10", "jalr", "rs1"),
    _row("c.mv", "100 0 rd rs2 10", "add"),
    _row("c.ebreak", "100 1 00000 00000 10", "ebreak"),
    _row("c.jalr", "100 1 rs1 00000 10", "jalr", rd=1),
    _row("c.add", "100 1 rd/rs1 rs2 10", "add"),
    _row("c.fsdsp", "101 imm[5:3|8:6] fs2 10", "fsd", rs1=2),
    _row("c.swsp", "110 imm[5:2|7:6] rs2 10", "sw", rs1=2),
    _row("c.fswsp", "111 imm[5:2|7:6] fs2 10", "fsw", rs1=2),
)

_MASKS = tuple(row.mask for row in COMPRESSED)
_PATTERNS = tuple(row.bits for row in COMPRESSED)
_NONZERO = tuple(row.nonzero for row in COMPRESSED)
_WORDS = tuple(row.word for row in COMPRESSED)
_MOVES = tuple(move for row in COMPRESSED for move in row.moves)


def expand(half: int) -> int:
    """The word that it stands for, or 0 if it is illegal. The core compiles this too."""
    for row in range(len(_MASKS)):
        if half & _MASKS[row] == _PATTERNS[row]:
            if _NONZERO[row] and not half & _NONZERO[row]:
                return 0
            word = _WORDS[row]
            for bit in range(_BITS):
                if half >> _FIRST_BIT + bit & 1:
                    word |= _MOVES[row * _BITS + bit]
            return word
    return 0


def row_of(half: int) -> Compressed:
    """Of one that is legal."""
    return next(row for row in COMPRESSED if half & row.mask == row.bits)
