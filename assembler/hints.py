"""Guesses at what the writer meant. Nothing here runs for a correct program."""

import re
from collections.abc import Iterable

from assembler.diagnostics import StatementError
from assembler.lexer import Span, is_word
from vm.isa import REGISTERS

_MOST_CANDIDATES = 5000  # comparing with every label of a huge program would take minutes
_PLAIN_FORMS = {
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys("‘’‚´`", "'"),
    **dict.fromkeys("‐‑‒–—−", "-"),
    "，": ",",
    "：": ":",
    "（": "(",
    "）": ")",
    "×": "*",
    "＃": "#",
}
_FOREIGN = (
    (r"c\.\w+", "is a compressed instruction (the C extension)"),
    (r"f(l|s)[wdhq]|f\w+(\.\w+)*\.[sdhqwx]u?|f[rs](csr|rm|flags)", "needs floating point"),
    (r"ld|sd|lwu|sext\.w|(addi?|sub|neg|s[lr]li?|srai?|mul|divu?|remu?)w", "is RV64 only"),
    (r"(lr|sc|amo\w+)\.[\w.]+", "is an atomic instruction (the A extension)"),
)
_OTHER_NAMES = {
    "subi": "add a negative number: `addi rd, rs, -1`",
    "muli": "load the number with `li`, then use `mul`",
    "divi": "load the number with `li`, then use `div`",
    "inc": "write `addi rd, rd, 1`",
    "dec": "write `addi rd, rd, -1`",
    "push": "write `addi sp, sp, -16`, then `sw rs, 0(sp)`",
    "pop": "write `lw rd, 0(sp)`, then `addi sp, sp, 16`",
    "cmp": "a branch compares by itself: `blt rs1, rs2, label`",
    "mov": "did you mean `mv` (from a register) or `li` (a number)?",
    "jmp": "did you mean `j`?",
    "b": "did you mean `j`?",
    "syscall": "did you mean `ecall`?",
    "uret": "this CPU has only machine mode: use `mret`",
    "sret": "this CPU has only machine mode: use `mret`",
    ".asciiz": "did you mean `.asciz`?",
}


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A question that names the nearest of `known`, or "" if none is near."""
    from difflib import get_close_matches
    from itertools import islice

    similar = (other for other in known if abs(len(other) - len(name)) <= 4 and len(other) < 100)
    by_lower = {other.lower(): other for other in islice(similar, _MOST_CANDIDATES)}
    lower = name.lower()
    swapped = [other for other in by_lower if sorted(other) == sorted(lower)]
    near = get_close_matches(lower, swapped, 1, 0.5) or get_close_matches(lower, by_lower, 1, 0.65)
    return f"did you mean `{by_lower[near[0]]}`?" if near else ""


def describe_character(character: str) -> str:
    import unicodedata

    name = unicodedata.name(character, "control character").lower()
    shown = f"`{character}`" if character.isprintable() else "an invisible character"
    return f"{shown} (U+{ord(character):04X}, {name})"


def stray_character(span: Span) -> StatementError | None:
    """An error for the first character in `span` that is never part of a program."""
    for offset, token in enumerate(span.tokens):
        if token in _PLAIN_FORMS or not (is_word(token) or "!" <= token[0] <= "~"):
            plain = _PLAIN_FORMS.get(token)
            help = f"type a plain `{plain}` in its place" if plain else "delete it"
            return span.token(offset).error(f"{describe_character(token)} is not assembly", help)
        if token == "\\":
            return span.token(offset).error(
                "this `\\` does not start the name of a macro parameter",
                "check the name; end it with `\\()` where a letter or a dot follows",
            )
    return None


def unexpected(span: Span, wanted: str, help: str = "") -> StatementError:
    if not span.tokens:
        place = span.location()
        if re.match(r"\s*#-?\d", place.text[place.column - 1 :]):
            help = "`#` starts a comment; write the number without it"
        return span.error(f"{wanted} is missing here", help)
    return stray_character(span) or span.error(f"expected {wanted}, not `{span.text}`", help)


def register_help(name: str) -> str:
    """Advice for a name that looks like a register and is not one, else ""."""
    lower = name.lower()
    if lower.lstrip("$%") in REGISTERS and lower not in REGISTERS:
        return f"registers have no `{name[0]}` here: write `{lower.lstrip('$%')}`"
    if (digits := lower.replace("o", "0").replace("l", "1")) in REGISTERS and digits != lower:
        return f"did you mean `{digits}`, with a digit?"
    if match := re.fullmatch(r"\$?([astxrv])\d+", lower):
        families = {"a": "a0 to a7", "s": "s0 to s11", "t": "t0 to t6", "x": "x0 to x31"}
        return f"the registers are {families.get(match[1]) or ', '.join(families.values())}"
    return ""


def not_a_register(span: Span) -> StatementError:
    name = span.text
    help = register_help(name) or did_you_mean(name, REGISTERS)
    if not help and (name[0].isdigit() or name[0] in "-'"):
        help = f"put it in a register first: `li t0, {name}`"
    return stray_character(span) or span.error(f"`{name}` is not a register", help)


def unknown_statement(span: Span, known: Iterable[str]) -> StatementError:
    """An error for a statement that starts with none of the `known` names."""
    name, statement = span.text, span.statement
    lower, names = name.lower(), list(known)
    if statement.line.column and not statement.line.substituted:
        semicolon = "`;` separates statements; a comment starts with `#`"
    else:
        semicolon = ""
    if not is_word(name):
        return unexpected(span, "an instruction, a directive or a label", semicolon)
    for pattern, reason in _FOREIGN:
        if re.fullmatch(pattern, lower):
            return span.error(f"`{name}` {reason}, and this CPU is RV32IM", semicolon)
    if f".{lower}" in names:
        help = f"did you mean `.{lower}`?"
    else:
        help = _OTHER_NAMES.get(lower) or did_you_mean(lower, names)
    following = statement.rest.tokens[:1]
    if not statement.head and (following[0].lower() in names if following else not help):
        help = f"if it is a label, end it with a colon: `{name}:`"
    kind = "directive" if name[0] == "." else "instruction"
    return span.error(f"unknown {kind} `{name}`", "\n      ".join(filter(None, (help, semicolon))))
