"""Owning the machine's arrays: reading and writing RAM from outside, and its snapshots.

Importing numpy takes longer than a short program does, so that waits until an array is asked for.
"""

import ctypes
import mmap
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from vm.base.units import MIB
from vm.core import ops
from vm.core.calls import Frame
from vm.core.ram import DIRTY, HAS_CODE, PAGE_SIZE, Ram
from vm.core.state import State
from vm.isa import WORD, Op, decode, may_use_csr
from vm.layout import parts_of
from vm.machines.description import Hardware
from vm.machines.layout import Bank

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MOST_REACHED = 600  # instructions that `reachable` looks through
_MOST_BACK = 64  # halves that `before` looks at
_GROUP = 256  # pages
_ZERO_GROUP = (bytes(PAGE_SIZE),) * _GROUP

# Tables for `bytes.translate`, which changes the flags of many pages at once.
_MADE_DIRTY = bytes(flags | DIRTY for flags in range(256))
_ONLY_DIRTY = bytes(flags & DIRTY for flags in range(256))
_ONLY_CODE = bytes(flags & HAS_CODE for flags in range(256))

# RAM at one moment: groups of pages. Images share every page and group that did not change, so
# one costs about as much as was written since the last, whatever the size of RAM.
Image = tuple[tuple[bytes, ...], ...]


def banks_in(hardware: Hardware, size: int) -> tuple[Bank, ...]:
    return hardware.layout.banks if hardware.has_banks else (Bank(hardware.at.RAM, size),)


def bank_at(banks: tuple[Bank, ...], address: int, length: int = 1) -> Bank | None:
    for bank in banks:
        if 0 <= address - bank.start <= bank.size - length:
            return bank
    return None


def byte_in(image: Image, offset: int) -> int:
    group, page = divmod(offset // PAGE_SIZE, _GROUP)
    return image[group][page][offset % PAGE_SIZE]


def changed_pages(old: Image, new: Image) -> Iterator[int]:
    for number, (old_group, new_group) in enumerate(zip(old, new, strict=True)):
        if old_group is not new_group:
            yield from (
                number * _GROUP + n for n in range(_GROUP) if old_group[n] is not new_group[n]
            )


@lru_cache(maxsize=64)
def _item_type(kind: Any) -> "np.dtype[Any]":
    import numpy as np

    item: np.dtype[Any] = np.dtype(kind._type_ if issubclass(kind, ctypes.Array) else kind)
    return item


def _zeros(size: int) -> memoryview:
    """A bytearray is cleared byte by byte. A new mapping costs nothing until it is used."""
    if size < MIB or sys.platform == "emscripten":  # which only imitates mappings
        return memoryview(bytearray(size))
    return memoryview(mmap.mmap(-1, size, access=mmap.ACCESS_COPY))


class Memory:
    """Its arrays start as Python's own, and move when the machine first runs compiled.

    So nothing else keeps one: ask for it each time. Only `state` stays where it is.
    """

    def __init__(self, hardware: Hardware, size: int) -> None:
        """`size` is a whole number of pages. The host provides pages only as they are used."""
        self.hardware, self.at, self.size = hardware, hardware.at, size
        self.banks: tuple[Bank, ...] = banks_in(hardware, size)
        self.start, self.code_size = self.at.RAM, self.banks[0].size
        self.end = hardware.layout.banks.stack.end if hardware.has_banks else self.start + size
        self.alignment = hardware.alignment
        self.state = State()
        self.state_bytes = memoryview(self.state).cast("B")
        self.breakpoints_of: object = None  # which observation's are in the array
        self._parts = parts_of(size, hardware)
        self._home: memoryview | None = None
        self._settle()
        self._image: Image = (_ZERO_GROUP,) * -(-size // PAGE_SIZE // _GROUP)  # of the clean pages

    def raw(self, name: str) -> memoryview:
        """The bytes of one of the parts in layout.py."""
        if name not in self._raw:
            kind, offset = self._parts[name]
            size = ctypes.sizeof(kind)
            self._raw[name] = _zeros(size) if self._home is None else self._home[offset:][:size]
        return self._raw[name]

    def array(self, name: str) -> "NDArray[Any]":
        if name not in self._arrays:
            import numpy as np

            self._arrays[name] = np.frombuffer(self.raw(name), _item_type(self._parts[name].type))
        return self._arrays[name]

    def view(self, name: str) -> Any:
        """The same bytes for Python, which gets slow numbers that overflow from numpy."""
        if name not in self._views:
            data, kind = self.raw(name), self._parts[name].type
            is_bytes = getattr(kind, "_type_", None) is ctypes.c_uint8
            self._views[name] = data if is_bytes else kind.from_buffer(data)
        return self._views[name]

    def move_to(self, home: memoryview) -> None:
        """`home` is all zeros. What the core had worked out about the code is left behind."""
        old, used = self._raw, self._pages_in_use()
        self._home, self.breakpoints_of = home, None
        self._settle()
        self._flags[:] = bytes(old["pages"]).translate(_ONLY_DIRTY)
        for start in (page * PAGE_SIZE for page in used):
            self._bytes[start : start + PAGE_SIZE] = old["bytes"][start : start + PAGE_SIZE]
        if "frames" in old and any(old["frames"][: ctypes.sizeof(Frame)]):  # calls were followed
            self.raw("frames")[:] = old["frames"]

    def _settle(self) -> None:
        self._raw: dict[str, memoryview] = {}
        self._arrays: dict[str, NDArray[Any]] = {}
        self._views: dict[str, Any] = {}
        self._flags, self._bytes = self.raw("pages"), self.raw("bytes")
        self._ram: Ram | None = None

    @property
    def ram(self) -> Ram:
        """Made on first use, since a machine may move before it has run."""
        if self._ram is None:
            data, *others = map(self.view, ("bytes", "decoded", "pages", "stale"))
            self._ram = Ram(data, data.cast("H"), data.cast("i"), *others)
        return self._ram

    def _pages_in_use(self) -> list[int]:
        blank = (_ZERO_GROUP,) * len(self._image)
        return list({*self._dirty_pages(), *changed_pages(blank, self._image)})

    def contains(self, address: int, length: int = 1) -> bool:
        return bank_at(self.banks, address, length) is not None

    def contains_each(self, addresses: "NDArray[Any]") -> "NDArray[Any]":
        tests = ((addresses >= bank.start) & (addresses < bank.end) for bank in self.banks)
        return reduce(or_, tests)

    def can_hold_code(self, address: int, length: int = 1) -> bool:
        """Whether it has slots."""
        return 0 <= address - self.start <= self.code_size - length

    def offset_of(self, address: int) -> int:
        """Where in the array an address in RAM is."""
        bank = bank_at(self.banks, address) or self.banks[0]
        return address - bank.start + bank.offset

    def read(self, address: int, length: int) -> bytes:
        """Fewer bytes if RAM ends sooner."""
        if not (bank := bank_at(self.banks, address)):
            return b""
        start = address - bank.start + bank.offset
        return bytes(self._bytes[start : start + min(length, bank.end - address)])

    def slot_of(self, address: int) -> int:
        return (address - self.start) // self.alignment

    def instruction_at(self, pc: int) -> Op:
        """An illegal one, if there is no RAM there."""
        if not self.can_hold_code(pc, self.alignment):
            return Op()
        op = decode(int.from_bytes(self.read(pc, 4), "little"), self.hardware.extensions)
        return op if self.can_hold_code(pc, op.size) else Op()

    def instructions(self, pc: int, end: int) -> Iterator[tuple[int, Op]]:
        while pc < end:
            yield pc, (op := self.instruction_at(pc))
            pc += op.size

    def after(self, pc: int) -> int:
        """The address of the instruction that follows the one at `pc`."""
        return pc + self.instruction_at(pc).size

    def before(self, pc: int) -> int:
        """The address of the instruction that ends at `pc`: a call, or the `wfi` of a sleep."""
        if self.alignment == 4 or not self.contains(pc - 2) or self._looks_long(pc - 2):
            return pc - 4
        # A half that looks like the start of a long instruction may be the end of one. But after a
        # half that does not look so, an instruction must start.
        count = 0
        while count < _MOST_BACK and self._looks_long(pc - 4 - 2 * count):
            count += 1
        return pc - 4 if count % 2 else pc - 2

    def _looks_long(self, address: int) -> bool:
        return self.contains(address) and self._bytes[address - self.start] & 3 == 3

    def reachable(self, start: int, ends: Callable[[Op], bool] = lambda op: False) -> Iterator[Op]:
        """The instructions on each path from `start`, up to a return or to one that `ends`."""
        waiting, seen = [start], set[int]()
        while waiting and len(seen) < _MOST_REACHED:
            pc = waiting.pop()
            op = self.instruction_at(pc)
            if pc in seen or not op.name or op.ends_trap:
                continue
            seen.add(pc)
            yield op
            first = self.instruction_at(self.before(pc))
            if op.name == "jalr" and first.name == "auipc" and first.rd == op.rs1:  # `call`, `tail`
                waiting += [] if ends(op) else [(self.before(pc) + first.imm + op.imm) & WORD]
            elif (target := op.target(pc)) is not None:
                waiting.append(target)
            if not ends(op) and (op.is_call or op.name not in ("jal", "jalr")):
                waiting.append(pc + op.size)

    def may_use_csrs(self, start: int, length: int) -> list[int]:
        """A quick sieve: the addresses in a range whose instructions are worth decoding."""
        step, first = self.alignment, self.slot_of(start)
        opcodes = self.array("bytes")[::step][first : first + length // step + 1]
        found = may_use_csr(opcodes).nonzero()[0].tolist()
        return [self.start + step * (first + n) for n in found]

    def write(self, address: int, data: bytes) -> None:
        start = self.offset_of(address)
        end = start + len(data)
        self._bytes[start:end] = data
        flags = self._flags[start // PAGE_SIZE : -(-end // PAGE_SIZE)]
        flags[:] = bytes(flags).translate(_MADE_DIRTY)
        if DIRTY | HAS_CODE in bytes(flags):
            self._forget_code(start, end)

    def snapshot(self) -> Image:
        dirty = self._dirty_pages()
        image = list(self._image)
        changed = {number: list(image[number]) for number in {page // _GROUP for page in dirty}}
        for page in dirty:
            start = page * PAGE_SIZE
            changed[page // _GROUP][page % _GROUP] = bytes(self._bytes[start : start + PAGE_SIZE])
        for number, group in changed.items():
            image[number] = tuple(group)
        self._flags[:] = bytes(self._flags).translate(_ONLY_CODE)
        self._image = tuple(image)
        return self._image

    def restore(self, image: Image) -> None:
        for page in {*self._dirty_pages(), *changed_pages(self._image, image)}:
            start = page * PAGE_SIZE
            self._bytes[start : start + PAGE_SIZE] = image[page // _GROUP][page % _GROUP]
            if self.ram.pages[page] & HAS_CODE:
                self._forget_code(start, start + PAGE_SIZE)
            self.ram.pages[page] &= HAS_CODE
        self._image = image

    def _dirty_pages(self) -> list[int]:
        flags = bytes(self._flags).translate(_ONLY_DIRTY)
        pages, page = [], -1
        while (page := flags.find(DIRTY, page + 1)) >= 0:
            pages.append(page)
        return pages

    def _forget_code(self, start: int, end: int) -> None:
        if start >= self.code_size:  # a page with a watchpoint is marked as if it held code
            return
        known, first = self.array("decoded")["op"], start // self.alignment
        known[first : -(-end // self.alignment)] = ops.UNDECODED
        if self.alignment == 2 and first and known[first - 1]:  # it may reach into the range
            known[first - 1] = ops.TAIL
        self.ram.stale[0] = 1
