"""The names of the registers, the rounding modes and the CSRs."""

from functools import cache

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

FLOAT_REGISTER_NAMES = (
    "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7",
    "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
    "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7",
    "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
)  # fmt: skip
FLOAT_REGISTERS = {
    **{name: number for number, name in enumerate(FLOAT_REGISTER_NAMES)},
    **{f"f{number}": number for number in range(32)},
}
ROUNDING_MODES = {"rne": 0, "rtz": 1, "rdn": 2, "rup": 3, "rmm": 4, "dyn": 7}
FLOAT_FLAGS = ("NX", "UF", "OF", "DZ", "NV")  # the bits of fflags, lowest first

# Every machine has these.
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
FLOAT_CSRS = {"fflags": 0x001, "frm": 0x002, "fcsr": 0x003}

PMP_ENTRIES = 16
# Those that come with user mode. Start-up code often clears satp, medeleg and mideleg, though
# they serve supervisor mode.
USER_MODE_CSRS = {
    "satp": 0x180,
    "medeleg": 0x302,
    "mideleg": 0x303,
    "mcounteren": 0x306,
    "menvcfg": 0x30A,
    "menvcfgh": 0x31A,
    "mcountinhibit": 0x320,
    **{f"pmpcfg{n}": 0x3A0 + n for n in range(PMP_ENTRIES // 4)},
    **{f"pmpaddr{n}": 0x3B0 + n for n in range(PMP_ENTRIES)},
}

ALL_CSRS = CSRS | FLOAT_CSRS | USER_MODE_CSRS  # that some machine here has
CSR_NAMES = {number: name for name, number in ALL_CSRS.items()}
READ_ONLY_CSRS = tuple(name for name, number in CSRS.items() if number >= 0xC00)


@cache
def csrs_of(extensions: str) -> dict[str, int]:
    floats = FLOAT_CSRS if "F" in extensions else {}
    return CSRS | floats | (USER_MODE_CSRS if "U" in extensions else {})
