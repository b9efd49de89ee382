"""WebAssembly's binary format: numbers, the body of a function, and a module around them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from vm.base.leb128 import signed, unsigned
from vm.wasm import opcodes as wasm

Label = object  # whatever the writer of a function calls a place to branch to
Signature = tuple[bytes, bytes]  # the types of the parameters, and of the results

# Translated code takes fuel and a place to start, and gives back the fuel that is left.
TRANSLATED: Signature = (wasm.I64 + wasm.I32, wasm.I64)

_HEADER = b"\0asm\1\0\0\0"
_CUSTOM, _TYPES, _IMPORTS, _FUNCTIONS, _EXPORTS, _ELEMENTS, _CODE = 0, 1, 2, 3, 7, 9, 10  # sections
_FUNCTION_TYPE = b"\x60"
_A_FUNCTION = b"\0"
_A_TABLE = b"\1\x70\0\0"  # of functions, and of any size
_A_MEMORY = b"\2\0\0"  # of any size
_A_CONSTANT = b"\3" + wasm.I32 + b"\0"


@lru_cache(maxsize=4096)
def i32(number: int) -> bytes:
    """Push the low 32 bits of a constant."""
    return wasm.I32_CONST + signed((number + 2**31) % 2**32 - 2**31)


@lru_cache(maxsize=4096)
def i64(number: int) -> bytes:
    return wasm.I64_CONST + signed(number)


def get(local: int) -> bytes:
    return wasm.LOCAL_GET + unsigned(local)


def put(local: int) -> bytes:
    return wasm.LOCAL_SET + unsigned(local)


def tee(local: int) -> bytes:
    """Like `put`, but the value also stays on the stack."""
    return wasm.LOCAL_TEE + unsigned(local)


def access(opcode: bytes, offset: int) -> bytes:
    """A load or a store, at the address on the stack plus `offset`."""
    return opcode + b"\0" + unsigned(offset)  # it promises no alignment


BASE = wasm.GLOBAL_GET + unsigned(0)  # where a machine begins, in a memory that it shares
CALL_TRANSLATED = wasm.CALL_INDIRECT + unsigned(0) + unsigned(0)  # type 0, in table 0


class Body:
    """A function being written. Branches count the blocks that they leave, so it names them."""

    def __init__(self, signature: Signature) -> None:
        self.signature = signature
        self.code = bytearray()
        self.add = self.code.extend
        self.hints: dict[int, bool] = {}  # by place in the code: whether that test mostly holds
        self._locals: list[bytes] = []
        self._depths: dict[Label, int] = {}
        self._depth = 0

    def new_local(self, kind: bytes) -> int:
        self._locals.append(kind)
        return len(self.signature[0]) + len(self._locals) - 1

    def insert(self, position: int, code: bytes) -> None:
        self.code[position:position] = code
        self.hints = {at + len(code) * (at >= position): hint for at, hint in self.hints.items()}

    def open(self, opcode: bytes, label: Label = None, result: bytes = wasm.NO_VALUE) -> None:
        """A branch to a `block` goes to its end, and one to a `loop` to its start."""
        self.add(opcode + result)
        self._depth += 1
        self._depths[label] = self._depth

    def open_unlikely_if(self) -> None:
        self.hints[len(self.code)] = False
        self.open(wasm.IF)

    def close(self) -> None:
        self.add(wasm.END)
        self._depth -= 1

    @contextmanager
    def inside(self, opcode: bytes, label: Label = None) -> Iterator[None]:
        self.open(opcode, label)
        yield
        self.close()

    def br(self, label: Label) -> None:
        self.add(wasm.BR + self._distance(label))

    def br_if(self, label: Label, is_likely: bool = False) -> None:
        if is_likely:
            self.hints[len(self.code)] = True
        self.add(wasm.BR_IF + self._distance(label))

    def br_table(self, labels: Iterable[Label], otherwise: Label) -> None:
        """Branch to the label whose number is on the stack."""
        self.add(wasm.BR_TABLE + _vector(map(self._distance, labels)) + self._distance(otherwise))

    def declarations(self) -> bytes:
        return _vector(unsigned(1) + kind for kind in self._locals)

    def _distance(self, label: Label) -> bytes:
        return unsigned(self._depth - self._depths[label])


def module(bodies: Sequence[Body], has_base: bool, table_slot: int | None = None) -> bytes:
    """The first function goes into that slot of the table, or else is exported as `run`."""
    signatures = list(dict.fromkeys([TRANSLATED, *(body.signature for body in bodies)]))
    imports = {"memory": _A_MEMORY, "table": _A_TABLE} | ({"base": _A_CONSTANT} if has_base else {})
    first = unsigned(0)
    if table_slot is None:
        entry = _section(_EXPORTS, [_name("run") + _A_FUNCTION + first])
    else:
        entry = _section(_ELEMENTS, [b"\0" + i32(table_slot) + wasm.END + _vector([first])])
    return b"".join([
        _HEADER,
        _section(_TYPES, (_FUNCTION_TYPE + _sized(ins) + _sized(outs) for ins, outs in signatures)),
        _section(_IMPORTS, (_name("env") + _name(name) + kind for name, kind in imports.items())),
        _section(_FUNCTIONS, (unsigned(signatures.index(body.signature)) for body in bodies)),
        entry,
        _branch_hints(bodies),
        _section(_CODE, (_sized(body.declarations() + body.code + wasm.END) for body in bodies)),
    ])  # fmt: skip


def _branch_hints(bodies: Sequence[Body]) -> bytes:
    """With these, the host moves rare paths out of the way of the usual ones."""
    hints = []
    for number, body in enumerate(bodies):
        start = len(body.declarations())
        places = [unsigned(start + at) + _sized(bytes([hint])) for at, hint in body.hints.items()]
        if places:
            hints.append(unsigned(number) + _vector(places))
    return bytes([_CUSTOM]) + _sized(_name("metadata.code.branch_hint") + _vector(hints))


def _section(number: int, items: Iterable[bytes]) -> bytes:
    return bytes([number]) + _sized(_vector(items))


def _vector(items: Iterable[bytes]) -> bytes:
    listed = list(items)
    return unsigned(len(listed)) + b"".join(listed)


def _sized(data: bytes) -> bytes:
    return unsigned(len(data)) + data


def _name(text: str) -> bytes:
    return _sized(text.encode())
