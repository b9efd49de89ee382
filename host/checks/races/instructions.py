"""What an instruction does with values, as far as following them needs."""

from functools import lru_cache
from typing import Literal, NamedTuple

from vm import isa

Role = Literal["load", "store", "branch", "call", "return", "ecall", "wfi", "clock", "other"]

SP, A0, A1 = (isa.REGISTERS[name] for name in ("sp", "a0", "a1"))

_CLOCK_HALVES = {
    isa.CSRS[name + suffix]: offset
    for name in ("time", "cycle", "mcycle")
    for suffix, offset in (("", 0), ("h", 4))
}


class Meaning(NamedTuple):
    role: Role
    inputs: tuple[int, ...] = ()  # registers whose values it uses; addresses do not count
    base: int | None = None  # the register that holds a load's or a store's address
    equality: bool = False  # `beq` or `bne`
    clock_half: int = 0  # for a CSR that shows the clock, the offset of the same half in MTIME

    @property
    def on_stack(self) -> bool:
        return self.base == SP


@lru_cache(maxsize=8192)
def meaning_of(op: isa.Op) -> Meaning:
    match op.format:
        case isa.LOAD:
            return Meaning("load", base=op.rs1)
        case isa.STORE:
            return Meaning("store", (op.rs2,), base=op.rs1)
        case isa.BRANCH:
            return Meaning("branch", (op.rs1, op.rs2), equality=op.name in ("beq", "bne"))
        case isa.R_TYPE:
            return Meaning("other", (op.rs1, op.rs2))
        case isa.I_TYPE | isa.SHIFT:
            return Meaning("other", (op.rs1,))
        case _ if op.is_call:
            return Meaning("call")
        case _ if op.is_ret:
            return Meaning("return", (A0, A1))
        case isa.CSR_REGISTER if op.csr in _CLOCK_HALVES and op.rd and not op.rs1:
            return Meaning("clock", clock_half=_CLOCK_HALVES[op.csr])
        case isa.BARE if op.name == "ecall":
            return Meaning("ecall", (A0,))
        case isa.BARE if op.name == "wfi":
            return Meaning("wfi")
    return Meaning("other")
