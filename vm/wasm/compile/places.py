"""Records and arrays in WebAssembly's memory. Their ctypes types say where each part is."""

import ctypes
from functools import cache
from typing import Any, NamedTuple

from vm.wasm import opcodes as wasm
from vm.wasm.compile.numbers import ANY, SIGNED, UNSIGNED, Integer, as_code, from_i32, from_i64
from vm.wasm.encoder import BASE, access, i32

_SCALARS = {
    ctypes.c_uint8: (wasm.I32_LOAD8_U, wasm.I32_STORE8, (0, 0xFF)),
    ctypes.c_uint16: (wasm.I32_LOAD16_U, wasm.I32_STORE16, (0, 0xFFFF)),
    ctypes.c_int32: (wasm.I32_LOAD, wasm.I32_STORE, SIGNED),
    ctypes.c_uint32: (wasm.I32_LOAD, wasm.I32_STORE, UNSIGNED),
    ctypes.c_int64: (wasm.I64_LOAD, wasm.I64_STORE, ANY),
}
ZERO = i32(0)  # where a machine begins, in a memory of its own


class Place(NamedTuple):
    """It is at `offset` from the address that `address` pushes."""

    type: Any
    offset: int
    address: bytes
    length: "Place | None" = None  # for an array that is only partly in use, where that is noted

    @property
    def is_fixed(self) -> bool:
        return self.address in (ZERO, BASE)

    @property
    def is_array(self) -> bool:
        return issubclass(self.type, ctypes.Array)

    @property
    def is_scalar(self) -> bool:
        return self.type in _SCALARS

    def field(self, name: str) -> "Place":
        kind, offset = _fields(self.type)[name]
        return Place(kind, self.offset + offset, self.address)

    def item(self, index: Integer) -> "Place":
        """Nothing checks the index."""
        kind, size = self.type._type_, ctypes.sizeof(self.type._type_)
        if isinstance(index, int):
            return Place(kind, self.offset + size * index, self.address)
        address = index.low + (i32(size) + wasm.I32_MUL if size > 1 else b"")
        if self.address != ZERO:
            address += self.address + wasm.I32_ADD
        return Place(kind, self.offset, address)

    def load(self) -> Integer:
        opcode, _, within = _SCALARS[self.type]
        code = self.address + access(opcode, self.offset)
        return from_i64(code) if within is ANY else from_i32(code, within)

    def store(self, value: Integer) -> bytes:
        """A narrow place keeps the low bits."""
        _, opcode, within = _SCALARS[self.type]
        number = as_code(value)
        pushed = number.wide if within is ANY else number.low
        return self.address + pushed + access(opcode, self.offset)


@cache
def _fields(record: Any) -> dict[str, tuple[Any, int]]:
    return {name: (kind, getattr(record, name).offset) for name, kind in record._fields_}
