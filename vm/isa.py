"""The instruction set in one table, read by the CPU, the assembler and the disassembler."""

from functools import lru_cache
from typing import Any, NamedTuple

WORD = 0xFFFFFFFF  # `value & WORD` is the value as an unsigned 32-bit number
ALIGNMENT = 4  # an instruction starts at a multiple of this

# Formats: which operands an instruction has, and where they sit in its word.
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

_FIXED_BITS = {R_TYPE: 0xFE00707F, SHIFT: 0xFE00707F, UPPER: 0x7F, JUMP: 0x7F, BARE: 0xFFFFFFFF}
_OPCODE_AND_FUNCT3 = 0x707F


class Instruction(NamedTuple):
    mnemonic: str
    format: int
    bits: int  # the word with every operand 0
    cycles: int

    @property
    def mask(self) -> int:
        """A word is this instruction when `word & mask == bits`."""
        return _FIXED_BITS.get(self.format, _OPCODE_AND_FUNCT3)


INSTRUCTIONS = (
    Instruction("lui", UPPER, 0x00000037, 1),
    Instruction("auipc", UPPER, 0x00000017, 1),
    Instruction("jal", JUMP, 0x0000006F, 2),
    Instruction("jalr", JUMP_REGISTER, 0x00000067, 2),
    Instruction("beq", BRANCH, 0x00000063, 1),
    Instruction("bne", BRANCH, 0x00001063, 1),
    Instruction("blt", BRANCH, 0x00004063, 1),
    Instruction("bge", BRANCH, 0x00005063, 1),
    Instruction("bltu", BRANCH, 0x00006063, 1),
    Instruction("bgeu", BRANCH, 0x00007063, 1),
    Instruction("lb", LOAD, 0x00000003, 2),
    Instruction("lh", LOAD, 0x00001003, 2),
    Instruction("lw", LOAD, 0x00002003, 2),
    Instruction("lbu", LOAD, 0x00004003, 2),
    Instruction("lhu", LOAD, 0x00005003, 2),
    Instruction("sb", STORE, 0x00000023, 2),
    Instruction("sh", STORE, 0x00001023, 2),
    Instruction("sw", STORE, 0x00002023, 2),
    Instruction("addi", I_TYPE, 0x00000013, 1),
    Instruction("slti", I_TYPE, 0x00002013, 1),
    Instruction("sltiu", I_TYPE, 0x00003013, 1),
    Instruction("xori", I_TYPE, 0x00004013, 1),
    Instruction("ori", I_TYPE, 0x00006013, 1),
    Instruction("andi", I_TYPE, 0x00007013, 1),
    Instruction("slli", SHIFT, 0x00001013, 1),
    Instruction("srli", SHIFT, 0x00005013, 1),
    Instruction("srai", SHIFT, 0x40005013, 1),
    Instruction("add", R_TYPE, 0x00000033, 1),
    Instruction("sub", R_TYPE, 0x40000033, 1),
    Instruction("sll", R_TYPE, 0x00001033, 1),
    Instruction("slt", R_TYPE, 0x00002033, 1),
    Instruction("sltu", R_TYPE, 0x00003033, 1),
    Instruction("xor", R_TYPE, 0x00004033, 1),
    Instruction("srl", R_TYPE, 0x00005033, 1),
    Instruction("sra", R_TYPE, 0x40005033, 1),
    Instruction("or", R_TYPE, 0x00006033, 1),
    Instruction("and", R_TYPE, 0x00007033, 1),
    Instruction("mul", R_TYPE, 0x02000033, 3),
    Instruction("mulh", R_TYPE, 0x02001033, 4),
    Instruction("mulhsu", R_TYPE, 0x02002033, 4),
    Instruction("mulhu", R_TYPE, 0x02003033, 4),
    Instruction("div", R_TYPE, 0x02004033, 38),
    Instruction("divu", R_TYPE, 0x02005033, 38),
    Instruction("rem", R_TYPE, 0x02006033, 38),
    Instruction("remu", R_TYPE, 0x02007033, 38),
    Instruction("fence", FENCE, 0x0000000F, 1),
    Instruction("fence.i", FENCE, 0x0000100F, 2),
    Instruction("csrrw", CSR_REGISTER, 0x00001073, 1),
    Instruction("csrrs", CSR_REGISTER, 0x00002073, 1),
    Instruction("csrrc", CSR_REGISTER, 0x00003073, 1),
    Instruction("csrrwi", CSR_IMMEDIATE, 0x00005073, 1),
    Instruction("csrrsi", CSR_IMMEDIATE, 0x00006073, 1),
    Instruction("csrrci", CSR_IMMEDIATE, 0x00007073, 1),
    Instruction("ecall", BARE, 0x00000073, 1),  # when it is served; a trap costs TRAP_CYCLES
    Instruction("ebreak", BARE, 0x00100073, 1),  # likewise, as a debugger's breakpoint
    Instruction("mret", BARE, 0x30200073, 2),
    Instruction("wfi", BARE, 0x10500073, 1),
)
BY_MNEMONIC = {instruction.mnemonic: instruction for instruction in INSTRUCTIONS}

TAKEN_BRANCH_CYCLES = 3
DIVIDE_BY_ZERO_CYCLES = 2
TRAP_CYCLES = 3

REGISTER_NAMES = (
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2",
    "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
    "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7",
    "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
)  # fmt: skip
REGISTERS = {
    **{name: number for number, name in enumerate(REGISTER_NAMES)},
    **{f"x{number}": number for number in range(32)},
    "fp": 8,
}

CSRS = {
    "mstatus": 0x300,
    "misa": 0x301,
    "mie": 0x304,
    "mtvec": 0x305,
    "mstatush": 0x310,
    "mscratch": 0x340,
    "mepc": 0x341,
    "mcause": 0x342,
    "mtval": 0x343,
    "mip": 0x344,
    "tselect": 0x7A0,
    "tdata1": 0x7A1,
    "tdata2": 0x7A2,
    "mcycle": 0xB00,
    "minstret": 0xB02,
    "mcycleh": 0xB80,
    "minstreth": 0xB82,
    "cycle": 0xC00,
    "time": 0xC01,
    "instret": 0xC02,
    "cycleh": 0xC80,
    "timeh": 0xC81,
    "instreth": 0xC82,
    "mvendorid": 0xF11,
    "marchid": 0xF12,
    "mimpid": 0xF13,
    "mhartid": 0xF14,
    "mconfigptr": 0xF15,
    **{f"mhpmevent{n}": 0x320 + n for n in range(3, 32)},
    **{f"mhpmcounter{n}": 0xB00 + n for n in range(3, 32)},
    **{f"mhpmcounter{n}h": 0xB80 + n for n in range(3, 32)},
}
CSR_NAMES = {number: name for name, number in CSRS.items()}
READ_ONLY_CSRS = tuple(name for name, number in CSRS.items() if number >= 0xC00)


class Op(NamedTuple):
    """One instruction, taken apart. A register that it does not have is 0."""

    name: str = ""  # empty if it is illegal
    format: int = BARE
    rd: int = 0
    rs1: int = 0
    rs2: int = 0
    imm: int = 0  # an offset, a distance or a number; for `lui`, already shifted
    csr: int | None = None
    width: int = 0  # the bytes that a load or a store reaches
    reads: int = 0  # a bit for each register, but for `zero`
    cycles: int = 0  # if it is a branch, when it is not taken
    size: int = 4  # its own bytes

    @property
    def is_call(self) -> bool:
        return self.format in (JUMP, JUMP_REGISTER) and self.rd != 0

    @property
    def is_ret(self) -> bool:
        return self.name == "jalr" and self.rd == 0 and self.rs1 == REGISTERS["ra"]

    @property
    def on_stack(self) -> bool:
        """Whether it is a load or a store by way of sp."""
        return self.width != 0 and self.rs1 == REGISTERS["sp"]

    def target(self, pc: int) -> int | None:
        """Where a branch or a `jal` at `pc` goes."""
        return (pc + self.imm) % 2**32 if self.format in (BRANCH, JUMP) else None


_HAS_NO_RD = (STORE, BRANCH, FENCE, BARE)
_HAS_NO_RS1 = (UPPER, JUMP, CSR_IMMEDIATE, FENCE, BARE)
_HAS_RS2 = (R_TYPE, STORE, BRANCH)


@lru_cache(maxsize=8192)
def decode(word: int) -> Op:
    """What every tool knows about an instruction. The core keeps a copy of its own, in RAM."""
    entry = next((entry for entry in INSTRUCTIONS if word & entry.mask == entry.bits), None)
    if entry is None:
        return Op()
    form = entry.format
    rd = 0 if form in _HAS_NO_RD else word >> 7 & 31
    rs1 = 0 if form in _HAS_NO_RS1 else word >> 15 & 31
    rs2 = word >> 20 & 31 if form in _HAS_RS2 else 0
    imm, csr = immediate(word, form), None
    if form in (CSR_REGISTER, CSR_IMMEDIATE):
        imm, csr = word >> 15 & 31 if form == CSR_IMMEDIATE else 0, imm
    width = 1 << (word >> 12 & 3) if form in (LOAD, STORE) else 0
    reads = (1 << rs1 | 1 << rs2) & ~1
    return Op(entry.mnemonic, form, rd, rs1, rs2, imm, csr, width, reads, entry.cycles)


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


def extension_of(word: int) -> str:
    """For a word that is illegal here: what it would be on a larger RISC-V, if that shows."""
    opcode = word & 0x7F
    if opcode in (0x07, 0x27, 0x43, 0x47, 0x4B, 0x4F, 0x53):
        return "a floating-point instruction"
    if opcode in (0x1B, 0x3B):
        return "a 64-bit instruction"
    return "an atomic instruction" if opcode == 0x2F else ""


def may_use_csr(words: Any) -> Any:
    """A quick first test, of one word or of a whole array."""
    return words & 0x7F == BY_MNEMONIC["csrrw"].bits & 0x7F


def may_be_compressed(word: int) -> bool:
    return word != 0 and word & 3 != 3


# GCC 12 accepts `-march=rv32im_zicsr` too, but then links its 64-bit libgcc.
GCC_FLAGS = "-march=rv32im -mabi=ilp32 -misa-spec=2.2"
