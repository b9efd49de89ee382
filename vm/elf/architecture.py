"""How an ELF file declares its extensions: by flags in its header, and in `.riscv.attributes`."""

import re
import struct
from collections.abc import Iterable

from vm.isa import FLOAT_CSRS, decode, in_order

SECTION = ".riscv.attributes"
_COMPRESSED, _FLOAT_ABI, _SINGLE_ABI, _DOUBLE_ABI = 0x1, 0x6, 0x2, 0x4
_VERSIONED = {"A": "_a2p1", "F": "_f2p2", "D": "_d2p2", "C": "_c2p0"}  # in the standard's order
_ARCHITECTURE = re.compile(rb"\x05rv32([a-z0-9_]{1,4096})\0")
_MEANS = {"a": "A", "f": "F", "d": "D", "c": "C", "g": "AD", "zaamo": "A", "zalrsc": "A"}


def flags_for(extensions: str) -> int:
    abi = _DOUBLE_ABI if "D" in extensions else _SINGLE_ABI if "F" in extensions else 0
    return abi | _COMPRESSED * ("C" in extensions)


def attributes_for(extensions: str) -> bytes:
    """Tells objdump and GDB which extensions to decode."""
    more = "".join(name for letter, name in _VERSIONED.items() if letter in extensions)
    architecture = f"\5rv32i2p1_m2p0{more}_zicsr2p0_zifencei2p0\0".encode()
    vendor = b"riscv\0\1" + struct.pack("<I", 5 + len(architecture)) + architecture
    return b"A" + struct.pack("<I", 4 + len(vendor)) + vendor


def foreign_extensions(flags: int, attributes: bytes, code: Iterable[bytes]) -> str:
    """What a file from another tool gets: all that it declares, or else nothing.

    The first release refused only compressed code. So any other file stays RV32IM, with the same
    `misa` and the same traps, unless it has both a float ABI and code that needs a float unit.
    """
    abi = flags & _FLOAT_ABI
    if not flags & _COMPRESSED and not (abi and any(map(_uses_floats, code))):
        return ""
    letters = "C" * (flags & _COMPRESSED) + {0: "", _SINGLE_ABI: "F"}.get(abi, "D")
    if found := _ARCHITECTURE.search(attributes):
        # A long name runs to the next underscore. Single letters may be packed: `imac`, `i2p1`.
        names = re.findall(r"[sxz][a-z]+|[a-z]", re.sub(r"\d+(p\d+)?", "", found[1].decode()))
        letters += "".join(_MEANS.get(name, "") for name in names)
    return in_order(letters)


def _uses_floats(code: bytes) -> bool:
    words = {word for (word,) in struct.iter_unpack("<I", code[: len(code) & ~3])}
    ops = (decode(word, "DF") for word in words)
    return any(op.extension or op.csr in FLOAT_CSRS.values() for op in ops)
