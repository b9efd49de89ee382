"""How an instruction is written, what it stands for and what it costs, with no program at hand."""

import re

from assembler.encode.forms import Form
from assembler.encode.instructions import MNEMONICS
from host.language.cycles import other_cycles
from vm import isa

# The assembler has these as code, not as data. A test holds the two together.
PAIRS = {
    "li": ("lui", "addi"),
    **dict.fromkeys(("la", "lla"), ("auipc", "addi")),
    **dict.fromkeys(("call", "tail", "jump"), ("auipc", "jalr")),
    **dict.fromkeys(("sext.b", "sext.h"), ("slli", "srai")),
    "zext.h": ("slli", "srli"),
}


def operand_lists(mnemonic: str) -> list[str]:
    """Of each form, the usual one first."""
    lists = [", ".join(form.operands) for form in MNEMONICS[mnemonic].values()]
    if mnemonic in isa.BY_MNEMONIC:
        return lists  # named as the fields of its word are
    lists = [operands.replace("rs2, rs1", "rs1, rs2") for operands in lists]
    return [re.sub(r"rs\d", "rs", each) if each.count("rs") == 1 else each for each in lists]


def real_instructions(mnemonic: str) -> tuple[str, ...]:
    """What its usual form becomes."""
    form = next(iter(MNEMONICS[mnemonic].values()))
    return (isa.decode(form.bits).name,) if isinstance(form, Form) else PAIRS[mnemonic]


def expansion_sentence(mnemonic: str) -> str:
    """Empty for a real instruction."""
    if mnemonic in isa.BY_MNEMONIC:
        return ""
    reals = " and ".join(f"`{name}`" for name in real_instructions(mnemonic))
    shorter = ", or as just one of them if that is enough" if mnemonic == "li" else ""
    return f"It is a pseudo-instruction, which the assembler writes as {reals}{shorter}."


def cycles_sentence(mnemonic: str) -> str:
    ops = [isa.decode(isa.BY_MNEMONIC[name].bits) for name in real_instructions(mnemonic)]
    op, cycles = ops[0], sum(op.cycles for op in ops)
    takes = f"It takes {cycles} cycle{'s' * (cycles != 1)}"
    if mnemonic == "li":
        return f"It takes {op.cycles} or {cycles} cycles."
    if mnemonic == "unimp" or op.name == "ebreak":
        return f"Its trap takes {isa.TRAP_CYCLES} cycles."
    if op.name == "ecall":
        return f"{takes}, or {isa.TRAP_CYCLES} if it traps."
    if other := other_cycles(op):
        case = "it jumps" if op.format == isa.BRANCH else "`rs2` is 0"
        return f"{takes}, or {other} if {case}."
    if op.width:
        more = isa.BY_MNEMONIC["auipc"].cycles
        return f"{takes}, or {cycles + more} with a variable's name, which needs an `auipc` first."
    return f"{takes}."
