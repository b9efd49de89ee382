"""Telling a loop that is meant to be endless from one that waits, however it is written."""

import operator

from host.checks.watch.glimpse import Glimpse, take_glimpse
from host.checks.watch.shadow import Load
from host.checks.watch.tracer import Tracer
from vm import isa
from vm.board import Board
from vm.isa import WORD, Op, sign_extend

_TAKEN_IF = {"beq": operator.eq, "bne": operator.ne, "blt": operator.lt, "bge": operator.ge}
_NOP = isa.BY_MNEMONIC["addi"].bits.to_bytes(4, "little")
_MOST_JUMPS = 4


def real_tests(board: Board, tracer: Tracer, loop: Glimpse) -> list[int]:
    """The branches of a loop that are more than a way to write `j`."""
    return [pc for pc in loop.tests if not _is_jump(board, tracer, loop, pc)]


def is_halt(board: Board, tracer: Tracer, wfi: int) -> bool:
    """Whether nothing is meant to follow the `wfi` at which the board sleeps."""
    after = board.memory.after(wfi)
    if _ends_code(board, after) or _after_jumps(board, after) in (wfi, board.memory.before(wfi)):
        return True
    asleep = board.snapshot()
    board.poke(wfi, _NOP)
    board.state.asleep = 0
    seen = take_glimpse(board, stays_in_handler=True)
    is_idle = seen is not None and not (
        any(map(_has_effect, seen.whole.ops.values())) or real_tests(board, tracer, seen.whole)
    )
    board.restore(asleep)
    return is_idle


def _has_effect(op: Op) -> bool:
    return op.name == "ecall" or op.ends_trap or (op.stores and not op.on_stack)


def _is_jump(board: Board, tracer: Tracer, loop: Glimpse, branch: int) -> bool:
    op = loop.ops[branch]
    if op.rs1 == op.rs2 or (op.name in ("bgeu", "bltu") and not op.rs2):
        return True
    if len(loop.tests[branch]) > 1:
        return False
    way_out = _other_way(board, loop, branch)
    # On rars, running off the end is a way to exit.
    is_exit = board.hardware.has_tools and not board.memory.instruction_at(way_out).name
    if _ends_code(board, way_out) and not is_exit:
        return True
    if way_out == _after_jumps(board, min(loop.ways[branch])):
        return True
    if loads := tracer.origins.tests.get(branch):
        is_settled = is_exit or _is_settled(tracer, branch, way_out, loads)
        return is_settled and _would_stay(board, tracer, loop, branch, loads)
    # It tests no load that was seen, but a handler may hand over a value in a register.
    may_be_set = op.reads & tracer.clobbers.suspects or not tracer.traps
    return not (may_be_set or branch in loop.polls or loop.asks_device)


def _other_way(board: Board, loop: Glimpse, branch: int) -> int:
    op = loop.ops[branch]
    is_taken = branch + op.size not in loop.ways[branch]
    return _after_jumps(board, branch + (op.size if is_taken else op.imm))


def _after_jumps(board: Board, pc: int) -> int:
    for _ in range(_MOST_JUMPS):
        op = board.memory.instruction_at(pc)
        if op.name == "jal" and not op.rd:
            pc += op.imm
    return pc


def _ends_code(board: Board, pc: int) -> bool:
    return not board.memory.instruction_at(pc).name or pc == board.state.mtvec & ~3


def _is_settled(tracer: Tracer, branch: int, way_out: int, loads: tuple[Load, ...]) -> bool:
    """Whether the code had already tested that value, or has only another routine to go on to."""
    return way_out in tracer.entries or any(
        pc != branch and set(loads) <= set(tested) for pc, tested in tracer.origins.tests.items()
    )


def _would_stay(
    board: Board, tracer: Tracer, loop: Glimpse, branch: int, loads: tuple[Load, ...]
) -> bool:
    """Whether it tests an old copy, and would go the same way on the values that came later."""
    op, load, (compared,) = loop.ops[branch], loads[0], loop.tests[branch]
    mask = (1 << 8 * load.size) - 1
    if len(loads) > 1 or load.pc in loop.ops or load.value & mask not in compared:
        return False
    side = 0 if op.rs1 and compared[0] == load.value & mask else 1
    later = [s.value for s in tracer.origins.stores.get(load.address, ()) if s.cycle > load.cycle]
    later.append(int.from_bytes(board.peek(load.address, load.size), "little"))
    pairs = [(v & mask, compared[1]) if side == 0 else (compared[0], v & mask) for v in later]
    is_taken = _is_taken(op, *compared)
    # A count that is still on its way to the other operand would get there in the end.
    gaps = [abs(sign_extend((a - b) & WORD, 32)) for a, b in (compared, pairs[-1])]
    return gaps[1] > gaps[0] and all(_is_taken(op, *pair) == is_taken for pair in pairs)


def _is_taken(op: Op, first: int, second: int) -> bool:
    if not op.name.endswith("u"):
        first, second = sign_extend(first, 32), sign_extend(second, 32)
    return bool(_TAKEN_IF[op.name.removesuffix("u")](first, second))
