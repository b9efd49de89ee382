"""A Rom as an ELF32 RISC-V executable. The same Rom always gives the same bytes."""

import struct
from bisect import bisect_right
from itertools import groupby

from vm.elf import architecture, own_section
from vm.elf.dwarf import debug_sections
from vm.elf.parts import Contents, ElfSymbol, Section

_FILE_HEADER = struct.Struct("<16sHHIIIIIHHHHHH")
_PROGRAM_HEADER = struct.Struct("<8I")
_SECTION_HEADER = struct.Struct("<10I")
_SYMBOL = struct.Struct("<IIIBBH")
_IDENTITY = b"\x7fELF\1\1\1"  # 32 bits, little-endian, version 1
_EXECUTABLE, _RISCV = 2, 243
_LOAD, _READ_WRITE_EXECUTE = 1, 7
_PROGBITS, _SYMTAB, _STRTAB, _NOBITS, _ATTRIBUTES = 1, 2, 3, 8, 0x70000003
_WRITE, _ALLOC, _EXECUTE = 1, 2, 4
_FLAGS = {
    "code": _ALLOC | _EXECUTE,
    "rodata": _ALLOC,
    "data": _ALLOC | _WRITE,
    "bss": _ALLOC | _WRITE,
}
_NOTYPE, _OBJECT, _FUNC, _FILE, _GLOBAL = 0, 1, 2, 4, 0x10
_ABSOLUTE = 0xFFF1


class _Strings:
    def __init__(self) -> None:
        self.data = bytearray(1)

    def add(self, text: str) -> int:
        offset = len(self.data)
        self.data += text.encode() + b"\0"
        return offset


class _File:
    def __init__(self, reserved: int) -> None:
        self.data = bytearray(reserved)
        self.names = _Strings()
        self.headers = [bytes(_SECTION_HEADER.size)]

    def append(self, data: bytes | bytearray, address: int = 0) -> int:
        """Add `data` at an offset that is aligned as `address` is."""
        self.data += bytes((address - len(self.data)) % 4)
        self.data += data
        return len(self.data) - len(data)

    def header(self, name: str, *fields: int) -> None:
        self.headers.append(_SECTION_HEADER.pack(self.names.add(name), *fields))

    def section(self, name: str, kind: int, data: bytes | bytearray) -> int:
        """Add a section that is not loaded, and give its offset."""
        offset = self.append(data)
        self.header(name, kind, 0, 0, offset, len(data), 0, 0, 1, 0)
        return offset


def write_elf(rom: Contents) -> bytes:
    file = _File(_FILE_HEADER.size + _PROGRAM_HEADER.size * len(rom.segments))
    _write_image(file, rom)
    file.section(architecture.SECTION, _ATTRIBUTES, architecture.attributes_for(rom.extensions))
    for name, data in debug_sections(rom.lines).items():
        file.section(name, _PROGBITS, data)
    own = own_section.Own(rom.sources, rom.own_files, rom.machine, rom.extensions)
    own_offset = file.section(own_section.NAME, _PROGBITS, own_section.pack(own))
    _write_symbols(file, rom)
    # The table of section names holds its own name.
    file.section(".shstrtab", _STRTAB, file.names.data + b".shstrtab\0")
    table = file.append(b"".join(file.headers))
    _FILE_HEADER.pack_into(
        file.data, 0, _IDENTITY, _EXECUTABLE, _RISCV, 1, rom.entry, _FILE_HEADER.size, table,
        architecture.flags_for(rom.extensions), _FILE_HEADER.size,
        _PROGRAM_HEADER.size, len(rom.segments),
        _SECTION_HEADER.size, len(file.headers), len(file.headers) - 1,
    )  # fmt: skip
    own_section.seal(file.data, own_offset)
    return bytes(file.data)


def _write_image(file: _File, rom: Contents) -> None:
    offsets = []
    for index, (address, data, size) in enumerate(rom.segments):
        offsets.append(file.append(data, address))
        _PROGRAM_HEADER.pack_into(
            file.data, _FILE_HEADER.size + index * _PROGRAM_HEADER.size,
            _LOAD, offsets[-1], address, address, len(data), size, _READ_WRITE_EXECUTE, 4,
        )  # fmt: skip
    for name, address, size, kind, alignment in rom.sections:
        offset = next(
            offset + min(address - segment.address, len(segment.data))
            for offset, segment in zip(offsets, rom.segments, strict=True)
            if segment.address <= address <= segment.address + segment.size
        )
        contents = _NOBITS if kind == "bss" else _PROGBITS
        file.header(name, contents, _FLAGS[kind], address, offset, size, 0, 0, alignment, 0)


def _write_symbols(file: _File, rom: Contents) -> None:
    names = _Strings()
    sections = sorted(enumerate(rom.sections, 1), key=lambda pair: pair[1].address)
    entries = [bytes(_SYMBOL.size)]
    local = sorted((s for s in rom.symbol_table if not s.is_global), key=lambda s: s.file)
    for source, symbols in groupby(local, key=lambda symbol: symbol.file):
        entries.append(_SYMBOL.pack(names.add(source), 0, 0, _FILE, 0, _ABSOLUTE))
        entries += [_symbol(symbol, names, sections) for symbol in symbols]
    first_global = len(entries)
    entries += [_symbol(symbol, names, sections) for symbol in rom.symbol_table if symbol.is_global]
    table = b"".join(entries)
    offset, strings = file.append(table), len(file.headers) + 1
    file.header(".symtab", _SYMTAB, 0, 0, offset, len(table), strings, first_global, 4, 16)
    file.section(".strtab", _STRTAB, names.data)


def _symbol(symbol: ElfSymbol, names: _Strings, sections: list[tuple[int, Section]]) -> bytes:
    index, kind = _ABSOLUTE, {"constant": _NOTYPE, "data": _OBJECT, "code": _FUNC}[symbol.kind]
    position = bisect_right(sections, symbol.value, key=lambda pair: pair[1].address)
    if symbol.kind != "constant" and position:
        index, section = sections[position - 1]
        if section.kind == symbol.kind == "code" and not symbol.size:
            kind = _NOTYPE  # a plain label: a debugger must not look for a prologue after it
    info = kind | _GLOBAL * symbol.is_global
    return _SYMBOL.pack(names.add(symbol.name), symbol.value, symbol.size, info, 0, index)
