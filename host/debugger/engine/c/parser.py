"""From the text of an expression to its terms."""

import re

from host.base.quantities import quoted
from host.debugger.engine import expression_floats as floats
from host.debugger.engine import expression_names as names
from host.debugger.engine import expression_terms as terms
from host.debugger.engine.c import terms as c_terms
from host.debugger.engine.c.meanings import Meanings
from host.debugger.engine.expression_terms import Term, Type
from vm.base.cp437 import CODES
from vm.base.errors import OptionError

_MAX_NESTING = 64
_MAX_TOKENS = 300  # a chain of operators nests too, when it is worked out

_TOKEN = re.compile(
    r"""'(?:\\.|[^'\\])*'|(?:[0-9.]+[eE][-+])?[\w.$]+|->|::|<<=?|>>=?|&&|\|\||[-+*/%&|^<>=!]=|\S""",
    re.DOTALL,
)
_NAME = re.compile(r"[^\W\d]|[.$]")
_NUMBER = re.compile(r"(0x[0-9a-f]+|0b[01]+|0[0-7]*|[1-9][0-9]*)(u?)l{0,2}")
_FLOAT = re.compile(
    r"((?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=e))(?:e[-+]?[0-9]+)?)(f?)", re.IGNORECASE
)
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {symbol: level for level, row in enumerate(_LEVELS) for symbol in row.split()}
_ESCAPES = dict(zip("abefnrtv\\'\"", b"\a\b\x1b\f\n\r\t\v\\'\"", strict=True))

_SIZES = {"char": 1, "short": 2, "short int": 2, "long long": 8, "long long int": 8}
_SIZES |= {"": 4, "int": 4, "long": 4, "long int": 4}
_TYPES = {
    f"{sign} {name}".strip(): (size, sign == "signed" or (not sign and size > 1))
    for name, size in _SIZES.items()
    for sign in ("", "signed", "unsigned")
    if sign or name
}
_TYPES |= {f"{u}int{8 * size}_t": (size, not u) for size in (1, 2, 4, 8) for u in ("", "u")}
_TYPES |= {"void": _TYPES["char"], "float": (4, True), "double": (8, True)}
_TAGS = ("struct", "union", "enum")
_QUALIFIERS = ("const", "volatile")


class ExpressionParser:
    def __init__(self, text: str, meanings: Meanings) -> None:
        self._meanings, self._rom = meanings, meanings.rom
        self._tokens: list[str] = _TOKEN.findall(text)
        self._position = self._depth = 0
        if not self._tokens:
            raise OptionError("an expression is needed, such as `$a0`, `score` or `*($sp + 4)`")
        if len(self._tokens) > _MAX_TOKENS:
            raise OptionError(f"an expression can have at most {_MAX_TOKENS} parts")

    def take(self, *choices: str) -> str | None:
        return self._advance() if self._peek() in choices else None

    def finish(self) -> None:
        token = self._peek()
        if token == "=":
            raise OptionError("`=` does not compare: use `==`, or `set` to change a value")
        if token in (")", "]"):
            raise OptionError(f"this `{token}` closes nothing")
        if token == "(":
            raise OptionError("nothing can be called here; `4(sp)` is written `*($sp + 4)`")
        if token:
            words = {"and": "&&", "or": "||"}
            advice = f"; use `{words[token]}`" if token in words else ""
            raise OptionError(f"expected an operator before {quoted(token)}{advice}")

    def expression(self) -> Term:
        condition = self._binary(0)
        if not self.take("?"):
            return condition
        yes = self._up_to(":")
        return floats.choice(*map(self._meanings.as_number, (condition, yes, self.expression())))

    def _peek(self, ahead: int = 0) -> str:
        position = self._position + ahead
        return self._tokens[position] if position < len(self._tokens) else ""

    def _advance(self) -> str:
        self._position += 1
        return self._peek(-1)

    def _expect(self, token: str) -> None:
        if not self.take(token):
            if self._peek() not in (")", "]"):
                self.finish()
            raise OptionError(f"a `{token}` is missing")

    def _up_to(self, closer: str) -> Term:
        term = self.expression()
        self._expect(closer)
        return term

    def _binary(self, lowest: int) -> Term:
        left = self._operand()
        while (level := _PRECEDENCE.get(self._peek(), -1)) >= lowest:
            left = self._meanings.binary(self._advance(), left, self._binary(level + 1))
        return left

    def _operand(self) -> Term:
        if self._depth > _MAX_NESTING:
            raise OptionError(f"an expression can nest at most {_MAX_NESTING} deep")
        self._depth += 1
        term = self._prefixed()
        self._depth -= 1
        return term

    def _prefixed(self) -> Term:
        if symbol := self.take("-", "+", "~", "!"):
            return floats.unary(symbol, self._meanings.as_number(self._operand()))
        if self.take("*"):
            return self._meanings.dereference(self._operand())
        if self.take("&"):
            return c_terms.address_of(self._operand())
        if not names.has_symbol("sizeof", self._rom) and self.take("sizeof"):
            if self._opens_type() and self.take("("):
                return terms.number(self._type(")").size)
            return c_terms.size_of(self._operand())
        if self._opens_type():
            if self.take("("):
                kind = self._type(")")
                return self._meanings.cast(self._operand(), kind)
            if self.take("{"):  # GDB's `{int}address`
                pointer = Type(4, False, self._type("}"))
                return self._meanings.dereference(self._meanings.cast(self._operand(), pointer))
        term = self._primary()
        while True:
            if self.take("["):
                term = self._meanings.subscript(term, self._up_to("]"))
            elif self.take("->", ".") or self._peek().startswith("."):
                term = self._meanings.members(term, self._advance().removeprefix("."))
            else:
                return term

    def _opens_type(self) -> bool:
        word = self._peek(1)
        if self._peek() not in ("(", "{") or self._meanings.is_variable(word):
            return False
        if word in _TYPES or word in (*_TAGS, *_QUALIFIERS):
            return True
        is_alone = word.isidentifier() and self._peek(2) in ("*", ")", "}")
        return is_alone and self._meanings.has_type(word)

    def _type(self, closer: str) -> Type:
        while self.take(*_QUALIFIERS):
            pass
        words = []
        while self._peek() in _TYPES:
            words.append(self._advance())
        if not words:
            tag = self.take(*_TAGS)
            kind = self._meanings.named_type(f"{tag or ''} {self._advance()}".strip())
        elif (name := " ".join(sorted(words, key=_is_after_sign))) in _TYPES:
            kind = Type(*_TYPES[name], cast=True, is_float=name in ("float", "double"))
        else:
            raise OptionError(f"{quoted(name)} is not a type such as `int` or `unsigned char`")
        while self.take("*"):
            kind = Type(4, False, kind, cast=True)
        self._expect(closer)
        return kind

    def _primary(self) -> Term:
        token = self._advance()
        if not token:
            raise OptionError(f"a value is missing after {quoted(self._tokens[-1])}")
        if token == "(":
            return self._up_to(")")
        if token == "::":
            return self._meanings.qualified("", self._advance())
        if self.take("::"):
            return self._meanings.qualified(token, self._advance())
        if token == "screen" and not self._meanings.is_local(token) and self.take("["):
            return self._screen()
        if token[0] == "'":
            return terms.number(_character(token))
        if match := _FLOAT.fullmatch(token):
            return floats.literal(float(match[1]), 4 if match[2] else 0)
        if token[0].isdigit():
            return _number(token)
        if _NAME.match(token):
            return self._meanings.name(token)
        advice = "; a character goes in single quotes, as in 'a'" if token == '"' else ""
        raise OptionError(f"expected a value, not {quoted(token)}{advice}")

    def _screen(self) -> Term:
        row = self._up_to("]")
        if not self.take("["):  # then it is the program's own `screen`, if it has one
            return self._meanings.subscript(self._meanings.name("screen"), row)
        column = self._up_to("]")
        names.require_cells(self._rom)
        return names.screen_cell(row, column, self.take(*names.CELL_PARTS) or ".char")


def _is_after_sign(word: str) -> bool:
    """GCC writes `long unsigned int`."""
    return word not in ("signed", "unsigned")


def _number(token: str) -> Term:
    match = _NUMBER.fullmatch(token.lower().replace("_", ""))
    if not match:
        raise OptionError(f"{quoted(token)} is not a number such as 42, 0x2a, 0b101 or 1.5")
    digits = match[1]
    if len(digits) > 66:
        raise OptionError(f"{quoted(token)} does not fit in 64 bits")
    term = terms.number(int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0))
    return terms.convert(term, Type(term.type.size, False, cast=True)) if match[2] else term


def _character(token: str) -> int:
    inside = token[1:-1]
    if len(inside) == 1 and (inside.isascii() or inside in CODES):
        return ord(inside) if inside.isascii() else CODES[inside]
    if inside[:1] == "\\" and inside[1:] in _ESCAPES:
        return _ESCAPES[inside[1:]]
    if match := re.fullmatch(r"\\(?:x([0-9a-fA-F]{1,2})|([0-3]?[0-7]{1,2}))", inside):
        return int(match[1], 16) if match[1] else int(match[2], 8)
    raise OptionError(f"{quoted(token)} is not one character in quotes, such as 'a' or '\\n'")
