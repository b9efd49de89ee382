"""Read a program's DWARF with pyelftools, a file at a time and only when it is asked for."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from host.debugger.engine.c.dwarf_types import (
    Entry,
    TypeReader,
    holder_of,
    linked,
    name_of,
    own,
    tag_of,
)
from host.debugger.engine.c.model import (
    CBlock,
    CompiledFile,
    CType,
    Declared,
    OptimizedOut,
    Residence,
)
from vm.base.units import MIB
from vm.rom import Rom

_LARGEST = 64 * MIB  # of all the tables, once they are decompressed
_BLOCKS = ("subprogram", "inlined_subroutine", "lexical_block")
_NAMED_TYPES = ("typedef", "structure_type", "union_type", "enumeration_type")
_INDEX = CType("int", "int", 4, signed=True)


class _MadeStep(NamedTuple):
    op_name: str
    args: tuple[int, ...] = ()
    offset: int = -1


class CProgram:
    """pyelftools fails in many ways on damaged tables. What they describe then has no variables."""

    def __init__(self, rom: Rom) -> None:
        self._rom = rom
        self._files: dict[int, CompiledFile] = {}
        self._rules: dict[int, tuple[int, int]] = {}

    def file_at(self, pc: int) -> CompiledFile | None:
        found = (unit for unit, spans in self._units if any(pc in span for span in spans))
        return next(map(self._file, found), None)

    def files(self, pc: int | None = None) -> Iterator[CompiledFile]:
        """All of them, but first the one that holds pc."""
        if here := None if pc is None else self.file_at(pc):
            yield here
        yield from (file for unit, _ in self._units if (file := self._file(unit)) is not here)

    def entry_sp_rule(self, pc: int) -> tuple[int, int]:
        """The register and the offset whose sum is what sp was when the function began."""
        if pc not in self._rules:
            with suppress(Exception):
                table = next(entry for span, entry in self._unwinding if pc in span).get_decoded()
                rule = [row for row in table.table if row["pc"] <= pc][-1]["cfa"]
                self._rules[pc] = int(rule.reg), int(rule.offset)
        if pc not in self._rules:
            raise OptimizedOut
        return self._rules[pc]

    @cached_property
    def _dwarf(self) -> Any:
        if self._rom.services or self._rom.file_bytes is None:  # our assembler writes only lines
            return None
        from elftools.elf.elffile import ELFFile

        elf: Any = ELFFile(io.BytesIO(self._rom.file_bytes))
        tables = [part for part in elf.iter_sections() if part.name.startswith((".debug_", ".eh_"))]
        if sum(table.data_size for table in tables) > _LARGEST:
            return None
        return elf.get_dwarf_info(relocate_dwarf_sections=False, follow_links=False)

    @cached_property
    def _units(self) -> list[tuple[Any, list[range]]]:
        units = []
        with suppress(Exception):
            for unit in self._dwarf.iter_CUs() if self._dwarf else ():
                if (top := unit.get_top_DIE()).has_children:
                    units.append((unit, _UnitReader(unit, self._rom).spans(top)))
        return units

    @cached_property
    def _unwinding(self) -> list[tuple[range, Any]]:
        dwarf = self._dwarf
        entries = [
            *(dwarf.CFI_entries() if dwarf.has_CFI() else ()),
            *(dwarf.EH_CFI_entries() if dwarf.has_EH_CFI() else ()),
        ]
        return [
            (range(start := entry["initial_location"], start + entry["address_range"]), entry)
            for entry in entries
            if getattr(entry, "cie", None)
        ]

    def _file(self, unit: Any) -> CompiledFile:
        if unit.cu_offset not in self._files:
            self._files[unit.cu_offset] = CompiledFile()
            with suppress(Exception):
                self._files[unit.cu_offset] = _UnitReader(unit, self._rom).read()
        return self._files[unit.cu_offset]


class _UnitReader:
    def __init__(self, unit: Any, rom: Rom) -> None:
        self._unit, self._rom, self._top = unit, rom, unit.get_top_DIE()
        self._file = CompiledFile()
        self._families: dict[int, dict[int, list[Entry]]] = {}
        self._types = TypeReader(self._children, self._bound)

    def read(self) -> CompiledFile:
        levels = re.findall(rb" -O(\w*)", own(self._top, "producer", b""))
        self._file.is_optimized = levels[-1:] not in ([], [b"0"])
        self._fill(self._file.top, self._top, self._file.top)
        return self._file

    def spans(self, entry: Entry) -> list[range]:
        low, high = own(entry, "low_pc"), entry.attributes.get("DW_AT_high_pc")
        spans = []
        if (offset := own(entry, "ranges")) is not None:
            rows = self._unit.dwarfinfo.range_lists().get_range_list_at_offset(offset, self._unit)
            spans = [span for span, _ in self._absolute(rows)]
        elif low is not None and high:
            spans = [range(low, high.value + (0 if "addr" in high.form else low))]
        return [span for span in spans if self._rom.is_code(span.start)]  # the linker drops some

    def _absolute(self, rows: list[Any]) -> Iterator[tuple[range, Any]]:
        base = own(self._top, "low_pc", 0)
        for row in rows:
            if hasattr(row, "base_address"):
                base = row.base_address
            else:
                start = 0 if row.is_absolute else base
                yield range(start + row.begin_offset, start + row.end_offset), row

    def _children(self, entry: Entry) -> list[Entry]:
        """Read in order: pyelftools would follow a damaged link to a sibling for ever."""
        if (unit := entry.cu).cu_offset not in self._families:
            family = self._families[unit.cu_offset] = defaultdict(list)
            for child in unit.iter_DIEs():
                if child.tag and (parent := child.get_parent()):
                    family[parent.offset].append(child)
        return self._families[unit.cu_offset][entry.offset]

    def _fill(self, block: CBlock, entry: Entry, function: CBlock) -> None:
        for child in self._members(entry):
            tag = tag_of(child)
            if tag in _BLOCKS:
                self._add_block(block, child, function)
            elif tag in ("variable", "formal_parameter"):
                if name_of(child) and not own(child, "declaration"):
                    block.variables.append(self._variable(child))
            elif tag in _NAMED_TYPES and not own(child, "declaration"):
                kind = self._types.read(child)
                self._file.types.setdefault(kind.name, kind)
                self._file.enumerators |= dict.fromkeys(kind.enumerators, kind)
            elif own(child, "call_tail_call") or own(child, "GNU_tail_call"):
                function.has_tail_calls = True

    def _members(self, entry: Entry) -> list[Entry]:
        """A copy of a function leaves out its statics, and variables of which nothing is left."""
        children = self._children(entry)
        if (origin := linked(entry, "abstract_origin")) is None:
            return children
        copies = {holder_of(child, "name").offset: child for child in children}
        variables = ("variable", "formal_parameter")
        declared = [child for child in self._children(origin) if tag_of(child) in variables]
        ordered = [copies.get(holder_of(child, "name").offset, child) for child in declared]
        return ordered + [child for child in children if child not in ordered]

    def _add_block(self, outer: CBlock, entry: Entry, function: CBlock) -> None:
        tag = tag_of(entry)
        if spans := self.spans(entry):
            block = CBlock(spans, "" if tag == "lexical_block" else name_of(entry) or "?")
            block.frame_base = self._homes(entry, "frame_base")
            # A nested function's code is not within that of the one around it.
            (self._file.top if tag == "subprogram" else outer).blocks.append(block)
            self._fill(block, entry, block if tag == "subprogram" else function)

    def _variable(self, entry: Entry) -> Declared:
        kind, homes = self._types.type_of(entry), self._homes(entry, "location")
        if not homes and (origin := linked(entry, "abstract_origin")):
            homes = self._homes(origin, "location")
        constant = own(holder_of(entry, "const_value"), "const_value")
        if isinstance(constant, int):
            size = min(kind.size, 16)
            constant = (constant % (1 << 8 * size)).to_bytes(size, "little")
        elif isinstance(constant, bytes):  # a string, whose end is not stored
            constant = constant + b"\0" if kind.sort == "array" else None
        is_parameter = tag_of(entry) == "formal_parameter"
        constant = None if constant is None else bytes(constant)
        return Declared(name_of(entry), kind, homes, constant, is_parameter, name_of(self._top))

    def _bound(self, dimension: Entry) -> Declared:
        if "ref" in dimension.attributes["DW_AT_upper_bound"].form:
            return Declared("", _INDEX, self._homes(linked(dimension, "upper_bound"), "location"))
        as_value = _MadeStep("DW_OP_stack_value")
        homes = self._homes(dimension, "upper_bound")
        return Declared("", _INDEX, [Residence(span, [*steps, as_value]) for span, steps in homes])

    def _homes(self, entry: Entry, name: str) -> list[Residence]:
        if (found := own(entry, name)) is None:
            return []
        if not isinstance(found, int):
            return [Residence(None, self._steps(found))]
        self._file.is_optimized = True  # or the compiler would not make lists
        rows = self._unit.dwarfinfo.location_lists().get_location_list_at_offset(found, entry)
        return [Residence(span, self._steps(row.loc_expr)) for span, row in self._absolute(rows)]

    def _steps(self, code: list[int]) -> list[Any]:
        try:
            steps = self._parser.parse_expr(code)
        except KeyError:  # an operation that pyelftools does not know
            return []
        return [self._direct(step) if step.op_name == "DW_OP_addrx" else step for step in steps]

    def _direct(self, step: Any) -> _MadeStep:
        address = self._unit.dwarfinfo.get_addr(self._unit, step.args[0])
        return _MadeStep("DW_OP_addr", (address,), step.offset)

    @cached_property
    def _parser(self) -> Any:
        from elftools.dwarf.dwarf_expr import DWARFExprParser

        return DWARFExprParser(self._unit.structs)
