"""Variables in the first instructions of a function that was compiled without optimization.

DWARF says where each will be once this prologue has made the frame and stored the parameters. So
the rest of the prologue is followed on paper, noting where each byte is coming from.
"""

from host.debugger.engine.c.model import OptimizedOut, Residence
from host.debugger.engine.c.places import Piece, Surroundings, in_register, joined, locate
from vm import isa
from vm.isa import WORD, Op
from vm.memory import Memory

_FLOAT_MOVES = ("fsgnj.s", "fsgnj.d")


def is_straight(op: Op) -> bool:
    return op.format not in (isa.JUMP, isa.BRANCH) and op.name not in ("jalr", "mret")


class Prologue:
    def __init__(self, memory: Memory, around: Surroundings, pc: int, end: int) -> None:
        """Raises OptimizedOut if the way from pc to `end` is not straight."""
        self._now = around
        self._registers: dict[str, list[Piece]] = {}
        self._stored: dict[int, Piece] = {}
        for _, op in memory.instructions(pc, end):
            self._follow(op)
        self._then = around._replace(pc=end, register=self._value, read=self._read)

    def locate(self, homes: list[Residence], size: int) -> tuple[Piece, ...]:
        sources = []
        for piece in locate(homes, size, self._then):
            start = piece.address
            if piece.register:
                sources += self._held(piece.register)[: piece.size]
            elif start is not None and any(0 <= at - start < piece.size for at in self._stored):
                sources += self._loaded(start, piece.size)
            else:
                sources.append(piece)
        return joined(sources)

    def _follow(self, op: Op) -> None:
        first, second = isa.REGISTER_NAMES[op.rs1], isa.REGISTER_NAMES[op.rs2]
        if not is_straight(op):
            raise OptimizedOut
        if op.stores:
            source = second if op.fs2 is None else isa.FLOAT_REGISTER_NAMES[op.fs2]
            address = self._value(first) + op.imm & WORD
            self._stored |= dict(enumerate(self._held(source)[: op.width], address))
        elif op.fd is not None or op.rd:
            name = isa.REGISTER_NAMES[op.rd] if op.fd is None else isa.FLOAT_REGISTER_NAMES[op.fd]
            self._registers[name] = [*self._result(op, first, second), *[Piece(1)] * 8]

    def _result(self, op: Op, first: str, second: str) -> list[Piece]:
        if op.loads:
            return self._loaded(self._value(first) + op.imm & WORD, op.width)
        if op.name in _FLOAT_MOVES and op.fs1 == op.fs2 and op.fs1 is not None:
            return self._held(isa.FLOAT_REGISTER_NAMES[op.fs1])
        if op.name not in ("addi", "add", "lui"):
            return []
        constant = 0 if op.name == "add" else op.imm
        if constant == 0 and "zero" in (first, second):  # `mv`
            return self._held(first if op.rs1 else second)
        total = self._value(first) + self._value(second) + constant & WORD
        return [Piece(1, data=bytes([byte])) for byte in total.to_bytes(4, "little")]

    def _held(self, name: str) -> list[Piece]:
        if name in self._registers:
            return self._registers[name]
        whole = in_register(name, self._now.register(name), 4 if name in isa.REGISTERS else 8)
        return [whole.part(n, 1) for n in range(whole.size)]

    def _loaded(self, address: int, size: int) -> list[Piece]:
        return [self._stored.get(at, Piece(1, at)) for at in range(address, address + size)]

    def _bytes(self, pieces: list[Piece]) -> bytes:
        if any(piece.address is None and piece.data is None for piece in pieces):
            raise OptimizedOut
        return b"".join(piece.data or self._now.read(piece.address or 0, 1) for piece in pieces)

    def _value(self, name: str) -> int:
        return int.from_bytes(self._bytes(self._held(name)[:4]), "little")

    def _read(self, address: int, size: int) -> bytes:
        return self._bytes(self._loaded(address, size))
