"""Write a ROM's line table as DWARF 3, which every debugger reads."""

import struct
from collections.abc import Sequence

from vm.base import leb128
from vm.elf.parts import SourceLine

_VERSION = 3
_COMPILE_UNIT = 0x11
_ASSEMBLY_LANGUAGE = 0x8001  # DW_LANG_Mips_Assembler, which GNU `as` uses for every CPU
# (attribute, form): stmt_list, low_pc, high_pc, name, producer, language
_ATTRIBUTES = (0x10, 0x06, 0x11, 0x01, 0x12, 0x01, 0x03, 0x08, 0x25, 0x08, 0x13, 0x05)
_OPERAND_COUNTS = (0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1)  # of the standard opcodes
_COPY, _ADVANCE_PC, _ADVANCE_LINE, _SET_FILE = b"\1", b"\2", b"\3", b"\4"
_END_SEQUENCE, _SET_ADDRESS = b"\0\1\1", b"\0\5\2"


def debug_sections(lines: Sequence[SourceLine]) -> dict[str, bytes]:
    """The sections by name, for `lines` in order of address."""
    if not lines:
        return {}
    files = list(dict.fromkeys(line.file for line in lines))
    end = lines[-1].address + lines[-1].size
    unit = struct.pack("<HIBBIII", _VERSION, 0, 4, 1, 0, lines[0].address, end)
    unit += files[0].encode() + b"\0vmasm\0" + struct.pack("<H", _ASSEMBLY_LANGUAGE)
    return {
        ".debug_info": _with_length(unit),
        ".debug_abbrev": bytes([1, _COMPILE_UNIT, 0, *_ATTRIBUTES, 0, 0, 0]),
        ".debug_line": _with_length(_line_header(files) + _line_program(lines, files)),
    }


def _with_length(data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + data


def _line_header(files: list[str]) -> bytes:
    # Address step, is_stmt, then a line base and range for the special opcodes, which go unused.
    header = bytes([1, 1, 0, 1, len(_OPERAND_COUNTS) + 1, *_OPERAND_COUNTS])
    header += b"\0"  # no folders: each name is a whole relative path
    header += b"".join(file.encode() + b"\0\0\0\0" for file in files) + b"\0"
    return struct.pack("<H", _VERSION) + _with_length(header)


def _line_program(lines: Sequence[SourceLine], files: list[str]) -> bytes:
    numbers = {file: number for number, file in enumerate(files, 1)}
    program = bytearray()
    end, file, row = None, 1, 1
    for line in lines:
        if line.address != end:
            program += _END_SEQUENCE if program else b""
            program += _SET_ADDRESS + struct.pack("<I", line.address)
            file, row = 1, 1
        if numbers[line.file] != file:
            program += _SET_FILE + leb128.signed(numbers[line.file])
        program += _ADVANCE_LINE + leb128.signed(line.line - row) + _COPY
        program += _ADVANCE_PC + leb128.signed(line.size)
        end, file, row = line.address + line.size, numbers[line.file], line.line
    return bytes(program) + _END_SEQUENCE
