"""Taking an instruction word apart. It is done once, when the word first runs."""

from vm import isa
from vm import notes as kinds
from vm.core import ops
from vm.core.basics import apart, core
from vm.core.ram import HAS_CODE, PAGE_BITS, Ram
from vm.isa import WORD
from vm.notes import SINK

_MASKS = tuple(entry.mask for entry in isa.BASE)
_BITS = tuple(entry.bits for entry in isa.BASE)
_FORMATS = tuple(entry.format for entry in isa.BASE)
_CYCLES = tuple(entry.cycles for entry in isa.BASE)
# By the low seven bits of a word: the first row that it could match.
_OPCODES = [bits & 0x7F for bits in _BITS]
_FIRST_ROWS = tuple(_OPCODES.index(n) if n in _OPCODES else len(_BITS) for n in range(0x80))
_immediate = core(isa.immediate)


@apart
def decode(ram: Ram, offset: int) -> None:
    word = ram.words[offset >> 2] & WORD
    decoded = ram.decoded[offset >> 2]
    ram.pages[offset >> PAGE_BITS] |= HAS_CODE

    row = _FIRST_ROWS[word & 0x7F]
    while row < len(_BITS) and word & _MASKS[row] != _BITS[row]:
        row += 1
    decoded.op = row + 1
    if decoded.op == ops.ILLEGAL:
        return

    form = _FORMATS[row]
    rd = word >> 7 & 31
    decoded.rd = SINK if rd == 0 or form in (isa.STORE, isa.BRANCH, isa.FENCE) else rd
    decoded.rs1 = word >> 15 & 31
    decoded.rs2 = word >> 20 & 31
    decoded.imm = _immediate(word, form)
    decoded.cycles = _CYCLES[row]
    decoded.kind = _kind(form)
    decoded.size = 1 << (word >> 12 & 3)


@core
def _kind(form: int) -> int:
    if form == isa.LOAD:
        return kinds.LOAD
    if form == isa.STORE:
        return kinds.STORE
    return kinds.JUMP if form in (isa.JUMP, isa.JUMP_REGISTER) else 0
