"""Guesses at what the writer of a wrong instruction meant. rewrites.py tries them out."""

import re
from collections.abc import Callable, Iterator

from assembler.advice import extension_repairs
from assembler.advice.guesses import (
    Guess,
    Repair,
    Wrong,
    by_way_of,
    line,
    load_into,
    parts_of,
    repair,
    through,
)
from assembler.syntax.lexer import Statement, is_word
from vm import isa

_LONGEST = 40  # tokens; anything longer is not a slip of the pen
_FORMATS = {entry.mnemonic: entry.format for entry in isa.INSTRUCTIONS}
_FORMATS |= dict.fromkeys(("bgt", "ble", "bgtu", "bleu"), isa.BRANCH)
INVENTED = {f"{name}i": name for name in ("sub", "mul", "div", "rem", "beq", "bne", "blt", "bge")}
_ON_ONE_REGISTER = {
    "inc": ("addi {0}, {0}, 1",),
    "dec": ("addi {0}, {0}, -1",),
    "clr": ("li {0}, 0",),
    "push": ("addi sp, sp, -16", "sw {0}, 0(sp)"),
    "pop": ("lw {0}, 0(sp)", "addi sp, sp, 16"),
}
BORROWED = ("mov", *_ON_ONE_REGISTER)  # from other CPUs, with a meaning that is clear
_COMMUTATIVE = ("add", "addi", "and", "andi", "or", "ori", "xor", "xori", "mul")
# An address as other assemblers write it: `[sp, 4]`, `sp+4`, `sp(4)`, `4, sp`, `4(sp`.
_ADDRESS = re.compile(r"[\[(]?(-?[\w.']++)(?:(?:[,+(\[]|(?=-))(-?[\w.']+))?[\])]?")
_HASHED = re.compile(r"#(-?\w+|'\\?.')\]?")


def repairs(statement: Statement, spare: str, value_kind: Callable[[str], str]) -> Iterator[Repair]:
    """The likeliest first. `value_kind` tells a number's expression (n) from a label's (l)."""
    if len(statement.tokens) > _LONGEST or ":" in statement.rest.tokens[:-1]:
        return

    def kind_of(operand: str) -> str:
        kind = _plain_kind(operand) or value_kind(operand)
        return extension_repairs.kind_of(operand) if kind == "?" else kind

    name = statement.name.text.lower()
    name = INVENTED.get(name, name)
    operands, slip = _tidy(statement, kind_of)
    if slip is not None and name not in BORROWED:
        yield repair(slip, line(name, *operands))
    if statement.tokens[-1] == "," and not slip:
        return  # an operand is missing, and there is no telling which
    wrong = Wrong(name, operands, "".join(map(kind_of, operands)), spare, kind_of)
    yield from extension_repairs.repairs(wrong, statement.line.file)
    guess = _BY_NAME.get(name) or _BY_FORMAT.get(_FORMATS.get(name, isa.BARE))
    if guess := _csr if name.startswith("csr") else guess:
        yield from guess(wrong)


def _tidy(statement: Statement, kind_of: Callable[[str], str]) -> tuple[list[str], str | None]:
    """The operands with their punctuation put right, and if any was wrong, a reason or ""."""
    groups: list[list[str]] = [[]]
    reason = None
    tokens = statement.rest.tokens
    if (marked := hashed_number(statement)) and kind_of(marked[1]) == "n":
        tokens = [*tokens, marked[1]] if tokens[-1:] == [","] else [*tokens, ",", marked[1]]
        reason = "`#` starts a comment, and a number needs no mark"
    tokens = [token for token in tokens if token not in ("{", "}")]  # as in ARM's `push {ra}`
    is_memory = _FORMATS.get(statement.name.text.lower()) in (isa.LOAD, isa.STORE)
    for index, token in enumerate(tokens):
        group = groups[-1]
        following = tokens[index + 1].lower() if index + 1 < len(tokens) else ""
        bare = token.removeprefix("$")
        if token == "%" and following in isa.REGISTERS:
            reason = "registers have no `%` here"
            continue
        if bare != token and bare.lower() in isa.REGISTERS:
            token, reason = bare, "registers have no `$` here"
        elif bare != token and bare.isdecimal():
            return [], None  # a register on MIPS, a number on x86
        elif token[-1] == "." and token[:-1].lower() in isa.REGISTERS:
            token, reason = token[:-1], reason or ""
        if token == ",":
            groups.append([])
        elif token == ":" and not following:
            reason = "a label has a colon only where it is defined"
        elif _lacks_comma(group, token, in_address=is_memory and len(groups) > 1):
            groups.append([token])
            reason = reason or ""
        else:
            group.append(token)
    if tokens and not all(groups):
        reason = reason or ""
    return ["".join(group) for group in groups if group], reason


def _lacks_comma(group: list[str], token: str, *, in_address: bool) -> bool:
    if len(group) == 1 and group[0].lower() in isa.REGISTERS and token in ("-", "("):
        return not in_address
    return bool(group) and is_word(token) and (is_word(group[-1]) or group[-1] == ")")


def hashed_number(statement: Statement) -> re.Match[str] | None:
    """ARM's `#5`, which has been dropped as a comment, in the statement's row."""
    own = statement.line
    if not own.text.rstrip().endswith(","):  # RARS's tokens have dropped it
        return None
    return _HASHED.match(own.file.row(own.number), own.column + len(own.text))


def _plain_kind(operand: str) -> str:
    """What shows without looking up any name."""
    if operand.lower() in isa.REGISTERS:
        return "r"
    if operand.endswith(")") and parts_of(operand)[1].lower() in isa.REGISTERS:
        return "m"
    return "c" if operand.lower() in isa.CSRS else ""


def _borrowed(wrong: Wrong) -> Iterator[Repair]:
    name, operands, shape = wrong[:3]
    if name == "mov" and shape in ("rr", "rn"):
        yield repair("", line("mv" if shape == "rr" else "li", *operands))
    elif name != "mov" and shape == "r":
        yield repair("", *(text.format(*operands) for text in _ON_ONE_REGISTER[name]))


def _address_register(wrong: Wrong) -> str:
    """A load overwrites its destination anyway, so it can build its address there."""
    if _FORMATS[wrong.name] == isa.STORE or wrong.shape[:1] != "r":
        return wrong.spare
    destination, *address = wrong.operands
    # `zero` holds nothing, a handler relies on `sp` at any moment, and a base is still needed.
    unfit = ["zero", "sp", *re.findall(r"\w+", " ".join(address).lower())]
    is_fit = isa.REGISTERS[destination.lower()] not in map(isa.REGISTERS.get, unfit)
    return destination if is_fit else wrong.spare


def _memory(wrong: Wrong) -> Iterator[Repair]:
    wrong = wrong._replace(spare=_address_register(wrong))
    name, operands, shape, spare, kind_of = wrong
    is_store = _FORMATS[name] == isa.STORE
    needs_spare = is_store or name[0] == "f"  # to build an address in
    if name[0] == "f" and "f" in shape:  # it stands where an integer register would
        shape = shape.replace("f", "r", 1)
    if shape in ("mr", "lr"):
        reason = "the register comes first, and the memory second"
        yield repair(
            reason, line(name, *operands[::-1], *[spare] * (needs_spare and shape == "lr"))
        )
    if shape == "nm" and is_store:
        yield through(wrong, 0, "only a register can be stored")
    if shape[:1] != "r" or len(shape) < 2:
        return
    register, place = operands[:2]
    inner = re.fullmatch(r"(-?\w+)\(([\w.]+)\)", place)
    if shape == "rm" and kind_of(parts_of(place)[0]) in ("n", "l"):
        yield by_way_of(wrong, *parts_of(place), register)
    elif inner and kind_of(inner[2]) in ("n", "l"):
        use = line(name, register, f"{inner[1]}({spare})")
        yield repair("the parentheses hold a register", load_into(spare, inner[2], wrong), use)
    elif shape in ("rl", "r?", "rlr") and needs_spare and re.fullmatch(r"[\w.$+-]+", place):
        yield repair("", line(name, register, place, spare))
    if shape == "rn" or (shape == "rnr" and needs_spare):
        other = "" if needs_spare else f"for the number itself use `li {register}, {place}`; "
        load, use = line("li", spare, place), line(name, register, f"0({spare})")
        # `sw a0, 4, sp` has an offset; the same with a device's address has a spare register.
        if shape == "rnr":
            yield from (guess for guess in _foreign_address(wrong) if operands[2] != "zero")
        yield repair(f"{other}for the memory at that address", load, use)
    elif shape not in ("rlr", "r?r"):
        yield from _foreign_address(wrong)


def _foreign_address(wrong: Wrong) -> Iterator[Repair]:
    name, (register, *address), _, spare, _ = wrong
    match = _ADDRESS.fullmatch(",".join(address))
    parts = [part for part in match.groups() if part] if match else []
    bases = [part for part in parts if part.lower() in isa.REGISTERS]
    offset = next((part for part in parts if part not in bases), "0")
    if len(bases) == 2:
        add, use = line("add", spare, *bases), line(name, register, f"0({spare})")
        yield repair("an offset cannot be a register", add, use)
    elif bases:
        yield repair("memory is `offset(register)`", line(name, register, f"{offset}({bases[0]})"))
    elif len(parts) == 1:
        needs_spare = _FORMATS[name] == isa.STORE or name[0] == "f"
        yield repair("", line(name, register, offset, *[spare] * needs_spare))


def _branch(wrong: Wrong) -> Iterator[Repair]:
    name, operands, shape = wrong[:3]
    reason = "a branch compares two registers"
    if shape in ("rnl", "rn?", "nrl", "nr?"):
        yield through(wrong, shape.index("n"), reason)
    elif shape == "rl":
        yield repair(f"{reason}; to compare with 0", line(name, operands[0], "zero", operands[1]))
    elif shape == "lrr":
        yield repair("the label comes last", line(name, *operands[1:], operands[0]))


def _copy(wrong: Wrong) -> Iterator[Repair]:
    name, operands, shape, spare, _ = wrong
    is_move = name in ("mv", "move")
    if shape == "nr" or (shape == "lr" and name == "la"):
        yield repair("the destination comes first", load_into(operands[1], operands[0], wrong))
    elif shape == "rr" and not is_move:
        yield repair("to copy a register", line("mv", *operands))
    elif name == "li" and re.fullmatch(r"-?\d{1,3}(,\d{3})+", ",".join(operands[1:])):
        yield repair("a number has no commas", line(name, operands[0], "".join(operands[1:])))
    elif name == "li" and shape == "r?" and re.fullmatch(r'"\\?."', operands[1]):
        character = f"'{operands[1][1:-1]}'"
        yield repair("a character has single quotes", line(name, operands[0], character))
    elif name == "li" and shape == "rl":
        yield repair("", line("la", *operands))
    elif is_move and shape == "rn":
        yield repair(f"`{name}` copies a register; for a number", line("li", *operands))
    elif is_move and shape == "rl":
        reason = f"for the address use `{line('la', *operands)}`; for the word that is there"
        yield repair(reason, line("lw", *operands))
    elif name == "la" and shape == "rm":
        offset, base = parts_of(operands[1])
        yield repair("for that address", line("addi", operands[0], base, offset))
    elif shape in ("rm", "mr"):
        access = line("lw", *operands) if shape == "rm" else line("sw", *operands[::-1])
        yield repair("only loads and stores reach memory", access)
    elif shape in ("rc", "cr"):
        move = line("csrr" if shape == "rc" else "csrw", *operands)
        yield repair("a CSR has its own instructions", move)
    elif shape in ("cn", "cl"):
        load, write = load_into(spare, operands[1], wrong), line("csrw", operands[0], spare)
        yield repair("a CSR has its own instructions", load, write)


def _upper(wrong: Wrong) -> Iterator[Repair]:
    if wrong.shape in ("rn", "rl"):
        load = load_into(wrong.operands[0], wrong.operands[1], wrong)
        yield repair("this is only the upper 20 bits; for all 32", load)


def _arithmetic(wrong: Wrong) -> Iterator[Repair]:
    name, operands, shape, spare, _ = wrong
    plain = name if _FORMATS[name] == isa.R_TYPE else name.replace("i", "")
    if shape == "rn" or (shape == "rr" and name == plain):
        form = f"{name} rd, {'rs1, rs2' if name == plain else 'rs, imm'}"
        reason = f"the form is `{form}`; to change `{operands[0]}` itself"
        yield repair(reason, line(name, operands[0], *operands))
    elif shape == "rrr" and plain != name:
        reason = f"the `i` is for a number; with a register, use `{plain}`"
        yield repair(reason, line(plain, *operands))
    elif shape == "rrn" and plain not in ("sll", "srl", "sra"):  # no register holds a longer shift
        if name == "sub" and re.fullmatch(r"-?[\w']+", operands[2]):
            negative = operands[2][1:] if operands[2][0] == "-" else f"-{operands[2]}"
            yield repair("add the negative", line("addi", *operands[:2], negative))
        has_no_immediate = name.startswith(("mul", "div", "rem"))
        yield through(wrong, 2, f"`{name}` takes only registers" * has_no_immediate, plain)
    elif shape == "rrl" and name != plain:
        reason = "for the word at that address, use `lw` in place of `la`; for the address"
        yield through(wrong, 2, reason, plain)
    elif shape == "rnr":
        if name in _COMMUTATIVE:
            yield repair("the number comes last", line(name, *operands[::2], operands[1]))
        yield through(wrong, 1, "", plain)
    elif shape in ("rrm", "rmr", "rlr", "rrl"):
        index = 1 if shape[1] != "r" else 2
        use = line(plain, *operands[:index], spare, *operands[index + 1 :])
        yield repair("only loads and stores reach memory", f"lw {spare}, {operands[index]}", use)


def _csr(wrong: Wrong) -> Iterator[Repair]:
    name, operands, shape = wrong[:3]
    if shape == ("cr" if name == "csrr" else "rc") or shape == "nc":
        first = "destination" if name == "csrr" else "CSR"
        yield repair(f"the {first} comes first", line(name, *operands[::-1]))
    elif shape in ("rrc", "rnc"):
        yield repair("the CSR comes second", line(name, *operands[::2], operands[1]))
    elif shape in ("cr", "cn") and name.startswith("csrr"):
        yield repair("if the old value is not wanted", line(f"csr{name[4:]}", *operands))
    elif shape in ("cr", "rcr") and name.endswith("i"):
        yield repair("with a register, leave out the `i`", line(name[:-1], *operands))
    elif shape in ("cn", "cl", "rcn", "rcl"):
        yield through(wrong, -1, "", name.removesuffix("i"))


def _jump(wrong: Wrong) -> Iterator[Repair]:
    name, operands, shape = wrong[:3]
    links = name in ("jal", "jalr", "call")
    if name not in ("jr", "jalr"):
        if shape == "r":
            yield repair("to go to the address in it", line("jalr" if links else "jr", *operands))
    elif shape == "l":
        yield repair("for a label", line("call" if links else "j", *operands))
    elif shape in ("m", "rm"):
        yield by_way_of(wrong, *parts_of(operands[-1]), *operands[:-1])
    elif shape in ("rn", "rl", "rrn", "rrl"):
        yield by_way_of(wrong, operands[-1], operands[-2], *operands[:-2])


def _ecall(wrong: Wrong) -> Iterator[Repair]:
    if wrong.shape == "n":
        yield repair("the service number goes in `a7`", f"li a7, {wrong.operands[0]}", "ecall")


def _return(wrong: Wrong) -> Iterator[Repair]:
    if wrong.shape in ("r", "n") and wrong.operands != ["ra"]:
        load = line("mv" if wrong.shape == "r" else "li", "a0", *wrong.operands)
        yield repair("a result goes in `a0`", *[load] * (wrong.operands != ["a0"]), "ret")


_BY_NAME: dict[str, Guess] = {
    **dict.fromkeys(BORROWED, _borrowed),
    **dict.fromkeys(("li", "la", "mv", "move"), _copy),
    **dict.fromkeys(("j", "jal", "jr", "jalr", "call", "tail"), _jump),
    "ecall": _ecall,
    "ret": _return,
}
_BY_FORMAT: dict[int, Guess] = {
    **dict.fromkeys((isa.LOAD, isa.STORE), _memory),
    **dict.fromkeys((isa.R_TYPE, isa.I_TYPE, isa.SHIFT), _arithmetic),
    isa.BRANCH: _branch,
    isa.UPPER: _upper,
}
