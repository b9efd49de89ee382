"""Guesses at a wrong instruction that has to do with floats, atomics or compressed code."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from assembler.advice.guesses import Repair, Wrong, line, load_into, parts_of, repair, through
from assembler.encode.forms import FLOAT_ROLES, FORMS
from assembler.syntax.source import SourceFile
from vm import isa

_FRACTION = re.compile(r"[-+]?(\d+\.\d*|\.\d+|\d+(?=e))(e[-+]?\d+)?", re.A | re.I)
# The registers that each float instruction wants: `f` for a float one and `r` for an integer one.
_WANTED = {
    name: "".join("f" if role in FLOAT_ROLES else "r" for role in form.operands)
    for name, form in reversed(FORMS)
    if form.format == isa.FLOAT
}
_ACCESSES = {"s": {"l": "flw", "s": "fsw"}, "d": {"l": "fld", "s": "fsd"}}
_SIGNS_OF = {
    "s": re.compile(r"\bf[a-z.]*\.s\b|\bf[ls]w\b|\.(float|single)\b"),
    "d": re.compile(r"\bf[a-z.]*\.d\b|\bf[ls]d\b|\.double\b"),
}
_OTHER = {"s": "d", "d": "s"}
_KINDS = {"s": "single", "d": "double"}
_FOR_FLOATS = {name: f"f{name}" for name in ("add", "sub", "mul", "div", "neg", "mv")}
_FOR_FLOATS |= {"slt": "flt", "sgt": "fgt", "move": "fmv", "mov": "fmv"}
_BRANCHES = {f"b{test}": (f"f{test}", "bnez") for test in ("eq", "lt", "le", "gt", "ge")}
_BRANCHES["bne"] = ("feq", "beqz")


def kind_of(operand: str) -> str:
    """Of an operand that is none of the program's own names."""
    if operand.lower() in isa.FLOAT_REGISTERS:
        return "f"
    return "d" if _FRACTION.fullmatch(operand) else "c" if operand.lower() in isa.ALL_CSRS else "?"


@lru_cache(maxsize=4)
def float_size(file: SourceFile) -> str:
    """`d` if the file has more to do with doubles than with singles, or else `s`."""
    code = re.sub("#.*", "", file.text.lower())
    return max("sd", key=lambda size: len(_SIGNS_OF[size].findall(code)))


def _for_the_other(size: str, what: str) -> str:
    """The size is only a guess."""
    return f"(for {_KINDS[_OTHER[size]]}s, {what})"


def repairs(wrong: Wrong, file: SourceFile) -> Iterator[Repair]:
    name = wrong.name
    if name.startswith("c."):
        yield from _compressed(wrong)
    elif name.startswith(("amo", "lr.", "sc.")):
        yield from _atomic(wrong)
    elif name in _WANTED:
        yield from _float_registers(wrong)
    elif name in ("flw", "fld", "fsw", "fsd"):
        yield from _float_access(wrong)
    elif "f" in wrong.shape:
        yield from _integer_instruction(wrong, float_size(file))


def _float_twin(register: str) -> str:
    """`fa0` for `a0`, and `f5` for `x5`. For `sp` it is no register, so the guess fails."""
    return "f" + register.lower().removeprefix("x")


def _float_registers(wrong: Wrong) -> Iterator[Repair]:
    name, operands, shape, spare, _ = wrong
    wanted = _WANTED[name]
    given = shape[: len(wanted)]
    if name in ("fmv.s", "fmv.d"):
        yield from _between_the_two(wrong, name[-1])
    if name.startswith(("fcvt.", "fmv.")) and given == wanted[::-1] != wanted:
        verb, to, source = name.split(".")
        reason = "the name says first what it makes, and then from what"
        yield repair(reason, line(f"{verb}.{source}.{to}", *operands))
    if given == "ff" and wanted == "fff":
        reason = f"the form is `{name} frd, frs1, frs2`; to change `{operands[0]}` itself"
        yield repair(reason, line(name, operands[0], *operands))
    elif wanted[0] == "r" and given == f"f{wanted[1:]}":
        yield repair("the answer goes in an integer register", line(name, spare, *operands[1:]))
    elif "r" in given and len(given) == len(wanted):
        pairs = zip(operands, given, wanted, strict=False)
        twins = [_float_twin(text) if has + needs == "rf" else text for text, has, needs in pairs]
        reason = "floats have their own registers, and `fcvt` converts a whole number"
        yield repair(reason, line(name, *twins, *operands[len(wanted) :]))
    elif wanted == "fr" and given == "fn":
        yield through(wrong, 1, f"`{name}` takes only registers")


def _float_access(wrong: Wrong) -> Iterator[Repair]:
    name, operands, shape = wrong[:3]
    if shape[:1] == "r" and "f" not in shape:
        other = f"for a whole number use `{name[1]}w`; " * name.endswith("w")
        yield repair(f"{other}for a float", line(name, _float_twin(operands[0]), *operands[1:]))
    elif name in ("flw", "fld") and shape == "fd":
        yield from _constant(wrong, "d" if name == "fld" else "s")


def _integer_instruction(wrong: Wrong, size: str) -> Iterator[Repair]:
    name, operands, shape, spare, _ = wrong
    suffix = _for_the_other(size, f"with `.{_OTHER[size]}`")
    if name in ("lw", "sw") and shape[0] == "f":
        other = _for_the_other(size, f"`{_ACCESSES[_OTHER[size]][name[0]]}`")
        room = ", and a double takes 8 bytes" * (size == "d")
        reason = f"a float register has its own loads and stores {other}{room}"
        yield repair(reason, line(_ACCESSES[size][name[0]], *operands))
    elif name in _BRANCHES and shape in ("ffl", "ff?"):
        compare, branch = _BRANCHES[name]
        steps = line(f"{compare}.{size}", spare, *operands[:2]), line(branch, spare, operands[2])
        yield repair(f"a branch cannot compare floats {suffix}", *steps)
    elif name in ("li", "mv", "move", "mov") and shape in ("fd", "fn"):
        yield from _constant(wrong, size)
    elif name in ("mv", "move", "mov") and shape != "ff":
        yield from _between_the_two(wrong, size, f" {suffix}")
    elif name in _FOR_FLOATS:
        reason = f"floats have their own instructions {suffix}"
        yield repair(reason, line(f"{_FOR_FLOATS[name]}.{size}", *operands))


def _between_the_two(wrong: Wrong, size: str, aside: str = "") -> Iterator[Repair]:
    if wrong.shape in ("fr", "rf"):
        convert, copy = (f"{size}.w", "w.x") if wrong.shape == "fr" else (f"w.{size}", "x.w")
        reason = f"`fmv.{copy}` would copy the bits; " * (size == "s") + "to convert the number"
        yield repair(reason + aside, line(f"fcvt.{convert}", *wrong.operands))


def _constant(wrong: Wrong, size: str) -> Iterator[Repair]:
    (register, number), spare = wrong.operands, wrong.spare
    if wrong.shape == "fn" or _is_a_word(float(number)):
        whole = number if wrong.shape == "fn" else str(int(float(number)))
        steps = line("li", spare, whole), line(f"fcvt.{size}.w", register, spare)
        other = _for_the_other(size, f"with `fcvt.{_OTHER[size]}.w`")
        yield repair(f"convert it from an integer register {other}", *steps)
        return
    if size == "s":
        with suppress(OverflowError):
            bits = struct.pack(">f", float(number)).hex()
            other = _for_the_other(size, "`.double` and `fld`")
            reason = f"load it from a `.float` with `flw` {other}, or give a single's bits"
            yield repair(reason, line("li", spare, f"0x{bits}"), line("fmv.w.x", register, spare))
            return
    other = _for_the_other("d", "`.float` and `flw`")
    yield repair(f"keep the number in a `.double`, and load that with `fld` {other}")


def _is_a_word(number: float) -> bool:
    return number.is_integer() and abs(number) < 2**31 and str(number) != "-0.0"


def _atomic(wrong: Wrong) -> Iterator[Repair]:
    name, operands, shape, spare, _ = wrong
    if shape == "rmr":
        yield repair("the address comes last", line(name, *operands[::2], operands[1]))
    elif shape == "rnm":
        yield through(wrong, 1, "the value must be in a register")
    elif shape == "rm" and not name.startswith(("lr", "sc")):
        yield repair("if the old value is not wanted", line(name, "zero", *operands))
    elif shape in ("rr", "rrr"):
        yield repair(
            "the address is in parentheses", line(name, *operands[:-1], f"({operands[-1]})")
        )
    elif shape in ("rm", "rrm", "rl", "rrl", "rn", "rrn"):
        first = load_into(spare, operands[-1], wrong)
        if shape[-1] == "m":
            offset, base = parts_of(operands[-1])
            first = line("addi", spare, base, offset)
        yield repair("make the address first", first, line(name, *operands[:-1], f"({spare})"))


def _compressed(wrong: Wrong) -> Iterator[Repair]:
    name, operands = wrong[:2]
    row = next((row for row in isa.COMPRESSED if row.mnemonic == name), None)
    if len(operands) == 3 and operands[0] == operands[1]:
        yield repair("it names the register only once", line(name, *operands[1:]))
    if not row or not operands:
        return
    reason, format = "the full instruction has room for more", isa.BY_MNEMONIC[row.expansion].format
    if name in ("c.li", "c.mv", "c.j", "c.jal", "c.jr", "c.jalr", "c.beqz", "c.bnez"):
        yield repair(reason, line(name[2:], *operands))
    elif format in (isa.R_TYPE, isa.I_TYPE, isa.SHIFT) and len(operands) == 2:
        yield repair(reason, line(row.expansion, operands[0], *operands))
    else:
        yield repair(reason, line(row.expansion, *operands))
