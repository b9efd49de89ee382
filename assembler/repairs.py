"""A wrong instruction rewritten as what its writer most likely meant."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from assembler.lexer import Statement, is_word
from assembler.source import SourceFile
from vm import isa

_LONGEST = 40  # tokens; anything longer is not a slip of the pen
_TEMPORARIES = tuple(f"t{number}" for number in range(7))
_NUMBER = re.compile(r"[-+~]?(\d\w*|'\\?.')")
_FORMATS = {entry.mnemonic: entry.format for entry in isa.INSTRUCTIONS}
_FORMATS |= dict.fromkeys(("bgt", "ble", "bgtu", "bleu"), isa.BRANCH)
_INVENTED = {f"{name}i": name for name in ("sub", "mul", "div", "rem", "beq", "bne", "blt", "bge")}
_ON_ONE_REGISTER = {
    "inc": ("addi {0}, {0}, 1",),
    "dec": ("addi {0}, {0}, -1",),
    "clr": ("li {0}, 0",),
    "push": ("addi sp, sp, -16", "sw {0}, 0(sp)"),
    "pop": ("lw {0}, 0(sp)", "addi sp, sp, 16"),
}
_COMMUTATIVE = ("add", "addi", "and", "andi", "or", "ori", "xor", "xori", "mul")
# An address as other assemblers write it: `[sp, 4]`, `sp+4`, `sp(4)`, `4, sp`, `4(sp`.
_ADDRESS = re.compile(r"[\[(]?(-?[\w.']++)(?:(?:[,+(\[]|(?=-))(-?[\w.']+))?[\])]?")


class Repair(NamedTuple):
    reason: str
    lines: tuple[str, ...]

    def __str__(self) -> str:
        advice = "write " + ", then ".join(f"`{line}`" for line in self.lines)
        return f"{self.reason}: {advice}" if self.reason else advice


class _Names(NamedTuple):
    labels: frozenset[str]
    constants: frozenset[str]
    temporaries: frozenset[int]


@lru_cache(maxsize=4)
def _names(file: SourceFile) -> _Names:
    """Read from the text, since a name may be defined below the mistake."""
    temporaries = re.findall(r"\b(?:t[0-6]|x(?:[5-7]|2[89]|3[01]))\b", file.text.lower())
    return _Names(
        frozenset(re.findall(r"(?m)^[ \t]*+([\w.$]++)[ \t]*+:", file.text)),
        frozenset(re.findall(r"\.(?:equ|set|equiv|eqv)[ \t]++([\w.$]+)", file.text)),
        frozenset(isa.REGISTERS[name] for name in temporaries),
    )


def is_label(name: str, statement: Statement) -> bool:
    return name in _names(statement.line.file).labels


def spare_register(statement: Statement) -> str:
    """A temporary that the statement does not use, nor the rest of its file if there is one."""
    used = {isa.REGISTERS.get(token.lower().lstrip("$")) for token in statement.tokens}
    in_file = _names(statement.line.file).temporaries
    return min(_TEMPORARIES, key=lambda t: (isa.REGISTERS[t] in used, isa.REGISTERS[t] in in_file))


def repairs(statement: Statement) -> Iterator[Repair]:
    """Guesses, the likeliest first. They may not assemble: the caller checks."""
    if len(statement.tokens) > _LONGEST or ":" in statement.rest.tokens[:-1]:
        return
    name = statement.name.text.lower()
    name = _INVENTED.get(name, name)
    operands, reason = _tidy(statement)
    shape = "".join(_kind(operand, statement) for operand in operands)
    spare = spare_register(statement)
    if reason is not None and name not in ("mov", *_ON_ONE_REGISTER):
        yield _repair(reason, _line(name, *operands))
    if statement.tokens[-1] == "," and not reason:
        return  # an operand is missing, and there is no telling which
    if name in _ON_ONE_REGISTER and shape == "r":
        yield _repair("", *(line.format(*operands) for line in _ON_ONE_REGISTER[name]))
    elif name == "mov" and shape in ("rr", "rn"):
        yield _repair("", _line("mv" if shape == "rr" else "li", *operands))
    elif _FORMATS.get(name) in (isa.LOAD, isa.STORE):
        yield from _memory(name, operands, shape, spare, _names(statement.line.file).labels)
    elif _FORMATS.get(name) == isa.BRANCH:
        yield from _branch(name, operands, shape, spare)
    elif name in ("li", "la", "mv", "move"):
        yield from _copy(name, operands, shape, spare)
    elif _FORMATS.get(name) in (isa.R_TYPE, isa.I_TYPE, isa.SHIFT):
        yield from _arithmetic(name, operands, shape, spare)
    elif name.startswith("csr"):
        yield from _csr(name, operands, shape)
    elif name == "ecall" and shape == "n":
        yield _repair("the service number goes in `a7`", f"li a7, {operands[0]}", "ecall")
    elif name == "ret" and shape in ("r", "n") and operands != ["ra"]:
        load = f"{'mv' if shape == 'r' else 'li'} a0, {operands[0]}"
        yield _repair("a result goes in `a0`", *[load][operands == ["a0"] :], "ret")
    elif name in ("jr", "jalr") and shape == "l":
        yield _repair("for a label", f"{'j' if name == 'jr' else 'call'} {operands[0]}")


def translation(statement: Statement) -> str:
    """How to do what an instruction that RISC-V lacks would do, or ""."""
    if statement.name.text.lower() not in (*_INVENTED, *_ON_ONE_REGISTER, "mov"):
        return ""
    guesses = list(repairs(statement))
    only_tidied = _tidy(statement)[1] is not None and statement.name.text.lower() in _INVENTED
    return next(map(str, guesses[only_tidied:]), "")


def _repair(reason: str, *lines: str) -> Repair:
    return Repair(reason, lines)


def _line(name: str, *operands: str) -> str:
    return f"{name} {', '.join(operands)}".strip()


def _tidy(statement: Statement) -> tuple[list[str], str | None]:
    """The operands with their punctuation put right, and if any was wrong, a reason or ""."""
    groups: list[list[str]] = [[]]
    reason = None
    tokens = statement.rest.tokens
    if tokens[-1:] == [","] and (number := _number_after_hash(statement)):
        tokens, reason = [*tokens, number], "`#` starts a comment, and a number needs no mark"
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


def _number_after_hash(statement: Statement) -> str:
    """The 5 of ARM's `#5`, which has been dropped as a comment."""
    line = statement.line
    comment = line.file.rows[line.number - 1][line.column + len(line.text) :]
    match = re.match(r"#(-?\w+|'\\?.')", comment)
    return match[1] if match and _kind(match[1], statement) == "n" else ""


def _kind(operand: str, statement: Statement) -> str:
    """Register, number, memory, label, CSR, or `?`."""
    names = _names(statement.line.file)
    if operand.lower() in isa.REGISTERS:
        return "r"
    if operand.endswith(")") and operand[:-1].rpartition("(")[2].lower() in isa.REGISTERS:
        return "m"
    if operand in names.labels or re.fullmatch(r"\d+[fb]", operand):
        return "l"
    if _NUMBER.fullmatch(operand) or operand in names.constants:
        return "n"
    return "c" if operand.lower() in isa.CSRS else "?"


def _memory(
    name: str, operands: list[str], shape: str, spare: str, labels: frozenset[str]
) -> Iterator[Repair]:
    is_store = _FORMATS[name] == isa.STORE
    temporary = [spare] * is_store
    if shape in ("mr", "lr"):
        reason = "the register comes first, and the memory second"
        yield _repair(reason, _line(name, *operands[::-1], *temporary * (shape == "lr")))
    if shape == "nm" and is_store:
        yield _through(spare, operands[0], "only a register can be stored", name, "{}", operands[1])
    if shape[:1] != "r" or len(shape) < 2:
        return
    register = operands[0]
    inner = re.fullmatch(r"(-?\w+)\(([\w.]+)\)", operands[1])
    if inner and inner[2] in labels:
        load, use = f"la {spare}, {inner[2]}", _line(name, register, f"{inner[1]}({spare})")
        yield _repair("the parentheses hold a register", load, use)
    elif shape == "rn":
        load, use = f"li {spare}, {operands[1]}", _line(name, register, f"0({spare})")
        other = "" if is_store else f"for the number itself use `li {register}, {operands[1]}`; "
        yield _repair(f"{other}for the memory at that address", load, use)
    elif match := _ADDRESS.fullmatch(",".join(operands[1:])):
        parts = [part for part in match.groups() if part]
        bases = [part for part in parts if part.lower() in isa.REGISTERS]
        offset = next((part for part in parts if part not in bases), "0")
        if len(bases) == 2:
            add, use = _line("add", spare, *bases), _line(name, register, f"0({spare})")
            yield _repair("an offset cannot be a register", add, use)
        elif offset.lstrip("-").lower() in isa.REGISTERS:
            return
        elif bases and shape not in ("rm", "rlr", "r?r"):
            use = _line(name, register, f"{offset}({bases[0]})")
            yield _repair("memory is `offset(register)`", use)
        elif len(parts) == 1 and not bases and (is_store or operands[1][0] == "["):
            yield _repair("", _line(name, register, offset, *temporary))


def _through(spare: str, number: str, reason: str, name: str, *operands: str) -> Repair:
    """The instruction with `number` in a register, which stands where an operand is "{}"."""
    register = "zero" if number == "0" else spare
    use = _line(name, *(register if operand == "{}" else operand for operand in operands))
    return _repair(reason, *[f"li {spare}, {number}"][number == "0" :], use)


def _branch(name: str, operands: list[str], shape: str, spare: str) -> Iterator[Repair]:
    reason = "a branch compares two registers"
    if shape in ("rnl", "rn?"):
        yield _through(spare, operands[1], reason, name, operands[0], "{}", operands[2])
    elif shape in ("nrl", "nr?"):
        yield _through(spare, operands[0], reason, name, "{}", *operands[1:])
    elif shape == "rl":
        yield _repair(f"{reason}; to compare with 0", _line(name, operands[0], "zero", operands[1]))
    elif shape == "lrr":
        yield _repair("the label comes last", _line(name, *operands[1:], operands[0]))


def _copy(name: str, operands: list[str], shape: str, spare: str) -> Iterator[Repair]:
    if shape == "nr":
        yield _repair("the destination comes first", _line("li", *operands[::-1]))
    elif shape == "lr" and name == "la":
        yield _repair("the destination comes first", _line("la", *operands[::-1]))
    elif shape == "rr" and name in ("li", "la"):
        yield _repair("to copy a register", _line("mv", *operands))
    elif name == "li" and re.fullmatch(r"-?\d{1,3}(,\d{3})+", ",".join(operands[1:])):
        yield _repair("a number has no commas", _line(name, operands[0], "".join(operands[1:])))
    elif name == "li" and shape == "r?" and re.fullmatch(r'"\\?."', operands[1]):
        character = f"'{operands[1][1:-1]}'"
        yield _repair("a character has single quotes", _line(name, operands[0], character))
    elif shape == "rn" and name in ("mv", "move"):
        yield _repair(f"`{name}` copies a register; for a number", _line("li", *operands))
    elif shape == "rl" and name in ("mv", "move"):
        reason = f"for the address use `{_line('la', *operands)}`; for the word that is there"
        yield _repair(reason, _line("lw", *operands))
    elif shape == "rm" and name == "la":
        offset, _, base = operands[1][:-1].rpartition("(")
        yield _repair("for that address", _line("addi", operands[0], base, offset or "0"))
    elif shape in ("rm", "mr"):
        reason = "only loads and stores reach memory"
        yield _repair(reason, _line("lw", *operands) if shape == "rm" else _store(*operands))
    elif shape in ("rc", "cr"):
        yield _repair("a CSR has its own instructions", _line(_csr_move(shape), *operands))
    elif shape in ("cn", "cl"):
        load = _line("li" if shape == "cn" else "la", spare, operands[1])
        yield _repair("a CSR has its own instructions", load, _line("csrw", operands[0], spare))


def _store(memory: str, register: str) -> str:
    return _line("sw", register, memory)


def _csr_move(shape: str) -> str:
    return "csrr" if shape == "rc" else "csrw"


def _arithmetic(name: str, operands: list[str], shape: str, spare: str) -> Iterator[Repair]:
    plain = name.replace("i", "") if _FORMATS[name] != isa.R_TYPE else name
    if shape == "rn" or (shape == "rr" and name == plain):
        form = f"{name} rd, {'rs1, rs2' if name == plain else 'rs, imm'}"
        reason = f"the form is `{form}`; to change `{operands[0]}` itself"
        yield _repair(reason, _line(name, operands[0], *operands))
        if shape == "rn":
            yield _through(spare, operands[1], reason, plain, operands[0], operands[0], "{}")
    elif shape == "rrr" and plain != name:
        yield _repair(
            f"the `i` is for a number; with a register, use `{plain}`", _line(plain, *operands)
        )
    elif shape == "rrn" and name == "sub":
        negative = operands[2][1:] if operands[2][0] == "-" else f"-{operands[2]}"
        if re.fullmatch(r"-?(1?\d{1,3}|0x[0-7]?[0-9a-fA-F]{1,2}|'.+)", negative):  # surely fits
            yield _repair("add the negative", _line("addi", *operands[:2], negative))
        yield _through(spare, operands[2], "", name, *operands[:2], "{}")
    elif shape == "rrn" and name.startswith(("mul", "div", "rem")):
        reason = f"`{name}` takes only registers"
        yield _through(spare, operands[2], reason, name, *operands[:2], "{}")
    elif shape == "rnr":
        if name in _COMMUTATIVE:
            yield _repair("the number comes last", _line(name, *operands[::2], operands[1]))
        yield _through(spare, operands[1], "", plain, operands[0], "{}", operands[2])
    elif shape in ("rrm", "rmr", "rlr") or (shape == "rrl" and name == plain):
        index = 1 if shape[1] != "r" else 2
        use = _line(plain, *operands[:index], spare, *operands[index + 1 :])
        yield _repair("only loads and stores reach memory", f"lw {spare}, {operands[index]}", use)


def _csr(name: str, operands: list[str], shape: str) -> Iterator[Repair]:
    if shape == ("cr" if name == "csrr" else "rc") or shape == "nc":
        first = "destination" if name == "csrr" else "CSR"
        yield _repair(f"the {first} comes first", _line(name, *operands[::-1]))
    elif shape in ("rrc", "rnc"):
        yield _repair("the CSR comes second", _line(name, *operands[::2], operands[1]))
    elif shape in ("cr", "cn") and name.startswith("csrr"):
        yield _repair("if the old value is not wanted", _line(f"csr{name[4:]}", *operands))
    elif shape in ("cr", "rcr") and name.endswith("i"):
        yield _repair("with a register, leave out the `i`", _line(name[:-1], *operands))
