"""Floating-point numbers, rounded once from the digits as written to the nearest value."""

import re
from fractions import Fraction
from typing import NamedTuple

from assembler.advice import fixes
from assembler.advice.hints import stray_character, unexpected
from assembler.diagnostics import Help, Report, StatementError
from assembler.syntax.lexer import Span


class _Precision(NamedTuple):
    fraction_bits: int
    bias: int
    largest: str


_PRECISIONS = {4: _Precision(23, 127, "3.4e38"), 8: _Precision(52, 1023, "1.8e308")}
# GNU `as` lets a letter after a 0 say what kind of number follows, as in `0f1.5`.
_DECIMAL = re.compile(r"(?:0[fdr])?(?=\.?\d)(\d*+)\.?(\d*+)(?:e([-+]?\d++))?", re.A)
_HEXADECIMAL = re.compile(r"0x(?=\.?[\da-f])([\da-f]*+)\.?([\da-f]*+)p([-+]?\d++)", re.A)
_DIGITS = 800  # a value halfway between two doubles has at most 768 that count
_FAR = 5000  # times the base to this power, any such digits are beyond a double


def float_bits(span: Span, size: int, report: Report) -> int:
    """The bits of a `.float`, whose `size` is 4, or of a `.double`."""
    precision, name = _PRECISIONS[size], span.statement.name.text
    text = " ".join(span.tokens).lower().replace("- ", "-").replace("+ ", "+")
    text = re.sub(r"(?<=[ep]) (?=[-+])", "", text)
    sign = text.startswith("-") << 8 * size - 1
    text = text[text.startswith(("-", "+")) :]
    infinity = 2 * precision.bias + 1 << precision.fraction_bits
    if text in ("inf", "infinity"):
        return sign | infinity
    if text == "nan":  # as in GNU `as`, with every bit set
        return sign | (1 << 8 * size - 1) - 1
    value = _value(text, span)
    bits = _nearest(value, precision)
    if bits >= infinity:
        message = (
            f"this number does not fit in `{name}`, whose largest is about {precision.largest}"
        )
        help = "use `.double`, or write `inf`" if size == 4 else "for infinity, write `inf`"
        raise span.error("out-of-range", message, help)
    if value and not bits:
        report.add(
            span.warning("out-of-range", f"this number is too small for `{name}`, so it is 0")
        )
    return sign | bits


def _value(text: str, span: Span) -> Fraction:
    match = _DECIMAL.fullmatch(text) or _HEXADECIMAL.fullmatch(text)
    if not match:
        raise _not_a_float(text, span)
    whole, fraction, written = match.groups("0")
    radix, base, per_digit = (10, 10, 1) if match.re is _DECIMAL else (16, 2, 4)
    # An absurd literal must stay cheap, so only the digits that can matter are kept.
    digits = (whole + fraction).lstrip("0")
    kept = digits[:_DIGITS] + "1" * bool(digits[_DIGITS:].strip("0"))
    exponent = int(written.lstrip("+-0")[:12] or "0") * (-1 if written[0] == "-" else 1)
    exponent += (len(digits) - len(kept) - len(fraction)) * per_digit
    return int(kept or "0", radix) * Fraction(base) ** max(-_FAR, min(exponent, _FAR))


def _nearest(value: Fraction, precision: _Precision) -> int:
    """A tie goes to the even neighbour, and a carry out of the fraction into the exponent."""
    if not value:
        return 0
    power = value.numerator.bit_length() - value.denominator.bit_length()
    power = max(power - (value < Fraction(2) ** power), 1 - precision.bias)
    steps = round(value / Fraction(2) ** (power - precision.fraction_bits))
    return (power + precision.bias - 1 << precision.fraction_bits) + steps


def _not_a_float(text: str, span: Span) -> StatementError:
    if not text:
        return unexpected(span, "a number")
    help: Help = "write a plain number, such as 1.5, -2 or 6.02e23: there are no names or sums here"
    if re.fullmatch(r"0x[\da-f]+", text):
        help = "to give the bits themselves, use `.word` or `.dword`; for the number, add `p0`"
    elif text[-1] in "fd" and _DECIMAL.fullmatch(text[:-1]):
        help = fixes.instead(span, f"leave out the `{text[-1]}`: write `{span.text[:-1]}`")
    message = f"`{span.text}` is not a floating-point number"
    return stray_character(span) or span.error("bad-number", message, help)
