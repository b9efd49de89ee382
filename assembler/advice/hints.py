"""Guesses at what the writer meant. Nothing here runs for a correct program."""

import re
from collections.abc import Iterable

from assembler.advice import foreign
from assembler.advice.repairs import BORROWED, INVENTED
from assembler.diagnostics import StatementError
from assembler.syntax.lexer import Span, Statement, is_name, is_word
from vm.base.spelling import did_you_mean
from vm.isa import REGISTERS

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
_ON_SCREEN = {
    **_PLAIN_FORMS,
    **dict(zip("╭╮╰╯━┃┏┓┗┛┣┫┳┻╋▶◀●✓✔★❤β", "┌┐└┘─│┌┐└┘├┤┬┴┼►◄•√√*♥ß", strict=True)),
    "…": "...",
    "€": "EUR",
}


def describe_character(character: str) -> str:
    import unicodedata

    name = unicodedata.name(character, "control character").lower()
    shown = f"`{character}`" if character.isprintable() else "an invisible character"
    return f"{shown} (U+{ord(character):04X}, {name})"


def not_on_screen(character: str, span: Span) -> StatementError:
    import unicodedata

    near = _ON_SCREEN.get(character) or unicodedata.normalize("NFKD", character)[0]
    if near != character and (character in _ON_SCREEN or near.isascii()):
        help = f"the nearest that it has is `{near}`"
    else:
        help = "the screen has ASCII, some accented letters, box drawing and blocks"
    message = f"{describe_character(character)} is not in the screen's character set, CP437"
    return span.error(message, help)


def odd_letter(name: str) -> str:
    """Advice for a name with a character that may only look like a plain one, else ""."""
    odd = next((character for character in name if not character.isascii()), "")
    return odd and f"it contains {describe_character(odd)}: type it again"


def with_comment_help(help: str, statement: Statement) -> str:
    """`help`, after a word on comments if the statement reads like prose after a `;`."""
    line = statement.line
    if not line.column or line.substituted or statement.name.text.startswith("."):
        return help
    if "," in statement.tokens and any(token in REGISTERS for token in statement.rest.tokens[:1]):
        return help
    return together("`;` separates statements; a comment starts with `#`", help)


def together(*helps: str) -> str:
    """Several pieces of advice, a line each."""
    return "\n      ".join(filter(None, helps))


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
        if re.match(r"\s*#[-\w']", (place.text or "")[place.column - 1 :]):
            help = "`#` starts a comment; write the number without it"
        elif not help and span.statement.tokens[span.start - 1] == ",":
            help = "add it, or delete the comma"
        return span.error(f"{wanted} is missing here", help)
    return stray_character(span) or span.error(f"expected {wanted}, not `{span.text}`", help)


def register_help(name: str) -> str:
    """Advice for a name that looks like a register and is not one, else ""."""
    lower = name.lower()
    if lower.lstrip("$%") in REGISTERS and lower not in REGISTERS:
        return f"registers have no `{name[0]}` here: write `{lower.lstrip('$%')}`"
    if (digits := lower.replace("o", "0").replace("l", "1")) in REGISTERS and digits != lower:
        return f"did you mean `{digits}`, with a digit?"
    if help := foreign.register_help(lower.lstrip("$%")):
        return help
    if re.fullmatch(r"\$(\d+|0x[0-9a-f]+)", lower):
        return "no `$` here: a number is written as 5, and a register by name, as `t0`"
    if match := re.fullmatch(r"\$?([astxrvw])\d+", lower):
        families = {"a": "a0 to a7", "s": "s0 to s11", "t": "t0 to t6", "x": "x0 to x31"}
        return f"the registers are {families.get(match[1]) or ', '.join(families.values())}"
    return ""


def not_a_register(span: Span) -> StatementError:
    name = span.text
    help = ""
    if is_name(name):
        help = register_help(name) or odd_letter(name) or foreign.csr_help(name.lower())
        help = help or (did_you_mean(name, REGISTERS) if len(name) > 1 else "")
    return stray_character(span) or span.error(f"`{name}` is not a register", help)


def unknown_statement(span: Span, known: Iterable[str]) -> StatementError:
    """An error for a statement that starts with none of the `known` names."""
    name, statement = span.text, span.statement
    lower = name.lower()
    if not is_word(name):
        help = with_comment_help("", statement)
        help = help or ("a comment starts with `#`" if name in "@-*%!/" else "")
        return unexpected(span, "an instruction, a directive or a label", help)
    if name[0] in "\"'" or name[0].isdigit():
        if name[0].isdigit() and statement.rest.tokens[:1] not in ([], [","]):
            help = "if it is a line number that came with a paste, delete it"
        else:
            directive = ".string" if name[0] == '"' else ".word"
            help = f"each line of data starts with a directive, such as `{directive}`"
        message = f"a statement cannot start with `{name}`"
        return span.error(message, with_comment_help("", statement) or help)
    help = _statement_help(statement, list(known))
    if (missing := foreign.extension(lower)) and not _is_used(statement):
        reason, help = missing
        message = f"`{name}` {reason}, and this CPU is RV32IM"
    else:
        message = f"unknown {'directive' if name[0] == '.' else 'instruction'} `{name}`"
    if "," not in statement.tokens:
        help = with_comment_help("", statement) or help  # a guess at prose would be noise
    else:
        help = with_comment_help(help, statement)
    error = span.error(message, help)
    is_prose = "," not in statement.tokens and with_comment_help("", statement)
    if lower in (*INVENTED, *BORROWED) and not is_prose and not _is_used(statement):
        error.asking_for_repair(statement)
    return error


def _statement_help(statement: Statement, known: list[str]) -> str:
    """The first guess that has something to say. The surest come first."""
    name = statement.name.text
    lower = name.lower()
    is_directive = name[0] == "."
    alike = [other for other in known if (other[0] == ".") == is_directive]
    stands_first = not statement.head  # no label comes before it
    following = statement.rest.tokens[0].lower() if statement.rest.tokens else ""
    could_be_label = stands_first and (not following or following in known)
    # Not a misspelt directive, nor an instruction of a larger RISC-V.
    looks_like_label = not foreign.extension(lower) and (
        not is_directive or name[:2] in (".L", ".")
    )
    label = f"if it is a label, end it with a colon: `{name}:`"
    return (
        _misshapen_definition(statement)
        or label * (could_be_label and len(statement.rest.tokens) > 1)
        or _misplaced_dot(lower, known)
        or label * (could_be_label and _is_used(statement))
        or _missing_space(statement, known)
        or foreign.statement_help(lower)
        or odd_letter(name)
        or did_you_mean(lower, alike)
        or label * (could_be_label and looks_like_label)
    )


def _misshapen_definition(statement: Statement) -> str:
    """As in `SIZE equ 5` and `my loop:`."""
    name, rest = statement.name.text, statement.rest
    tokens = rest.tokens
    if len(tokens) > 1 and tokens[0].lower() in ("equ", ".equ"):
        return f"write `.equ {name}, {rest.after(1).text}`"
    if not statement.head and ":" in tokens[1:4] and "," not in tokens[: tokens.index(":")]:
        words = filter(is_word, [name, *tokens[: tokens.index(":")]])
        return f"a label is one word of letters, digits and `_`: write `{'_'.join(words)}:`"
    return ""


def _misplaced_dot(name: str, known: list[str]) -> str:
    if f".{name}" in known and not foreign.statement_help(name):
        return f"did you mean `.{name}`?"
    if name[0] == "." and name[1:] in known:
        return f"an instruction has no dot: did you mean `{name[1:]}`?"
    return ""


def _missing_space(statement: Statement, known: list[str]) -> str:
    """As in `lia0, 5`."""
    joined = re.fullmatch(r"([a-z]+?)([astx]\d+|sp|ra)", statement.name.text.lower())
    if not joined or joined[1] not in known:
        return ""
    return f"a space is missing: `{joined[1]} {joined[2]}{statement.rest.text}`"


def _is_used(statement: Statement) -> bool:
    """Whether the statement's first word is an operand somewhere, as a label would be."""
    name = statement.name.text
    use = rf"[\w,][ \t]++{re.escape(name)}[ \t]*+(?:#|$)"
    return name in ("main", "_start") or bool(re.search(use, statement.line.file.text, re.M))
