"""Owning the machine's arrays: reading and writing RAM from outside, and its snapshots."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from vm.core.ram import DIRTY, HAS_CODE, PAGE_SIZE, Decoded, Ram
from vm.core.state import State
from vm.isa import ALIGNMENT, WORD, Op, decode, may_use_csr
from vm.memory_map import MemoryMap

_MOST_REACHED = 600  # instructions that `reachable` looks through
_GROUP = 256  # pages
_ZERO_GROUP = (bytes(PAGE_SIZE),) * _GROUP

# RAM at one moment: groups of pages. Images share every page and group that did not change, so
# one costs about as much as was written since the last, whatever the size of RAM.
Image = tuple[tuple[bytes, ...], ...]


def byte_in(image: Image, offset: int) -> int:
    group, page = divmod(offset // PAGE_SIZE, _GROUP)
    return image[group][page][offset % PAGE_SIZE]


def changed_pages(old: Image, new: Image) -> Iterator[int]:
    for number, (old_group, new_group) in enumerate(zip(old, new, strict=True)):
        if old_group is not new_group:
            yield from (
                number * _GROUP + n for n in range(_GROUP) if old_group[n] is not new_group[n]
            )


def records(structure: type[ctypes.Structure], count: int) -> tuple[Any, Any]:
    """Zeroed records, as compiled code takes them and as Python does. The bytes are shared."""
    array = np.zeros(count, np.dtype(structure))
    return array, (structure * count).from_buffer(array.view(np.uint8).data)


class Memory:
    def __init__(self, at: MemoryMap, size: int) -> None:
        """`size` is a whole number of pages. The host provides pages only as they are used."""
        self.at, self.size = at, size
        self.start, self.end = at.RAM, at.RAM + size
        state_array, states = records(State, 1)
        self.state: State = states[0]
        self.state_bytes = state_array.view(np.uint8).data
        self._decoded, decoded = records(Decoded, size // 4 + 1)
        self._ops = self._decoded["op"]
        self._flags = np.zeros(size // PAGE_SIZE, np.uint8)
        data = np.zeros(size, np.uint8)
        views = (data, data.view(np.uint16), data.view(np.int32))
        self._bytes = data.data

        self.arrays = (state_array, *views, self._decoded, self._flags)
        # Python gets plain integers from a memoryview, and slow ones that overflow from numpy.
        parts: list[Any] = [*(view.data for view in views), decoded, self._flags.data]
        self.ram = Ram(*parts)
        self._image: Image = (_ZERO_GROUP,) * -(-len(self._flags) // _GROUP)  # of the clean pages

    def contains(self, address: int, length: int = 1) -> bool:
        return self.start <= address <= self.end - length

    def read(self, address: int, length: int) -> bytes:
        return bytes(self._bytes[address - self.start : address - self.start + length])

    def instruction_at(self, pc: int) -> Op:
        """An illegal one, if there is no RAM there."""
        return decode(int.from_bytes(self.read(pc, 4), "little")) if self.contains(pc, 4) else Op()

    def after(self, pc: int) -> int:
        """The address of the instruction that follows the one at `pc`."""
        return pc + self.instruction_at(pc).size

    def before(self, pc: int) -> int:
        """The address of the instruction that ends at `pc`: a call, or the `wfi` of a sleep."""
        return pc - ALIGNMENT  # so far every instruction has the least size

    def reachable(self, start: int, ends: Callable[[Op], bool] = lambda op: False) -> Iterator[Op]:
        """The instructions on each path from `start`, up to a return or to one that `ends`."""
        waiting, seen = [start], set[int]()
        while waiting and len(seen) < _MOST_REACHED:
            pc = waiting.pop()
            op = self.instruction_at(pc)
            if pc in seen or op.name in ("", "mret"):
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
        first = (start - self.start) // 4
        words = self.arrays[3][first : first + length // 4 + 1]
        return [self.start + 4 * (first + n) for n in np.flatnonzero(may_use_csr(words)).tolist()]

    def write(self, address: int, data: bytes) -> None:
        start, end = address - self.start, address - self.start + len(data)
        self._bytes[start:end] = data
        flags = self._flags[start // PAGE_SIZE : -(-end // PAGE_SIZE)]
        flags |= DIRTY
        if (flags & HAS_CODE).any():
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
        self._flags &= HAS_CODE
        self._image = tuple(image)
        return self._image

    def restore(self, image: Image) -> None:
        for page in {*self._dirty_pages(), *changed_pages(self._image, image)}:
            start = page * PAGE_SIZE
            self._bytes[start : start + PAGE_SIZE] = image[page // _GROUP][page % _GROUP]
            if self.ram.pages[page] & HAS_CODE:
                self._forget_code(start, start + PAGE_SIZE)
            self.ram.pages[page] = 0
        self._image = image

    def _dirty_pages(self) -> list[int]:
        pages: list[int] = (self._flags & DIRTY).nonzero()[0].tolist()
        return pages

    def _forget_code(self, start: int, end: int) -> None:
        self._ops[start // 4 : -(-end // 4)] = 0
