"""What an instruction does with values, as far as following them needs."""

from functools import lru_cache
from typing import Literal, NamedTuple

from vm import isa
from vm.memory_map import MTIME

Role = Literal["load", "store", "branch", "call", "return", "ecall", "wfi", "clock", "other"]

SP, RA, A0, A1 = (isa.REGISTERS[name] for name in ("sp", "ra", "a0", "a1"))

_CLOCK_HALVES = {
    isa.CSRS[name + suffix]: MTIME + offset
    for name in ("time", "cycle", "mcycle")
    for suffix, offset in (("", 0), ("h", 4))
}


class Meaning(NamedTuple):
    role: Role
    inputs: tuple[int, ...] = ()  # registers whose values it uses; addresses do not count
    base: int | None = None  # the register that holds a load's or a store's address
    equality: bool = False  # `beq` or `bne`
    clock_half: int = 0  # for a CSR that shows the clock, the address of the same half of MTIME

    @property
    def on_stack(self) -> bool:
        return self.base == SP


@lru_cache(maxsize=8192)
def meaning_of(word: int) -> Meaning:
    entry = isa.identify(word)
    rd, rs1, rs2 = word >> 7 & 31, word >> 15 & 31, word >> 20 & 31
    match entry and entry.format:
        case isa.LOAD:
            return Meaning("load", base=rs1)
        case isa.STORE:
            return Meaning("store", (rs2,), base=rs1)
        case isa.BRANCH if entry:
            return Meaning("branch", (rs1, rs2), equality=entry.mnemonic in ("beq", "bne"))
        case isa.R_TYPE:
            return Meaning("other", (rs1, rs2))
        case isa.I_TYPE | isa.SHIFT:
            return Meaning("other", (rs1,))
        case isa.JUMP | isa.JUMP_REGISTER if rd:
            return Meaning("call")
        case isa.JUMP_REGISTER if rs1 == RA:
            return Meaning("return", (A0, A1))
        case isa.CSR_REGISTER if word >> 20 in _CLOCK_HALVES and rd and not rs1:
            return Meaning("clock", clock_half=_CLOCK_HALVES[word >> 20])
        case isa.BARE if entry and entry.mnemonic == "ecall":
            return Meaning("ecall", (A0,))
        case isa.BARE if entry and entry.mnemonic == "wfi":
            return Meaning("wfi")
    return Meaning("other")
