"""The parts of a program, as an ELF file holds them."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from vm.machines.description import Description


class Segment(NamedTuple):
    """What the loader copies: `data` at `address`, then zeros up to `size`."""

    address: int
    data: bytes
    size: int


class Section(NamedTuple):
    """A named part of the loaded image. Its bytes are in the segments."""

    name: str
    address: int
    size: int
    kind: Literal["code", "rodata", "data", "bss"]
    alignment: int = 4

    @property
    def end(self) -> int:
        return self.address + self.size


class ElfSymbol(NamedTuple):
    name: str
    value: int  # unsigned
    kind: Literal["code", "data", "constant"]
    is_global: bool = False
    size: int = 0
    file: str = ""  # the source that a local symbol belongs to


class SourceLine(NamedTuple):
    """The `size` bytes at `address` came from this line."""

    address: int
    size: int
    file: str
    line: int


class Contents(NamedTuple):
    """All that is written to a ROM's file."""

    entry: int
    segments: tuple[Segment, ...]
    sections: tuple[Section, ...]
    symbol_table: tuple[ElfSymbol, ...]
    lines: tuple[SourceLine, ...]
    sources: Mapping[str, str]
    own_files: frozenset[str]
    machine: Description
    extensions: str
