"""Owning the machine's arrays: reading and writing RAM from outside, and its snapshots."""

import ctypes
from typing import Any

import numpy as np

from vm.core.ram import DIRTY, HAS_CODE, PAGE_SIZE, Decoded, Ram
from vm.core.state import State
from vm.isa import Op, decode
from vm.memory_map import RAM

_GROUP = 256  # pages
_ZERO_GROUP = (bytes(PAGE_SIZE),) * _GROUP

# RAM at one moment: groups of pages. Images share every page and group that did not change, so
# one costs about as much as was written since the last, whatever the size of RAM.
Image = tuple[tuple[bytes, ...], ...]


def records(structure: type[ctypes.Structure], count: int) -> tuple[Any, Any]:
    """Zeroed records, as compiled code takes them and as Python does. The bytes are shared."""
    array = np.zeros(count, np.dtype(structure))
    return array, (structure * count).from_buffer(array.view(np.uint8).data)


class Memory:
    def __init__(self, size: int) -> None:
        """`size` is a whole number of pages. The host provides pages only as they are used."""
        self.size = size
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
        return RAM <= address <= RAM + self.size - length

    def read(self, address: int, length: int) -> bytes:
        return bytes(self._bytes[address - RAM : address - RAM + length])

    def instruction_at(self, pc: int) -> Op:
        """An illegal one, if there is no RAM there."""
        return decode(int.from_bytes(self.read(pc, 4), "little")) if self.contains(pc, 4) else Op()

    def after(self, pc: int) -> int:
        """The address of the instruction that follows the one at `pc`."""
        return pc + self.instruction_at(pc).size

    def before(self, pc: int) -> int:
        """The address of the instruction that ends at `pc`: a call, or the `wfi` of a sleep."""
        return pc - Op().size

    def write(self, address: int, data: bytes) -> None:
        start, end = address - RAM, address - RAM + len(data)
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
        stale = set(self._dirty_pages())
        for number, (old, new) in enumerate(zip(self._image, image, strict=True)):
            if old is not new:
                stale.update(number * _GROUP + n for n in range(_GROUP) if old[n] is not new[n])
        for page in stale:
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
