"""A hover as text for an editor. Much of it is the user's own, and must stay only text."""

import re
from collections.abc import Sequence

from host.language.hover import Hover

_CODE = re.compile(r"((?<!`)`[^`\n]+`(?!`))")
# No more is escaped than must be, since Neovim shows the backslashes. `a * b < c` is safe as it is.
_MARKUP = re.compile(
    r"[\\`\[\]]|(?<! )[*~]|[*~](?! )|<(?![ =])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])"
)
_BLOCK_MARK = re.compile(r"(?m)^(?=[-+=#>|])|(?<=^\d)(?=[.)])|(?<=^\d\d)(?=[.)])")


def as_markdown(hover: Hover) -> str:
    paragraphs = [_escaped(paragraph).replace("\n", "  \n") for paragraph in hover.paragraphs]
    return "\n\n".join([_fenced(hover.title, "tick32"), *paragraphs, *map(_fenced, _tables(hover))])


def as_plain_text(hover: Hover) -> str:
    return "\n\n".join([hover.title, *hover.paragraphs, *_tables(hover)])


def in_cycles(cost: str) -> str:
    return cost and f"{cost} cycle{'s' * (cost != '1')}"


def _tables(hover: Hover) -> list[str]:
    made = [(f"{it.address:08x}", it.bytes, it.text, in_cycles(it.cycles)) for it in hover.made]
    fields = list(zip(*hover.fields, strict=True))
    return [_aligned(rows) for rows in (made, fields) if rows]


def _aligned(rows: Sequence[tuple[str, ...]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _escaped(paragraph: str) -> str:
    pieces = _CODE.split(paragraph)
    pieces[::2] = [_MARKUP.sub(r"\\\g<0>", words) for words in pieces[::2]]
    return _BLOCK_MARK.sub(r"\\", "".join(pieces))


def _fenced(code: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"
