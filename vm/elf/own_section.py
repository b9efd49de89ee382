"""The section that marks an ELF file as a ROM: its version, checksum, machine and sources.

docs/internals/rom-format.md gives the layout.
"""

import json
import struct
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from vm.base.errors import RomError
from vm.isa import EXTENSIONS, in_order
from vm.machines import MACHINES
from vm.machines.description import Description
from vm.machines.tick32 import TICK32

NAME = ".tick32"
MAGIC = b"TICK32\0\0"
FORMAT_VERSION = 2
_HEADER = struct.Struct("<8sII")  # magic, version, checksum
_CHECKSUM_OFFSET = 12


class Own(NamedTuple):
    sources: Mapping[str, str]
    files: frozenset[str]  # `Rom.own_files`
    machine: Description
    extensions: str


def pack(own: Own) -> bytes:
    """The section, in the oldest version that can hold it, with its checksum still 0."""
    contents: dict[str, Any] = {"sources": dict(own.sources)}
    if own.files:
        contents["own"] = sorted(own.files)
    version = 1
    if own.machine != TICK32 or own.extensions:
        contents |= {"machine": own.machine.name, "extensions": own.extensions}
        version = 2
    text = json.dumps(contents, sort_keys=True, separators=(",", ":"))
    return _HEADER.pack(MAGIC, version, 0) + text.encode("ascii")


def seal(file: bytearray, offset: int) -> None:
    """Put the finished file's checksum into the section, which is at `offset`."""
    struct.pack_into("<I", file, offset + _CHECKSUM_OFFSET, _checksum(file, offset))


def unpack(file: bytes, offset: int, size: int, name: str) -> Own:
    """Check the file, and give what `pack` was given."""
    magic, version, checksum = _HEADER.unpack_from(file, offset)
    if magic == MAGIC and version > FORMAT_VERSION:
        raise RomError(
            f"{name} has ROM format version {version}, and this Tick32 reads up to version "
            f"{FORMAT_VERSION}; upgrade Tick32, or assemble the source again"
        )
    if magic != MAGIC or checksum != _checksum(file, offset):
        raise RomError(
            f"{name} is corrupted, or another tool has changed it: its checksum does not match; "
            "copy or assemble it again"
        )
    contents = json.loads(file[offset + _HEADER.size : offset + size])
    sources = {str(source): str(text) for source, text in contents["sources"].items()}
    machine, extensions = contents.get("machine", TICK32.name), contents.get("extensions", "")
    if machine not in MACHINES or not set(extensions) <= set(EXTENSIONS):
        raise RomError(f"{name} needs a machine or an extension that this Tick32 lacks; upgrade it")
    files = frozenset(map(str, contents.get("own", ())))
    return Own(sources, files, MACHINES[machine], in_order(extensions))


def _checksum(file: bytes | bytearray, offset: int) -> int:
    """CRC-32 of the whole file but for the checksum itself."""
    view, place = memoryview(file), offset + _CHECKSUM_OFFSET
    return zlib.crc32(view[place + 4 :], zlib.crc32(view[:place]))
