"""What a compiler says of a program: its types, its variables, and the blocks that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from vm.base.errors import OptionError

Sort = Literal[
    "int", "char", "bool", "enum", "float", "pointer", "array", "struct", "function", "void"
]
Steps = Sequence[Any]  # a DWARF expression, as pyelftools parses it


class OptimizedOut(OptionError):
    def __init__(self) -> None:
        super().__init__("the value is optimized out here; compile with -O0 to keep every variable")


class Member(NamedTuple):
    name: str  # empty for a structure or a union whose members count as the outer one's
    type: "CType"
    bit_offset: int
    bit_size: int = 0  # of a bit-field


@dataclass(eq=False, repr=False)
class CType:
    """A union is a "struct" whose members overlap. What cannot be read at all is "void"."""

    sort: Sort
    name: str = ""  # empty if it is spelled from its target, as a pointer is
    size: int = 0
    signed: bool = False
    target: "CType | None" = None  # what it points to, holds or returns
    count: int | None = None  # an array's, if the compiler knew it
    last_index: "Declared | None" = None  # or where that is kept while the program runs
    members: list[Member] = field(default_factory=list)
    enumerators: dict[str, int] = field(default_factory=dict)

    @property
    def is_aggregate(self) -> bool:
        return self.sort in ("array", "struct")

    def spelled(self, inner: str = "") -> str:
        """As C declares something called `inner`."""
        if self.name or self.target is None:
            return f"{self.name} {inner}".strip()
        if self.sort == "pointer":
            return self.target.spelled(f"*{inner}")
        inner = f"({inner})" if inner.startswith("*") else inner
        count = "" if self.count is None else self.count
        return self.target.spelled(f"{inner}[{count}]" if self.sort == "array" else f"{inner}()")

    def member(self, name: str) -> Member | None:
        return next((member for member in self.named_members() if member.name == name), None)

    def named_members(self) -> list[Member]:
        found = []
        for member in self.members:
            inner = [] if member.name else member.type.named_members()
            found += [m._replace(bit_offset=m.bit_offset + member.bit_offset) for m in inner]
            found += [member] if member.name else []
        return found


VOID = CType("void", "void")


def pointer_to(target: CType) -> CType:
    return CType("pointer", size=4, target=target)


def array_of(element: CType, count: int | None) -> CType:
    return CType("array", size=element.size * (count or 0), target=element, count=count)


class Residence(NamedTuple):
    """Where a variable is while pc is in `span`, or always if that is None."""

    span: range | None
    steps: Steps


@dataclass(eq=False)
class Declared:
    name: str
    type: CType
    homes: list[Residence] = field(default_factory=list)
    constant: bytes | None = None
    is_parameter: bool = False
    file: str = ""

    @property
    def moves(self) -> bool:
        return any(home.span is not None for home in self.homes)

    @property
    def address(self) -> int | None:
        """Only of a global or a static."""
        steps = self.homes[0].steps if self.homes and not self.moves else ()
        is_fixed = len(steps) == 1 and steps[0].op_name == "DW_OP_addr"
        return int(steps[0].args[0]) if is_fixed else None


@dataclass(eq=False)
class CBlock:
    """A file, a function, an inlined copy of one, or a pair of braces."""

    spans: list[range]
    function: str = ""  # its name, if it is one or a copy of one
    variables: list[Declared] = field(default_factory=list)
    blocks: list["CBlock"] = field(default_factory=list)
    frame_base: list[Residence] = field(default_factory=list)
    has_tail_calls: bool = False

    def holds(self, pc: int) -> bool:
        return any(pc in span for span in self.spans)

    def around(self, pc: int) -> list["CBlock"]:
        """The blocks within this one that hold pc, innermost first."""
        inner = next((block for block in self.blocks if block.holds(pc)), None)
        return [*inner.around(pc), inner] if inner else []


@dataclass(eq=False)
class CompiledFile:
    top: CBlock = field(default_factory=lambda: CBlock([]))
    types: dict[str, CType] = field(default_factory=dict)  # such as "size_t" and "struct node"
    enumerators: dict[str, CType] = field(default_factory=dict)
    is_optimized: bool = False
