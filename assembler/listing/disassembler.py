"""One word back to text, which assembles to the same word."""

from collections.abc import Callable, Iterator
from functools import cache

from assembler.encode.forms import FORMS, INTEGER_ROLES, Form, word_of
from vm import isa

WORD_SIZE = 4
# The pseudo-instructions that read better than what they stand for, the best first.
_PREFERRED = (
    "nop", "ret", "unimp", "fence", "fence.tso", "mv", "li", "not", "neg", "seqz", "snez",
    "beqz", "bnez", "bgtz", "bltz", "bgez", "blez", "j", "jr", "jal",
    "csrr", "csrwi", "csrsi", "csrci", "csrw", "csrs", "csrc",
)  # fmt: skip
_FORMS = (*FORMS, ("li", Form(("rd", "imm"), word_of("addi"), isa.I_TYPE)))
_CANDIDATES = [
    *sorted(
        (pair for pair in _FORMS if pair[0] in _PREFERRED),
        key=lambda pair: (len(pair[1].operands), _PREFERRED.index(pair[0])),
    ),
    *FORMS,  # the real instructions come first in this
]


@cache
def _forms_of(real: str, pseudo: bool) -> list[tuple[str, Form]]:
    candidates = _CANDIDATES if pseudo else FORMS
    return [(name, form) for name, form in candidates if isa.decode(form.bits).name == real]


def disassemble(
    word: int,
    address: int,
    label_at: Callable[[int], str | None] | None = None,
    *,
    pseudo: bool = True,
) -> str:
    """`word` as assembly, or as `.word` if no instruction gives it. `label_at` names targets."""
    op = isa.decode(word, "")
    for name, form in _forms_of(op.name, pseudo):
        if form.can_give(word):
            texts = [_operand(role, op, address, label_at) for role in form.operands]
            if all(texts):
                return f"{name} {', '.join(texts)}".strip()
    return f".word 0x{word:08x}"


def word_at(data: bytes, offset: int) -> int:
    return int.from_bytes(data[offset : offset + WORD_SIZE], "little")


def instructions_in(data: bytes, offset: int = 0) -> Iterator[bytes]:
    """The bytes of each. The last may be cut short."""
    while offset < len(data):
        size = isa.decode(word_at(data, offset)).size
        yield data[offset : offset + size]
        offset += size


def paired_address(previous: int, word: int, address: int) -> int | None:
    """The address that `word` completes, if `previous` is the `lui` or `auipc` that began it."""
    upper, op = isa.decode(previous), isa.decode(word)
    if op.name != "addi" and op.format not in (isa.LOAD, isa.STORE, isa.JUMP_REGISTER):
        return None
    if upper.format != isa.UPPER or upper.rd == 0 or upper.rd != op.rs1:
        return None
    base = address - upper.size if upper.name == "auipc" else 0
    return (base + upper.imm + op.imm) % 2**32


def _operand(
    role: str, op: isa.Op, address: int, label_at: Callable[[int], str | None] | None
) -> str:
    if role in INTEGER_ROLES:
        return isa.REGISTER_NAMES[getattr(op, role)]
    if op.format == isa.FENCE:
        letters = op.imm >> (4 if role == "predecessors" else 0)
        return "".join(letter for place, letter in enumerate("iorw") if letters & 8 >> place)
    if role == "csr" and op.csr is not None:
        return isa.CSR_NAMES.get(op.csr, f"0x{op.csr:03x}")
    if role == "label" and (target := op.target(address)) is not None:
        return (label_at and label_at(target)) or f"0x{target:08x}"
    if role == "offset(rs1)":
        return f"{op.imm}({isa.REGISTER_NAMES[op.rs1]})"
    return f"0x{op.imm >> 12:x}" if op.format == isa.UPPER else str(op.imm)
