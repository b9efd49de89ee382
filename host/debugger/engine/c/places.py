"""Where a variable's bytes are now: the meaning of DWARF's location expressions."""

import operator
import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any, NamedTuple

from host.debugger.engine.c.model import OptimizedOut, Residence, Steps
from vm import isa
from vm.isa import WORD, sign_extend

REGISTER_NAMES = (*isa.REGISTER_NAMES, *isa.FLOAT_REGISTER_NAMES)  # by DWARF's numbers

_MOST_STEPS = 10_000
_NUMBERED = re.compile(r"(lit|reg|breg)(\d+)")


class Piece(NamedTuple):
    """Some of a value's bytes. With neither `address` nor `data`, they are optimized out."""

    size: int
    address: int | None = None
    data: bytes | None = None
    register: str | None = None  # where `data` is from, beginning at byte `offset`
    offset: int = 0
    missing: int = 0  # the bits of `data` that are optimized out

    def part(self, start: int, size: int) -> "Piece":
        address = None if self.address is None else self.address + start & WORD
        data = None if self.data is None else self.data[start : start + size]
        missing = self.missing >> 8 * max(start, 0) & (1 << 8 * size) - 1 if self.missing else 0
        return Piece(size, address, data, self.register, self.offset + start, missing)


class Surroundings(NamedTuple):
    """What an expression can ask. Each may raise OptimizedOut."""

    pc: int
    register: Callable[[str], int]
    register_at_entry: Callable[[str], int]
    read: Callable[[int, int], bytes]
    entry_sp_rule: Callable[[int], tuple[int, int]]
    frame_base: list[Residence]


def in_register(name: str, value: int, size: int) -> Piece:
    if size > (4 if name in isa.REGISTERS else 8):
        return Piece(size)
    return Piece(size, data=value.to_bytes(8, "little")[:size], register=name)


def joined(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """With neighbours in memory or in one register made one."""
    whole: list[Piece] = []
    for piece in pieces:
        last = whole[-1] if whole else Piece(0)
        if last.address is not None and piece.address == last.address + last.size:
            whole[-1] = last._replace(size=last.size + piece.size)
        elif last.register and piece[3:5] == (last.register, last.offset + last.size):
            data = (last.data or b"") + (piece.data or b"")
            whole[-1] = last._replace(size=len(data), data=data)
        else:
            whole.append(piece)
    return tuple(whole)


def locate(homes: list[Residence], size: int, around: Surroundings) -> tuple[Piece, ...]:
    steps = next((steps for span, steps in homes if span is None or around.pc in span), [])
    ends = [n for n, step in enumerate(steps) if step.op_name.endswith("_piece")]
    parts = [(steps[before + 1 : end], steps[end]) for before, end in pairwise([-1, *ends])]
    if not parts:
        return (_piece(steps, size, around),)
    if any(mark.op_name == "DW_OP_bit_piece" for _, mark in parts):
        return (_from_bits(parts, size, around),)
    pieces = [_piece(part, mark.args[0], around) for part, mark in parts]
    missing = size - sum(piece.size for piece in pieces)
    return joined([*pieces, Piece(missing)] if missing > 0 else pieces)


def _from_bits(parts: list[tuple[Steps, Any]], size: int, around: Surroundings) -> Piece:
    """Bit-fields that are each kept in a place of their own."""
    value = known = position = 0
    for steps, mark in parts:
        width, skip = mark.args if len(mark.args) == 2 else (8 * mark.args[0], 0)
        if position + width > 8 * size or skip > 64:
            break
        piece, mask = _piece(steps, (skip + width + 7) // 8, around), (1 << width) - 1
        data = piece.data if piece.address is None else around.read(piece.address, piece.size)
        if data:
            value |= (int.from_bytes(data, "little") >> skip & mask) << position
            known |= mask << position
        position += width
    return Piece(size, data=value.to_bytes(size, "little"), missing=~known % (1 << 8 * size))


def _as_passed(step: Any, size: int, around: Surroundings) -> bytes:
    """A float or a `long long` as it came in, in one register or in two."""
    number = step.args[0]
    names = REGISTER_NAMES[number : number + (2 if number < 32 and size > 4 else 1)]
    value = sum(around.register_at_entry(name) << 32 * n for n, name in enumerate(names))
    return value.to_bytes(8, "little")[:size]


def _piece(steps: Steps, size: int, around: Surroundings) -> Piece:
    try:
        last, args = decoded(steps[-1])
        if last == "reg" and len(steps) == 1:
            name = REGISTER_NAMES[args[0]]
            return in_register(name, around.register(name), size)
        if last == "implicit_value" and len(args[0]) >= size:
            return Piece(size, data=bytes(args[0][:size]))
        first, inner = decoded(steps[0])
        is_as_passed = (first, last, len(steps)) == ("entry_value", "stack_value", 2) and size <= 8
        if is_as_passed and [decoded(step)[0] for step in inner[0]] == ["regval_type"]:
            return Piece(size, data=_as_passed(inner[0][0], size, around))
        if last == "stack_value" and size <= 4:
            return Piece(size, data=_calculate(steps[:-1], around).to_bytes(4, "little")[:size])
        return Piece(size) if last == "stack_value" else Piece(size, _calculate(steps, around))
    except (OptimizedOut, LookupError, ZeroDivisionError):
        return Piece(size)


def decoded(step: Any) -> tuple[str, list[Any]]:
    """`reg5` and `regx 5` are both ("reg", [5])."""
    name, args = step.op_name.removeprefix("DW_OP_").removeprefix("GNU_"), list(step.args)
    if match := _NUMBERED.fullmatch(name):
        return match[1], [int(match[2]), *args]
    return {"regx": "reg", "bregx": "breg"}.get(name, name), args


def _calculate(steps: Steps, around: Surroundings) -> int:
    """An operation that is not known here raises OptimizedOut: no value beats a wrong one."""
    stack: list[int] = []
    position = 0
    for _ in range(_MOST_STEPS):
        if position == len(steps):
            return stack[-1]
        step, position = steps[position], position + 1
        name, args = decoded(step)
        if name in ("skip", "bra"):
            if name == "skip" or stack.pop():
                goal = step.offset + 3 + args[0]
                position = next((n for n, s in enumerate(steps) if s.offset >= goal), len(steps))
        elif name in _SHUFFLES:
            taken, order = _SHUFFLES[name]
            stack[-taken:] = [stack[place] for place in order]
        elif name != "nop":
            stack.append(_result(name, args, stack, around) & WORD)
    raise OptimizedOut


def _result(name: str, args: list[Any], stack: list[int], around: Surroundings) -> int:
    if name in _BINARY:
        right = stack.pop()
        return int(_BINARY[name](sign_extend(stack.pop(), 32), sign_extend(right, 32)))
    if name in _UNARY:
        return _UNARY[name](sign_extend(stack.pop(), 32))
    if name in ("lit", "addr") or re.fullmatch("const[1248]?[us]", name):
        return int(args[0])
    match name:
        case "breg":
            return around.register(REGISTER_NAMES[args[0]]) + int(args[1])
        case "fbreg":
            base = locate(around.frame_base, 4, around._replace(frame_base=[]))[0]
            if base.address is None and base.data is None:
                raise OptimizedOut
            return (base.address or int.from_bytes(base.data or b"", "little")) + int(args[0])
        case "call_frame_cfa":
            number, offset = around.entry_sp_rule(around.pc)
            return around.register(REGISTER_NAMES[number]) + offset
        case "plus_uconst":
            return stack.pop() + int(args[0])
        case "pick":
            return stack[-1 - int(args[0])]
        case "deref" | "deref_size":
            return int.from_bytes(around.read(stack.pop(), args[0] if args else 4), "little")
        case "entry_value" if len(args[0]) == 1:
            inner, numbers = decoded(args[0][0])
            if inner == "reg":
                return around.register_at_entry(REGISTER_NAMES[numbers[0]])
    raise OptimizedOut


# How many values each takes, and which it puts back.
_SHUFFLES = {
    "dup": (1, (-1, -1)),
    "drop": (1, ()),
    "over": (2, (-2, -1, -2)),
    "swap": (2, (-1, -2)),
    "rot": (3, (-1, -3, -2)),
}
_UNARY: dict[str, Callable[[int], int]] = {"abs": abs, "neg": operator.neg, "not": operator.invert}
_BINARY: dict[str, Callable[[int, int], int]] = {
    "plus": operator.add,
    "minus": operator.sub,
    "mul": operator.mul,
    "div": lambda left, right: int(left / right),  # a double holds 32 bits with room to spare
    "mod": lambda left, right: (left & WORD) % (right & WORD),
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": lambda left, right: left << min(right & WORD, 32),
    "shr": lambda left, right: (left & WORD) >> (right & WORD),
    "shra": lambda left, right: left >> (right & WORD),
    **{name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
}
