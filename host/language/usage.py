"""How an instruction is written, what it stands for and what it costs, with no program at hand."""

import re

from assembler.encode.forms import Form
from assembler.encode.instructions import MNEMONICS, written_operands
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
    forms = MNEMONICS[mnemonic].values()
    if _real(mnemonic) in isa.BY_MNEMONIC:
        return [", ".join(form.operands) for form in forms]  # named as the fields of its word are
    return list(map(written_operands, forms))


def _real(mnemonic: str) -> str:
    return re.sub(r"\.(aq|rl|aqrl)$", "", mnemonic)


def real_instructions(mnemonic: str) -> tuple[str, ...]:
    """What its usual form becomes."""
    form = next(iter(MNEMONICS[mnemonic].values()))
    return (isa.decode(form.bits).name,) if isinstance(form, Form) else PAIRS[mnemonic]


def expansion_sentence(mnemonic: str) -> str:
    """Empty for a real instruction."""
    if _real(mnemonic) in isa.BY_MNEMONIC or mnemonic.startswith(("c.", "sret", "sfence")):
        return ""
    reals = " and ".join(f"`{name}`" for name in real_instructions(mnemonic))
    shorter = ", or as just one of them if that is enough" if mnemonic == "li" else ""
    return f"It is a pseudo-instruction, which the assembler writes as {reals}{shorter}."


def cycles_sentence(mnemonic: str, *, has_services: bool) -> str:
    first = real_instructions(mnemonic)[0]  # empty if it is illegal
    if mnemonic == "unimp" or first in ("", "ebreak") or (first == "ecall" and not has_services):
        return f"Its trap takes {isa.TRAP_CYCLES} cycles."
    ops = [isa.decode(isa.BY_MNEMONIC[name].bits) for name in real_instructions(mnemonic)]
    op, cycles = ops[0], sum(op.cycles for op in ops)
    takes = f"It takes {cycles} cycle{'s' * (cycles != 1)}"
    if mnemonic == "li":
        return f"It takes {op.cycles} or {cycles} cycles."
    if op.name == "ecall":
        return f"{takes}, or {isa.TRAP_CYCLES} if it traps."
    if other := other_cycles(op):
        case = "it jumps" if op.format == isa.BRANCH else "`rs2` is 0"
        return f"{takes}, or {other} if {case}."
    if any("variable" in form.operands for form in MNEMONICS[mnemonic].values()):
        more = isa.BY_MNEMONIC["auipc"].cycles
        return f"{takes}, or {cycles + more} with a variable's name, which needs an `auipc` first."
    return f"{takes}."
