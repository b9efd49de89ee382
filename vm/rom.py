"""A program, ready to load: its bytes, its symbols and where each instruction came from."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType

from vm.base.diagnostics import Location
from vm.base.errors import OptionError, RomError
from vm.base.files import write_whole
from vm.base.spelling import did_you_mean
from vm.elf.parts import Contents, ElfSymbol, Section, Segment, SourceLine
from vm.machines.description import Description, Hardware, hardware_of
from vm.machines.tick32 import TICK32

_JUMP = re.compile(r"\b(?:j|b(?:eq|ne|[lg][te])[uz]?)[ \t]+(\w[^#;\n]*)")  # and its operands


def is_library_name(file: str) -> bool:
    return file.startswith("lib/") and file.endswith(".inc")


def has_global_main(rom: "Rom") -> bool:
    """Venus starts there, and lets it return."""
    return any(symbol.name == "main" and symbol.is_global for symbol in rom.symbol_table)


@dataclass(frozen=True, eq=False, repr=False)
class Rom:
    entry: int
    segments: tuple[Segment, ...]
    sections: tuple[Section, ...] = ()
    symbol_table: tuple[ElfSymbol, ...] = ()
    # Called on first use, because reading DWARF is slow and most runs never need it.
    read_lines: Callable[[], Iterable[SourceLine]] = tuple
    sources: Mapping[str, str] = field(default_factory=dict)  # text, by SourceLine.file
    own_files: frozenset[str] = frozenset()  # the program's own, in a folder that it calls lib
    services: bool = True  # it is from our assembler: SERVICES and floating point start on
    ram_wanted: int = 0  # bytes of RAM that its linker script counts on
    machine: Description = TICK32
    extensions: str = ""  # that its source uses, or that a foreign file declares: some of ACDF
    name: str = "program"  # for titles and messages; not saved
    folder: str = ""  # of the file that this was read from, where its sources may be; not saved
    file_bytes: bytes | None = None  # the file that this was read from, if any
    # For a bundled game: finds an earlier release of it, by its identity.
    find_release: "Callable[[str], Rom | None] | None" = None

    def __repr__(self) -> str:
        return f"<Rom {self.name} {self.identity}>"

    def for_machine(self, machine: Description) -> "Rom":
        """The same bytes, to run on `machine`. Saved, one of our ROMs remembers the change."""
        if machine == self.machine:
            return self
        if self.services and machine.layout != self.machine.layout:
            raise RomError(
                f"{self.name} was assembled for {self.machine.name}, and {machine.name} has other "
                f"addresses; use `--machine {self.machine.name}`, or assemble the source again"
            )
        return replace(self, machine=machine, file_bytes=None if self.services else self.file_bytes)

    def as_recorded(self, identity: str | None) -> "Rom":
        """The release of a bundled game that a recording was made with; or else this ROM."""
        if identity is None or self.find_release is None or identity == self.identity:
            return self
        return self.find_release(identity) or self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the ROM as an ELF file."""
        write_whole(path, self.file_contents())

    def file_contents(self) -> bytes:
        from vm.elf.writer import write_elf  # here, since most runs save nothing

        return self.file_bytes or write_elf(
            Contents(*(getattr(self, part) for part in Contents._fields))
        )

    @cached_property
    def identity(self) -> str:
        """A hash of the entry and of what is loaded, so editing a comment keeps it."""
        import hashlib

        digest = hashlib.sha256(self.entry.to_bytes(4, "little"))
        for address, data, size in sorted(self.segments):
            for number in (address, len(data), size):
                digest.update(number.to_bytes(4, "little"))
            digest.update(data)
        return digest.hexdigest()[:16]

    @cached_property
    def hardware(self) -> Hardware:
        return hardware_of(self.machine, self.extensions)

    @cached_property
    def end(self) -> int:
        """The address after the last segment."""
        return max((segment.address + segment.size for segment in self.segments), default=0)

    @cached_property
    def symbols(self) -> Mapping[str, int]:
        """Labels and constants by name. A name that is local to several files is left out."""
        return MappingProxyType(
            {name: found[0].value for name, found in self._by_name.items() if len(found) == 1}
        )

    def find_symbol(self, name: str) -> ElfSymbol:
        """The symbol called `name`, or an error that says why there is not exactly one."""
        found = self._by_name.get(name, [])
        if len(found) == 1:
            return found[0]
        if found:
            places = " and ".join(symbol.file or f"0x{symbol.value:08x}" for symbol in found)
            raise OptionError(
                f"`{name}` is ambiguous: it is defined in {places}; mark the one you mean `.globl`"
            )
        question = did_you_mean(name, self._by_name)
        raise OptionError(f"{self.name} has no symbol `{name}`{question and '; '}{question}")

    def is_library(self, file: str) -> bool:
        return is_library_name(file) and file not in self.own_files

    def section_at(self, address: int) -> Section | None:
        return next((s for s in self.sections if s.address <= address < s.end), None)

    def label_at(self, address: int) -> str | None:
        """`label` or `label+offset` for an address in one of the ROM's sections."""
        section = self.section_at(address)
        position = bisect_right(self._labels, address, key=lambda symbol: symbol.value)
        if section is None or position == 0 or self._labels[position - 1].value < section.address:
            return None
        label = self._labels[position - 1]
        return label.name if label.value == address else f"{label.name}+{address - label.value}"

    @cached_property
    def lines(self) -> tuple[SourceLine, ...]:
        """The line table, by address."""
        return tuple(sorted(self.read_lines()))

    def line_at(self, address: int) -> SourceLine | None:
        position = bisect_right(self.lines, address, key=lambda line: line.address)
        line = self.lines[position - 1] if position else None
        return line if line and address < line.address + line.size else None

    def locate(self, address: int) -> Location:
        """The source line of the instruction at `address`, as far as the ROM knows it."""
        if line := self.line_at(address):
            return Location(line.file, line.line, text=self.text_of(line), address=address)
        return Location(self.name, address=address)

    def name_address(self, address: int) -> str:
        label = self.label_at(address)
        return f"0x{address:08x}" + (f" <{label}>" if label else "")

    def is_code(self, address: int) -> bool:
        section = self.section_at(address)
        return section is not None and section.kind == "code"

    def text_of(self, line: SourceLine) -> str | None:
        """The line as it was typed, if the ROM carries its source."""
        rows = self._source_rows.get(line.file, [])
        return rows[line.line - 1] if 0 < line.line <= len(rows) else None

    @cached_property
    def _source_rows(self) -> dict[str, list[str]]:
        return {file: text.split("\n") for file, text in self.sources.items()}

    @cached_property
    def _by_name(self) -> dict[str, list[ElfSymbol]]:
        """For each name its global symbol, or else one local for each different value."""
        by_name: dict[str, list[ElfSymbol]] = {}
        for symbol in sorted(self.symbol_table, key=lambda symbol: not symbol.is_global):
            found = by_name.setdefault(symbol.name, [])
            if not any(other.is_global or other.value == symbol.value for other in found):
                found.append(symbol)
        return by_name

    @cached_property
    def _labels(self) -> list[ElfSymbol]:
        labels = (symbol for symbol in self.symbol_table if symbol.kind != "constant")
        jumps = (jump for text in self.sources.values() for jump in _JUMP.findall(text))
        inner = {jump.replace(",", " ").split()[-1] for jump in jumps}
        # At one address the last wins: a routine, say, over a marker or over its own first loop.
        return sorted(labels, key=lambda s: (s.value, s.size > 0, s.is_global, s.name not in inner))
