"""DWARF's entries for types, as CTypes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from host.debugger.engine.c.model import VOID, CType, Declared, Member, Sort, array_of

Entry = Any  # pyelftools's DIE

_KEYWORDS = {"structure_type": "struct", "union_type": "union", "enumeration_type": "enum"}
_QUALIFIERS = {"const_type": "const", "volatile_type": "volatile", "atomic_type": "_Atomic"}
_BOOLEAN, _FLOAT, _SIGNED, _SIGNED_CHAR, _UNSIGNED, _UNSIGNED_CHAR = 2, 4, 5, 6, 7, 8
_SORTS: dict[int, Sort] = {_BOOLEAN: "bool", _FLOAT: "float"}
_SORTS |= dict.fromkeys((_SIGNED, _SIGNED_CHAR, _UNSIGNED, _UNSIGNED_CHAR), "int")
_MOST_ORIGINS = 8


def tag_of(entry: Entry) -> str:
    return str(entry.tag).removeprefix("DW_TAG_")


def own(entry: Entry, name: str, default: Any = None) -> Any:
    found = entry.attributes.get(f"DW_AT_{name}")
    return default if found is None else found.value


def linked(entry: Entry, name: str) -> Entry | None:
    return None if own(entry, name) is None else entry.get_DIE_from_attribute(f"DW_AT_{name}")


def holder_of(entry: Entry, name: str) -> Entry:
    """An inlined copy, or a definition, leaves its name and type to the entry that it follows."""
    for _ in range(_MOST_ORIGINS):
        origin = linked(entry, "abstract_origin") or linked(entry, "specification")
        if own(entry, name) is not None or origin is None:
            break
        entry = origin
    return entry


def name_of(entry: Entry) -> str:
    return bytes(own(holder_of(entry, "name"), "name", b"")).decode(errors="replace")


class TypeReader:
    def __init__(
        self, children: Callable[[Entry], list[Entry]], bound_of: Callable[[Entry], Declared]
    ) -> None:
        """`bound_of` finds where the last index of an array of variable length is kept."""
        self._children, self._bound_of = children, bound_of
        self._known: dict[int, CType] = {}
        self._unfinished: list[tuple[CType, Entry]] = []

    def type_of(self, entry: Entry) -> CType:
        """Of a variable."""
        return self.read(linked(holder_of(entry, "type"), "type"))

    def read(self, entry: Entry | None) -> CType:
        # Members are read last, since a structure may point to itself by another name.
        kind = self._outline(entry)
        while self._unfinished:
            struct, source = self._unfinished.pop()
            members = (child for child in self._children(source) if tag_of(child) == "member")
            struct.members.extend(map(self._member, members))
        return kind

    def _outline(self, entry: Entry | None) -> CType:
        if entry is None:
            return VOID
        if entry.offset not in self._known:
            self._known[entry.offset] = self._new(entry)
        return self._known[entry.offset]

    def _new(self, entry: Entry) -> CType:
        tag, name, size = tag_of(entry), name_of(entry), int(own(entry, "byte_size", 0))
        target = self._outline(linked(entry, "type"))
        if tag in _KEYWORDS:
            name = f"{_KEYWORDS[tag]} {name or '{...}'}"
        match tag:
            case "base_type":
                encoding = own(entry, "encoding")
                sort = "char" if name == "char" else _SORTS.get(encoding, "void")
                is_readable = size in ((4, 8) if sort == "float" else (1, 2, 4, 8))
                signed = encoding in (_SIGNED, _SIGNED_CHAR, _FLOAT)
                return CType(sort if is_readable else "void", name, size, signed)
            case "pointer_type":
                return CType("pointer", size=4, target=target)
            case "subroutine_type":
                return CType("function", target=target)
            case "typedef":
                return replace(target, name=name)
            case "enumeration_type":
                values = {name_of(e): int(own(e, "const_value")) for e in self._children(entry)}
                signed = any(value < 0 for value in values.values())
                return CType("enum", name, size, signed, enumerators=values)
            case "structure_type" | "union_type":
                self._unfinished.append((struct := CType("struct", name, size), entry))
                return struct
            case "array_type":
                for dimension in reversed(self._children(entry)):
                    target = self._array(target, dimension)
                return target
        if tag in _QUALIFIERS and target.name and _QUALIFIERS[tag] not in target.name.split():
            return replace(target, name=f"{_QUALIFIERS[tag]} {target.name}")
        return target

    def _array(self, element: CType, dimension: Entry) -> CType:
        for name, extra in (("count", 0), ("upper_bound", 1)):
            found = dimension.attributes.get(f"DW_AT_{name}")
            if found and ("data" in found.form or "const" in found.form):
                return array_of(element, int(found.value) + extra)
        array = array_of(element, None)
        if own(dimension, "upper_bound") is not None:
            array.last_index = self._bound_of(dimension)
        return array

    def _member(self, entry: Entry) -> Member:
        kind, bits = self._outline(linked(entry, "type")), int(own(entry, "bit_size", 0))
        offset = own(entry, "data_bit_offset", 8 * int(own(entry, "data_member_location", 0)))
        if (from_top := own(entry, "bit_offset")) is not None:  # before DWARF 5
            offset += 8 * own(entry, "byte_size", kind.size) - from_top - bits
        return Member(name_of(entry), kind, int(offset), bits)
