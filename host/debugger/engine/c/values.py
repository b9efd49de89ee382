"""A value with a C type: reading it, taking it apart and changing it."""

from collections.abc import Callable
from typing import NamedTuple

from host.debugger.engine.c.model import VOID, CType, Declared, Member, OptimizedOut
from host.debugger.engine.c.places import Piece
from host.debugger.engine.registers import read_register, size_of_register, write_register
from vm import isa
from vm.base.errors import OptionError
from vm.base.floats import BOX
from vm.isa import WORD, sign_extend
from vm.machine import Machine


class Datum(NamedTuple):
    type: CType
    pieces: tuple[Piece, ...]
    bits: range | None = None  # those of the pieces that a bit-field has
    local: Declared | None = None  # the variable that it is part of, if that ends with a call

    @property
    def address(self) -> int | None:
        return self.pieces[0].address if len(self.pieces) == 1 else None

    @property
    def size(self) -> int:
        return sum(piece.size for piece in self.pieces)

    @property
    def is_gone(self) -> bool:
        return all(piece.address is None and piece.data is None for piece in self.pieces)

    @property
    def width(self) -> int:
        return len(self.bits) if self.bits else 8 * self.size

    def number(self, machine: Machine) -> int:
        """Its bits, which are negative only if its type is a signed whole number."""
        shift = self.bits.start if self.bits else 0
        if any(piece.missing >> shift & (1 << self.width) - 1 for piece in self.pieces):
            raise OptimizedOut
        value = self._stored(machine) >> shift
        is_signed = self.type.signed and self.type.sort != "float" and self.width
        return sign_extend(value, self.width) if is_signed else value % (1 << self.width)

    def member(self, member: Member) -> "Datum":
        start, shift = divmod(member.bit_offset, 8)
        if not member.bit_size:
            return self._part(member.type, start, member.type.size)
        part = self._part(member.type, start, (shift + member.bit_size + 7) // 8)
        return part._replace(bits=range(shift, shift + member.bit_size))

    def element(self, index: int) -> "Datum":
        element = self.type.target or VOID
        if self.address is None and not self.is_gone and not 0 <= index < (self.type.count or 0):
            raise OptionError(f"`{self.type.spelled()}` has no element {index}")
        return self._part(element, index * element.size, element.size)

    def pointee(self, machine: Machine) -> "Datum":
        return in_memory(self.type.target or VOID, self.number(machine))

    def writer(self, value: int, machine: Machine) -> Callable[[Machine], None]:
        """An action that stores these bits, and does the same each time that it is replayed."""
        if self.is_gone:
            raise OptimizedOut
        if any(piece.address is None and piece.register is None for piece in self.pieces):
            raise OptionError("the compiler keeps this value in no place that could be changed")
        shift = self.bits.start if self.bits else 0
        mask = (1 << self.width) - 1 << shift
        stored = self._stored(machine) & ~mask | value << shift & mask
        data = stored.to_bytes(self.size, "little")

        def write(machine: Machine) -> None:
            start = 0
            for piece in self.pieces:
                self._write(piece, data[start : start + piece.size], machine)
                start += piece.size

        return write

    def _write(self, piece: Piece, data: bytes, machine: Machine) -> None:
        if (name := piece.register) is None:
            machine.write_bytes(piece.address or 0, data)
            return
        size = size_of_register(machine.rom, name)
        held = bytearray(read_register(machine, name).to_bytes(size, "little"))
        held[piece.offset : piece.offset + len(data)] = data
        value = int.from_bytes(held, "little")
        if name in isa.FLOAT_REGISTERS:
            value |= BOX if len(data) < size else 0
        elif self.local and self.local.type.size == piece.size:  # a narrow one fills its register
            value = int.from_bytes(data, "little", signed=self.local.type.signed) & WORD
        write_register(machine, name, value)

    def _stored(self, machine: Machine) -> int:
        data = b""
        for piece in self.pieces:
            if piece.address is not None:
                data += machine.board.peek(piece.address, piece.size)
            elif piece.data is None:
                raise OptimizedOut
            else:
                data += piece.data
        return int.from_bytes(data, "little")

    def _part(self, kind: CType, start: int, size: int) -> "Datum":
        if self.address is not None:  # C lets an index run past the end
            return Datum(kind, (self.pieces[0].part(start, size),), local=self.local)
        pieces, offset = [], 0
        for piece in self.pieces:
            first, end = max(start, offset), min(start + size, offset + piece.size)
            if first < end:
                pieces.append(piece.part(first - offset, end - first))
            offset += piece.size
        is_whole = size and sum(piece.size for piece in pieces) == size
        return Datum(kind, tuple(pieces) if is_whole else (Piece(size),), local=self.local)


def in_memory(kind: CType, address: int) -> Datum:
    return Datum(kind, (Piece(kind.size, address & WORD),))


def computed(kind: CType, value: int) -> Datum:
    data = (value % (1 << 8 * kind.size)).to_bytes(kind.size, "little")
    return Datum(kind, (Piece(kind.size, data=data),))
