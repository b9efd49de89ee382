"""One instruction back to text, which assembles to the same bytes.

`extensions` are those of the program that it comes from. Without any, the CPU is RV32IM.
"""

from collections.abc import Callable, Iterator
from functools import cache

from assembler.encode.fields import HALF_SIZE
from assembler.encode.forms import (
    COMPRESSED_FORMS,
    FLOAT_ROLES,
    FORMS,
    INTEGER_ROLES,
    MEMORY_ROLES,
    Form,
    word_of,
)
from vm import isa

Namer = Callable[[int], str | None]

WORD_SIZE = 4
# The pseudo-instructions that read better than what they stand for, the best first.
_PREFERRED = (
    "nop", "ret", "unimp", "fence", "fence.tso", "mv", "li", "not", "neg", "seqz", "snez",
    "beqz", "bnez", "bgtz", "bltz", "bgez", "blez", "j", "jr", "jal",
    "fmv.s", "fneg.s", "fabs.s", "fmv.d", "fneg.d", "fabs.d",
    "frcsr", "fscsr", "frrm", "fsrm", "fsrmi", "frflags", "fsflags", "fsflagsi",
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
_COMPRESSED = dict(reversed(COMPRESSED_FORMS))  # the first form of each


@cache
def _forms_of(real: str, pseudo: bool, extensions: str) -> list[tuple[str, Form]]:
    return [
        (name, form)
        for name, form in (_CANDIDATES if pseudo else FORMS)
        if isa.decode(form.bits, f"{isa.EXTENSIONS}N").name == real
        and form.extensions in extensions
        if not (real == "mret" and "N" in extensions)
    ]


def disassemble(
    word: int,
    address: int,
    label_at: Namer | None = None,
    *,
    pseudo: bool = True,
    extensions: str = "",
) -> str:
    """What begins `word` as assembly, or as data if it is illegal. `label_at` names targets."""
    op = isa.decode(word, extensions)
    if op.size == HALF_SIZE:
        forms = _compressed_forms(word & 0xFFFF, op)
    else:
        real = isa.narrowed(word) if isa.is_wide(word) else word
        forms = [pair for pair in _forms_of(op.name, pseudo, extensions) if pair[1].can_give(real)]
    for name, form in forms:
        texts = [_operand(role, op, address, label_at, extensions) for role in form.operands]
        if all(texts):
            return f"{name} {', '.join(texts)}".strip()
    return f"{'.half' if op.size == HALF_SIZE else '.word'} 0x{in_hex(word, extensions)}"


def _compressed_forms(half: int, op: isa.Op) -> list[tuple[str, Form]]:
    if op.name:
        name = isa.row_of(half).mnemonic + "64" * (op.format == isa.SHIFT and not op.imm)
    elif half:
        return []
    else:
        name = "c.unimp"
    return [(name, _COMPRESSED[name])]


def in_hex(word: int, extensions: str = "") -> str:
    """The instruction that begins `word`: 8 digits, or 4 if it is compressed."""
    digits = 2 * isa.decode(word, extensions).size
    return f"{word % 16**digits:0{digits}x}"


def word_at(data: bytes, offset: int) -> int:
    return int.from_bytes(data[offset : offset + WORD_SIZE], "little")


def instructions_in(data: bytes, extensions: str = "", offset: int = 0) -> Iterator[bytes]:
    """The bytes of each. The last may be cut short."""
    while offset < len(data):
        size = isa.decode(word_at(data, offset), extensions).size
        yield data[offset : offset + size]
        offset += size


def paired_address(previous: int, word: int, address: int, extensions: str = "") -> int | None:
    """The address that `word` completes, if `previous` is the `lui` or `auipc` that began it."""
    upper, op = isa.decode(previous, extensions), isa.decode(word, extensions)
    if op.name != "addi" and op.format not in (isa.LOAD, isa.STORE, isa.JUMP_REGISTER):
        return None
    if upper.format != isa.UPPER or upper.rd == 0 or upper.rd != op.rs1:
        return None
    base = address - upper.size if upper.name == "auipc" else 0
    return (base + upper.imm + op.imm) % 2**32


def csr_text(number: int, extensions: str) -> str:
    """On plain Tick32 a name that the CPU lacks would not assemble to the same program."""
    name = isa.STANDARD_CSR_NAMES.get(number, "")
    is_named = name in isa.csrs_of(extensions) or (name and "U" in extensions)
    return name if is_named else f"0x{number:03x}"


def _operand(role: str, op: isa.Op, address: int, label_at: Namer | None, extensions: str) -> str:
    if role in INTEGER_ROLES:
        return isa.REGISTER_NAMES[getattr(op, INTEGER_ROLES[role][0])]
    if role in FLOAT_ROLES:
        return isa.FLOAT_REGISTER_NAMES[getattr(op, FLOAT_ROLES[role][0])]
    if op.format == isa.FENCE:
        letters = op.imm >> (4 if role == "predecessors" else 0)
        return "".join(letter for place, letter in enumerate("iorw") if letters & 8 >> place)
    if role == "csr" and op.csr is not None:
        return csr_text(op.csr, extensions)
    if role == "rounding" and op.rm is not None:
        return isa.ROUNDING_NAMES[op.rm]
    if role == "label" and (target := op.target(address)) is not None:
        return (label_at and label_at(target)) or f"0x{target:08x}"
    if role in MEMORY_ROLES:
        return f"{'' if op.format == isa.ATOMIC else op.imm}({isa.REGISTER_NAMES[op.rs1]})"
    return f"0x{op.imm >> 12:x}" if op.format == isa.UPPER else str(op.imm)
