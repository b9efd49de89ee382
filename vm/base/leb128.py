"""Numbers in WebAssembly and DWARF: seven bits a byte, lowest first, and a top bit for "more"."""

from functools import lru_cache


@lru_cache(maxsize=4096)
def unsigned(number: int) -> bytes:
    data = bytearray()
    while number >= 0x80:
        data.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*data, number])


def signed(number: int) -> bytes:
    """For a positive number, it is a valid unsigned one too."""
    data = bytearray()
    while not -0x40 <= number < 0x40:
        data.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*data, number & 0x7F])
