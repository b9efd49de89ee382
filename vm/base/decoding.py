"""Text files as people save them: any common encoding, any line ends."""

import codecs

_SAMPLE_BYTES = 4096
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode_text(data: bytes) -> str:
    """The text in `data`, with every line end as `\\n`. It never fails."""
    if encoding := _wide_encoding(data):
        return normalize_text(data.decode(encoding, errors="replace"))
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return normalize_text(data.decode("utf-8"))
    except UnicodeDecodeError:
        # Line by line, so that one pasted Latin-1 comment does not garble the UTF-8 strings.
        return normalize_text("".join(map(_decode_line, data.splitlines(keepends=True))))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")


def normalize_text(text: str) -> str:
    """`text` with `\\n` line ends, and without a byte order mark or a DOS end-of-file mark."""
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows as a zero byte on one side of each ASCII character.
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if len(data) % 2 or abs(even - odd) * 8 <= len(sample):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"
