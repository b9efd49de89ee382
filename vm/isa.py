"""The instruction set in one table, read by the CPU, the assembler and the disassembler."""

from typing import NamedTuple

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


def identify(word: int) -> Instruction | None:
    """The instruction that `word` encodes, or None if it is illegal."""
    return next((entry for entry in INSTRUCTIONS if word & entry.mask == entry.bits), None)


# GCC 12 accepts `-march=rv32im_zicsr` too, but then links its 64-bit libgcc.
GCC_FLAGS = "-march=rv32im -mabi=ilp32 -misa-spec=2.2"
