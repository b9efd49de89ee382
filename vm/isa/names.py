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
ROUNDING_NAMES = {number: name for name, number in ROUNDING_MODES.items()}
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
READ_ONLY_CSRS = tuple(name for name, number in CSRS.items() if number >= 0xC00)

# The rest of the standard: supervisors, hypervisors, vectors, debug mode. No machine here has them.
# Each row names CSRs whose numbers follow on from one another.
_OTHER_CSRS = {
    0x008: "vstart vxsat vxrm", 0x00F: "vcsr", 0x015: "seed", 0xC20: "vl vtype vlenb",
    0x100: "sstatus", 0x102: "sedeleg sideleg sie stvec scounteren", 0x10A: "senvcfg",
    0x114: "sieh", 0x140: "sscratch sepc scause stval sip", 0x14D: "stimecmp",
    0x150: "siselect sireg", 0x154: "siph", 0x15C: "stopei stimecmph", 0x5A8: "scontext",
    0xDA0: "scountovf", 0xDB0: "stopi",
    0x200: "vsstatus", 0x204: "vsie vstvec", 0x214: "vsieh",
    0x240: "vsscratch vsepc vscause vstval vsip", 0x24D: "vstimecmp", 0x250: "vsiselect vsireg",
    0x254: "vsiph", 0x25C: "vstopei vstimecmph", 0x280: "vsatp", 0xEB0: "vstopi",
    0x308: "mvien mvip", 0x313: "midelegh mieh", 0x318: "mvienh mviph", 0x34A: "mtinst mtval2",
    0x350: "miselect mireg", 0x354: "miph", 0x35C: "mtopei", 0x747: "mseccfg", 0x757: "mseccfgh",
    0xFB0: "mtopi",
    0x600: "hstatus", 0x602: "hedeleg hideleg hie htimedelta hcounteren hgeie hvien hvictl henvcfg",
    0x613: "hidelegh", 0x615: "htimedeltah", 0x618: "hvienh", 0x61A: "henvcfgh",
    0x643: "htval hip hvip hviprio1 hviprio2", 0x64A: "htinst", 0x655: "hviph hviprio1h hviprio2h",
    0x680: "hgatp", 0x6A8: "hcontext", 0xE12: "hgeip",
    0x7A3: "tdata3 tinfo tcontrol", 0x7A8: "mcontext", 0x7AA: "mscontext",
    0x7B0: "dcsr dpc dscratch0 dscratch1",
}  # fmt: skip
_NUMBERED_CSRS = (
    ("pmpcfg{}", 0x3A0, range(16)),
    ("pmpaddr{}", 0x3B0, range(64)),
    ("hpmcounter{}", 0xC00, range(3, 32)),
    ("hpmcounter{}h", 0xC80, range(3, 32)),
    ("mhpmevent{}h", 0x720, range(3, 32)),
    ("sstateen{}", 0x10C, range(4)),
    ("mstateen{}", 0x30C, range(4)),
    ("mstateen{}h", 0x31C, range(4)),
    ("hstateen{}", 0x60C, range(4)),
    ("hstateen{}h", 0x61C, range(4)),
)
# Traps taken in user mode were withdrawn from the standard, but RARS has them.
USER_TRAP_CSRS = {"ustatus": 0, "uie": 4, "utvec": 5} | {
    name: 0x40 + n for n, name in enumerate(("uscratch", "uepc", "ucause", "utval", "uip"))
}
# Second names, most of them from older editions of the standard.
_CSR_ALIASES = {
    "ubadaddr": 0x043, "sbadaddr": 0x143, "sptbr": 0x180, "mbadaddr": 0x343, "dscratch": 0x7B2,
    **dict.fromkeys(("mcontrol", "mcontrol6", "icount", "itrigger", "etrigger"), 0x7A1),
    "tmexttrigger": 0x7A1, "textra32": 0x7A3, "textra64": 0x7A3,
}  # fmt: skip

# Every name that the assembler takes, and the usual name for each of their numbers.
STANDARD_CSRS = {
    **ALL_CSRS,
    **{name: at + n for at, row in _OTHER_CSRS.items() for n, name in enumerate(row.split())},
    **{name.format(n): at + n for name, at, numbers in _NUMBERED_CSRS for n in numbers},
    **USER_TRAP_CSRS,
    **_CSR_ALIASES,
}
STANDARD_CSR_NAMES = {number: name for name, number in reversed(STANDARD_CSRS.items())}

_COUNTERS = ("cycle", "time", "instret", "cycleh", "timeh", "instreth")


@cache
def csrs_of(extensions: str) -> dict[str, int]:
    if "N" in extensions:
        return USER_TRAP_CSRS | FLOAT_CSRS | {name: CSRS[name] for name in _COUNTERS}
    floats = FLOAT_CSRS if "F" in extensions else {}
    return CSRS | floats | (USER_MODE_CSRS if "U" in extensions else {})
