"""The words of meanings.py for floating point, atomics and compressed instructions."""

from collections.abc import Iterator

from assembler.encode.forms import ORDERINGS
from vm import isa

_PRODUCT = "the product `frs1` × `frs2`"
_ONCE = "in `frd`. It rounds only once, at the end."
_NAN = "A NaN (not a number)"
_SKIPS_NAN = f"{_NAN} is passed over."
_SATURATES = "A number that is too large gives the nearest that fits."
_ROUNDS = "It rounds to the nearest: add `rtz` to drop the fraction, as C does."


def _test(condition: str) -> str:
    return (
        f"Sets `rd` to 1 if `frs1` {condition} `frs2`, as {{}}s, and otherwise to 0. "
        f"{_NAN} always gives 0."
    )


# `*` is `s` or `d`, and `{}` is "single" or "double".
_IN_BOTH_PRECISIONS = {
    "fadd.*": "Adds the {}s `frs1` and `frs2`, and puts the sum in `frd`.",
    "fsub.*": "Takes the {} `frs2` away from `frs1`, and puts the difference in `frd`.",
    "fmul.*": "Multiplies the {}s `frs1` and `frs2`, and puts the product in `frd`.",
    "fdiv.*": "Divides the {} `frs1` by `frs2`, and puts the answer in `frd`. "
    "Dividing by 0 is no error: it gives infinity, or for 0 itself a NaN.",
    "fsqrt.*": "Puts the square root of the {} `frs1` in `frd`. A negative number gives a NaN.",
    "fmadd.*": f"Adds the {{}} `frs3` to {_PRODUCT}, and puts the sum {_ONCE}",
    "fmsub.*": f"Takes the {{}} `frs3` away from {_PRODUCT}, and puts the rest {_ONCE}",
    "fnmsub.*": f"Takes {_PRODUCT} away from the {{}} `frs3`, and puts the rest {_ONCE}",
    "fnmadd.*": f"Adds the {{}} `frs3` to {_PRODUCT}, and puts 0 minus the sum {_ONCE}",
    "fmin.*": f"Puts the smaller of the {{}}s `frs1` and `frs2` in `frd`. {_SKIPS_NAN}",
    "fmax.*": f"Puts the larger of the {{}}s `frs1` and `frs2` in `frd`. {_SKIPS_NAN}",
    "fsgnj.*": "Puts the {} `frs1` in `frd`, with the sign of `frs2`.",
    "fsgnjn.*": "Puts the {} `frs1` in `frd`, with the opposite of the sign of `frs2`.",
    "fsgnjx.*": "Puts the {} `frs1` in `frd`, with its sign flipped if that of `frs2` is minus.",
    "fmv.*": "Copies the {} `frs` to `frd`.",
    "fneg.*": "Puts the {} `frs` in `frd`, with its sign flipped.",
    "fabs.*": "Puts the {} `frs` in `frd`, without its sign.",
    "feq.*": _test("equals"),
    "flt.*": _test("is less than"),
    "fle.*": _test("is less than or equal to"),
    "fgt.*": _test("is greater than"),
    "fge.*": _test("is greater than or equal to"),
    "fclass.*": "Sets one bit of `rd` to say what kind of number the {} `frs1` is. Bits 0 to 3 are "
    "negative: infinity, normal, subnormal and zero. Bits 4 to 7 are positive, in the opposite "
    "order. Bit 8 is a signalling NaN, and bit 9 a quiet one.",
    "fcvt.w.*": f"Turns the {{}} `frs1` into a signed whole number in `rd`. {_ROUNDS} {_SATURATES}",
    "fcvt.wu.*": "Turns the {} `frs1` into an unsigned whole number in `rd`. "
    f"{_ROUNDS} {_SATURATES}",
    "fcvt.*.w": "Turns the signed whole number `rs1` into a {} in `frd`.",
    "fcvt.*.wu": "Turns the unsigned whole number `rs1` into a {} in `frd`.",
}
_AS_THEY_ARE = "The bits stay as they are: to keep the number, use `fcvt.{}`."
_FLOATS = {
    "fcvt.s.d": "Rounds the double `frs1` to a single, and puts that in `frd`.",
    "fcvt.d.s": "Turns the single `frs1` into a double in `frd`. Nothing is lost.",
    "fmv.x.w": f"Copies the 32 bits of the single `frs1` to `rd`. {_AS_THEY_ARE.format('w.s')}",
    "fmv.x.s": f"Copies the 32 bits of the single `frs` to `rd`. {_AS_THEY_ARE.format('w.s')}",
    "fmv.w.x": f"Copies the 32 bits of `rs1` to `frd`, as a single. {_AS_THEY_ARE.format('s.w')}",
    "fmv.s.x": f"Copies the 32 bits of `rs` to `frd`, as a single. {_AS_THEY_ARE.format('s.w')}",
}


def _floats() -> Iterator[tuple[str, str]]:
    for letter, access, kind, size in (("s", "w", "single", 4), ("d", "d", "double", 8)):
        what = f"({size} bytes) at the address `rs1` + `offset`"
        aligned = f"The address must be a multiple of {size}."
        yield f"fl{access}", f"Loads the {kind} {what} into `frd`. {aligned}"
        yield f"fs{access}", f"Stores `frs2` as a {kind} {what}. {aligned}"
        for name, text in _IN_BOTH_PRECISIONS.items():
            yield name.replace("*", letter), text.format(kind)
    yield from _FLOATS.items()
    for endings, what in (
        (("csr", "sr"), "the rounding mode and the flags, which together are `fcsr`"),
        (("rm",), "the rounding mode, `frm`"),
        (("flags",), "the flags of floating point, `fflags`"),
    ):
        for ending in endings:
            old = "A register before it gets the old value."
            yield f"fr{ending}", f"Copies {what}, to `rd`."
            yield f"fs{ending}", f"Copies `rs` to {what}. {old}"
            if len(endings) == 1:
                yield f"fs{ending}i", f"Puts the number `imm` in {what}. {old}"


_CHANGES = {
    "swap": "Stores `rs2` in {}",
    "add": "Adds `rs2` to {}",
    "and": "ANDs `rs2` into {}",
    "or": "ORs `rs2` into {}",
    "xor": "XORs `rs2` into {}",
    "min": "Stores `rs2` in {} if `rs2` is smaller",
    "max": "Stores `rs2` in {} if `rs2` is larger",
    "minu": "Stores `rs2` in {} if `rs2` is smaller, unsigned",
    "maxu": "Stores `rs2` in {} if `rs2` is larger, unsigned",
}


def _atomics() -> Iterator[tuple[str, str]]:
    word = "the word at the address `rs1`"
    plain = {
        "lr.w": f"Loads {word} into `rd`, and reserves it for an `sc.w`.",
        "sc.w": f"Stores `rs2` in {word}, if an `lr.w` has it reserved. "
        "It sets `rd` to 0 if it stored. Otherwise go back to the `lr.w`, and try again.",
    }
    for name, change in _CHANGES.items():
        plain[f"amo{name}.w"] = (
            f"{change.format(word)}, and puts the old word in `rd`. "
            "No interrupt can come between the load and the store."
        )
    for name, text in plain.items():
        for suffix in ORDERINGS:
            note = f" `{suffix}` keeps other accesses in order, as this CPU always does."
            yield name + suffix, text + note * bool(suffix)


_FEW = "Its registers must be among `s0`, `s1` and `a0` to `a5`."
_FEW_FLOATS = "Both registers must be among numbers 8 to 15."
_TINY = "`imm` can be from -32 to 31."


def _compressed() -> Iterator[tuple[str, str]]:
    """Each as what it is short for, and its limits."""
    yield from {
        "c.nop": "`nop`.",
        "c.ebreak": "`ebreak`.",
        "c.unimp": "`unimp`.",
        "c.li": f"`li rd, imm`. {_TINY}",
        "c.addi": f"`addi rd, rd, imm`. {_TINY}",
        "c.andi": f"`andi rd, rd, imm`. {_TINY} {_FEW}",
        "c.lui": "`lui rd, imm`. `imm` can be from 1 to 31, or from 0xfffe0 to 0xfffff.",
        "c.addi16sp": "`addi sp, sp, imm`. `imm` is a multiple of 16 from -512 to 496, but not 0.",
        "c.addi4spn": f"`addi rd, sp, imm`. `imm` is a multiple of 4 from 4 to 1020. {_FEW}",
        "c.mv": "`mv rd, rs`.",
        "c.add": "`add rd, rd, rs`.",
        "c.jr": "`jr rs`.",
        "c.jalr": "`jalr rs`.",
    }.items()
    for name in ("sub", "and", "or", "xor"):
        yield f"c.{name}", f"`{name} rd, rd, rs`. {_FEW}"
    for name, few in (("slli", ""), ("srli", _FEW), ("srai", _FEW)):
        yield f"c.{name}", f"`{name} rd, rd, shamt`. `shamt` can be from 1 to 31. {few}".strip()
        yield f"c.{name}64", f"`{name} rd, rd, 0`, which changes nothing."
    for name in ("j", "jal"):
        yield f"c.{name}", f"`{name} label`. It reaches 2048 bytes."
    for name in ("beqz", "bnez"):
        yield f"c.{name}", f"`{name} rs, label`. It reaches 256 bytes. {_FEW}"
    for name in ("lw", "sw", "flw", "fsw", "fld", "fsd"):
        f, size = "f" * name.startswith("f"), 8 if name.endswith("d") else 4
        first, on_stack = (f"{f}rd",) * 2 if "l" in name else (f"{f}rs2", f"{f}rs")
        offsets = f"`offset` is a multiple of {size} from 0 to"
        few = _FEW_FLOATS if f else _FEW
        base = "rs" if "l" in name else "rs1"
        yield f"c.{name}", f"`{name} {first}, offset({base})`. {offsets} {31 * size}. {few}"
        yield f"c.{name}sp", f"`{name} {on_stack}, offset(sp)`. {offsets} {63 * size}."


INSTRUCTIONS = {
    **dict(_floats()),
    **dict(_atomics()),
    **{name: f"Is the two-byte form of {text}" for name, text in _compressed()},
    "sret": "Returns from a trap in supervisor mode. No machine here has that mode, so it faults.",
    "sfence.vma": "Serves virtual memory. No machine here has that, so it faults.",
}

ROUNDING_MODES = {
    "rne": "Rounds to the nearest, and a tie to the even one. This is the mode at reset.",
    "rtz": "Rounds towards zero.",
    "rdn": "Rounds down, towards minus infinity.",
    "rup": "Rounds up, towards infinity.",
    "rmm": "Rounds to the nearest, and a tie away from zero.",
    "dyn": "Rounds as the CSR `frm` says. It is the same as giving no mode.",
}

_FLAGS = (
    "From bit 0 up they are inexact (NX), underflow (UF), overflow (OF), division by zero (DZ) "
    "and invalid (NV). Each stays set until you clear it."
)
FLOAT_CSRS = {
    "fflags": f"Holds the flags that floating point has raised. {_FLAGS}",
    "frm": "Holds the rounding mode for an instruction that names none. "
    "0 is to the nearest, 1 towards zero, 2 down, 3 up, and 4 as 0 but with ties away from zero.",
    "fcsr": f"Holds the rounding mode in bits 5 to 7, and the flags below it. {_FLAGS}",
}


def _pmp_configuration(number: int) -> str:
    return (
        f"Holds a byte for each of the memory protection entries {4 * number} to {4 * number + 3}. "
        "Bits 0 to 2 allow loads, stores and running. Bits 3 and 4 say what the entry covers, and "
        "with 0 it is off. Bit 7 locks it."
    )


USER_MODE_CSRS = {
    "mcounteren": "Says which counters user mode may read. "
    "Bit 0 is `cycle`, bit 1 `time` and bit 2 `instret`.",
    **{f"pmpcfg{n}": _pmp_configuration(n) for n in range(isa.PMP_ENTRIES // 4)},
    **{
        f"pmpaddr{n}": f"Holds the address of memory protection entry {n}, divided by 4. "
        f"A byte of `pmpcfg{n // 4}` says what it allows."
        for n in range(isa.PMP_ENTRIES)
    },
}
