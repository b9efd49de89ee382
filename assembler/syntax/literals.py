"""Numbers, characters and strings."""

import re
from collections.abc import Iterator

from assembler.advice import fixes
from assembler.advice.extension_repairs import float_size
from assembler.advice.hints import describe_character, not_on_screen, odd_letter, unexpected
from assembler.diagnostics import Help
from assembler.syntax.lexer import Span
from vm.base import cp437
from vm.isa import sign_extend

BITS = 64  # of an expression, which is signed
_NUMBER = re.compile(r"(?:0x([0-9a-f]+)|0b([01]+)|(0[0-7]*)|([1-9][0-9]{0,19}))u?l{0,2}", re.I)
_BASES = (16, 2, 8, 10)
_PIECE = re.compile(r'([^\\"]+)|\\([0-7]{1,3})|\\[xX]([0-9a-fA-F]+)|\\(.)|"')
_ESCAPES = {"b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13, '"': 34, "'": 39, "\\": 92}
_ESCAPES |= {"a": 7, "e": 27}  # GNU `as` takes these two as plain letters


def number(span: Span) -> int:
    text = span.text
    match = _NUMBER.fullmatch(text)
    if match and match.lastindex:
        value = int(match[match.lastindex], _BASES[match.lastindex - 1])
        if value < 2**BITS:
            return sign_extend(value, BITS)
    if not text.isascii():
        raise span.error("bad-number", f"`{text}` is not a number", odd_letter(text))
    if match or (text.isdecimal() and text[0] != "0"):
        raise span.error("out-of-range", f"{text} does not fit in 64 bits")
    if text.isdecimal():
        decimal = text.lstrip("0")
        help = fixes.instead(span, f"a leading 0 means octal; for decimal write {decimal}", decimal)
    elif re.fullmatch(r"[0-9a-f]+h", text, re.I):
        help = fixes.instead(span, f"hexadecimal is written `0x{text[:-1].lstrip('0') or 0}`")
    elif "_" in text and _NUMBER.fullmatch(text.replace("_", "")):
        help = fixes.instead(span, f"write `{text.replace('_', '')}`")
    elif re.fullmatch(r"\d+\.\d*(e\d*)?|\d+e\d*", text, re.I):
        raise span.error("bad-number", f"`{text}` is not a whole number", _fraction_help(span))
    else:
        help = "numbers look like 42, 0x2A or 0b101010, and a name cannot start with a digit"
    raise span.error("bad-number", f"`{text}` is not a number", help)


def _fraction_help(span: Span) -> Help:
    name = span.statement.name
    if other := {".word": ".float", ".dword": ".double"}.get(name.text.lower()):
        help = f"`{name.text}` is for whole numbers: use `{other}`"
        if other == ".float":
            help += " for a single, or `.double` for a double"
            other = ".double" if float_size(name.statement.line.file) == "d" else other
        return fixes.instead(name, help, other)
    return (
        "only whole numbers go here; keep a fraction in a `.float` or a `.double`, and load it "
        "with `flw` or `fld`"
    )


def character(span: Span) -> int:
    text = span.text[1:]
    if not text:
        raise span.error("bad-string", "a character must follow `'`", "write a character as 'a'")
    if text[0] == "\\" and len(text) > 1:
        escape = text if text == "\\'" else text.removesuffix("'")
        return int(next(_pieces(f'{escape}"', span)))
    if text[0].isascii():
        return ord(text[0])
    if text[0] in cp437.CODES:
        return cp437.CODES[text[0]]
    raise not_on_screen(text[0], span)


def string(span: Span, *, for_screen: bool = False) -> bytes:
    """One or more quoted strings, joined: UTF-8, or CP437 for the screen."""
    if not span.tokens:
        raise span.error(
            "bad-string", "a string is missing here", 'write it in double quotes: "text"'
        )
    data = bytearray()
    for offset, token in enumerate(span.tokens):
        place = span.token(offset)
        if token[0] != '"':
            wrong = span.after(offset)
            help = 'write text in double quotes: "text"'
            if offset:
                help = 'a quote inside a string is written `\\"`, and a comment starts with `#`'
            elif wrong.text[0].isdigit():
                help += "; numbers go in `.byte`"
            raise unexpected(wrong, "a string", help)
        for piece in _pieces(token[1:], place):
            if isinstance(piece, int):
                data.append(piece)
            elif for_screen:
                data += _screen_codes(piece, place)
            else:
                data += piece.encode(errors="replace")
    return bytes(data)


def text(span: Span) -> str:
    return string(span).decode(errors="replace")


def _pieces(body: str, span: Span) -> Iterator[str | int]:
    """Runs of text and escaped bytes, up to the closing quote."""
    for match in _PIECE.finditer(body):
        plain, octal, hexadecimal, letter = match.groups()
        if plain:
            yield plain
        elif octal or hexadecimal:
            yield (int(octal, 8) if octal else int(hexadecimal, 16)) & 0xFF
        elif letter is None:
            return
        elif letter in _ESCAPES:
            yield _ESCAPES[letter]
        else:
            raise span.error(
                "bad-string", f"unknown escape `\\{letter}`", "for a backslash itself write `\\\\`"
            )
    help = 'close it with a straight `"` on the same line'
    if curly := re.search("[”“»]", body):
        help = f'{describe_character(curly[0])} does not close it: type a plain `"` in its place'
        fix = fixes.instead(span, help, span.text.replace(curly[0], '"', 1))
        raise span.error("bad-string", "this string never ends", fix)
    if '\\"' in body:
        help += '; `\\"` is a quote inside the string, and `\\\\` is a backslash'
    raise span.error("bad-string", "this string never ends", help)


def _screen_codes(text: str, span: Span) -> bytes:
    import unicodedata

    text = unicodedata.normalize("NFC", text)  # some editors save é as e and an accent
    for letter in text:
        if letter not in cp437.CODES:
            raise not_on_screen(letter, span)
    return bytes(cp437.CODES[letter] for letter in text)
