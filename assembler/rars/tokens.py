"""A RARS line as tokens that remember their columns, and its operands without their commas.

Substitution works on these tokens and never on text, so a message points into the line as typed.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from assembler.syntax.lexer import Span, Statement, is_word
from vm.isa import REGISTERS


class Token(NamedTuple):
    text: str
    bounds: tuple[int, int]
    spaced: bool = True  # something separates it from the token before


Operand = list[Token]
Statements = Iterator[Statement]  # in GNU syntax: what one RARS line becomes


def tokens_of(statement: Statement) -> list[Token]:
    ends = [-1, *(end for _, end in statement.bounds)]
    return [
        Token(text, bounds, end < bounds[0])
        for text, bounds, end in zip(statement.tokens, statement.bounds, ends, strict=False)
    ]


def texts(tokens: Iterable[Token]) -> list[str]:
    return [token.text for token in tokens]


def in_place_of(old: Token, new: Sequence[Token]) -> list[Token]:
    return [
        Token(token.text, old.bounds, token.spaced if index else old.spaced)
        for index, token in enumerate(new)
    ]


def made_up(near: Token, text: str) -> list[Token]:
    """Tokens that the source does not have, given with spaces between them."""
    return [Token(part, near.bounds) for part in text.split()]


def is_register(operand: Sequence[Token]) -> bool:
    return len(operand) == 1 and operand[0].text.lower() in REGISTERS


class Rewritten(Statement):
    """A statement on the line of `source`, with other tokens and no labels."""

    __slots__ = ()

    def __init__(self, source: Statement, tokens: Sequence[Token]) -> None:
        super().__init__(source.line._replace(text=""), source.via, source.order)
        self.line = source.line
        self.tokens = texts(tokens)
        self._bounds = [token.bounds for token in tokens]


def span_of(source: Statement, *tokens: Token) -> Span:
    return Span(Rewritten(source, tokens), 0, len(tokens))


def gnu_statement(source: Statement, name: Token, operands: Iterable[Operand]) -> Statement:
    tokens = [name]
    for operand in operands:
        if len(tokens) > 1:
            tokens.append(Token(",", operand[0].bounds))
        tokens += operand
    return Rewritten(source, tokens)


def split_operands(tokens: Sequence[Token]) -> list[Operand]:
    """Commas and spaces both separate, and any number of them is one separator."""
    operands: list[Operand] = []
    after_comma = False
    for index, token in enumerate(tokens):
        if token.text == ",":
            after_comma = True
            continue
        if not operands or _starts_operand(operands[-1], tokens[index : index + 2], after_comma):
            operands.append([])
        operands[-1].append(token)
        after_comma = False
    return operands


def _starts_operand(operand: Operand, coming: Sequence[Token], after_comma: bool) -> bool:
    token, last = coming[0], operand[-1].text
    if last == "(" or token.text == ")":
        return False
    if is_register(operand):
        return True
    if token.text == "(" and is_register(coming[1:]):
        return False  # `4 (sp)`, and even `4, (sp)`
    if after_comma:
        return True
    if not (is_word(last) or last == ")"):
        return False
    if token.text in ("-", "+", "~", "%"):  # `1 -2` is two values, and `1 - 2` is one
        return token.spaced and len(coming) > 1 and not coming[1].spaced
    return is_word(token.text)
