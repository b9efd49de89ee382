"""The shape of some hot code: its blocks, gathered into regions.

A block is a straight run of instructions. A region has one way in, its head, and the only jumps
back within it go to that head. So a region is one WebAssembly `loop` with forward branches inside.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

from vm import isa
from vm.isa import Op

# A region runs only if it can get to its end before the next interrupt, so it should not be long.
_MOST_CYCLES = 300
_MOST_INSTRUCTIONS = 64  # in a block


class Guide(Protocol):
    def take(self, pc: int) -> Op | None:
        """None if it is to be left to the core, or there is no more room."""

    def is_warm(self, pc: int) -> bool:
        """Whether a jump there is worth following."""

    def is_called(self, pc: int) -> bool: ...


@dataclass(eq=False)
class Block:
    pc: int
    instructions: list[tuple[int, Op]]
    successors: list["Block"] = field(default_factory=list)  # where it branches, or runs on
    callees: list["Block"] = field(default_factory=list)  # what it calls, and where that returns
    predecessors: list["Block"] = field(default_factory=list)

    @property
    def most_cycles(self) -> int:
        return sum(op.cycles for _, op in self.instructions) + isa.TAKEN_BRANCH_CYCLES - 1


@dataclass(eq=False)
class Region:
    blocks: list[Block]  # the head first, and each after all that lead to it
    most_cycles: int = 0  # on a path from the head until it leaves or loops

    @property
    def instructions(self) -> list[tuple[int, Op]]:
        return [instruction for block in self.blocks for instruction in block.instructions]

    @property
    def loop(self) -> list[Block]:
        """The blocks that can come back to the head."""
        inside, looping = set(self.blocks), set[Block]()
        for block in reversed(self.blocks):
            ahead = (other for other in block.successors if other in inside)
            if any(other in looping or other is self.blocks[0] for other in ahead):
                looping.add(block)
        return [block for block in self.blocks if block in looping]


def find_regions(roots: Iterable[int], guide: Guide) -> list[Region]:
    """The code around `roots`."""
    blocks = _find_blocks(roots, guide)
    called = {callee for block in blocks for callee in block.callees}
    heads = {b for b in blocks if b in called or not b.predecessors or guide.is_called(b.pc)}
    regions: list[Region] = []
    placed: dict[Block, tuple[Region, int]] = {}  # and the most cycles up to the block's end
    for block in _in_order(sorted(blocks, key=lambda block: (block not in heads, block.pc))):
        # A predecessor that is not placed yet jumps back to here.
        before = [placed.get(other, (None, 0)) for other in block.predecessors]
        region, cycles = max(before, key=lambda pair: pair[1], default=(None, 0))
        is_shared = any(other is not region for other, _ in before)
        if region is None or is_shared or block in heads or cycles > _MOST_CYCLES:
            region, cycles = Region([]), 0
            regions.append(region)
        region.blocks.append(block)
        placed[block] = region, cycles + block.most_cycles
        region.most_cycles = max(region.most_cycles, placed[block][1])
    return regions


def _find_blocks(roots: Iterable[int], guide: Guide) -> list[Block]:
    code: dict[int, Op] = {}
    starts: set[int] = set()
    for root in roots:
        waiting = [root]
        while waiting:
            starts.add(pc := waiting.pop())
            for _ in range(_MOST_INSTRUCTIONS):
                if pc in code or (op := guide.take(pc)) is None:
                    break
                code[pc] = op
                if _ends_block(op):
                    waiting += filter(guide.is_warm, _jumps_from(code, pc))
                    waiting += [pc + op.size] * (op.format == isa.BRANCH)
                    break
                pc += op.size
            else:
                waiting.append(pc)
    starts.update(
        target for pc, op in code.items() if _ends_block(op) for target in _jumps_from(code, pc)
    )

    blocks = {
        pc: Block(pc, list(_straight_run(code, starts, pc))) for pc in sorted(starts & code.keys())
    }
    for block in blocks.values():
        pc, op = block.instructions[-1]
        runs_on = [] if op.format in (isa.JUMP, isa.JUMP_REGISTER) else [pc + op.size]
        following = [blocks[to] for to in (*_jumps_from(code, pc), *runs_on) if to in blocks]
        if op.is_call or op.format == isa.JUMP_REGISTER:
            block.callees = following
        else:
            block.successors = following
            for other in following:
                other.predecessors.append(block)
    return list(blocks.values())


def _ends_block(op: Op) -> bool:
    return op.format in (isa.BRANCH, isa.JUMP, isa.JUMP_REGISTER)


def _jumps_from(code: dict[int, Op], pc: int) -> Iterator[int]:
    """Where it jumps to, as far as that shows, and where a call comes back to."""
    op, before = code[pc], code.get(pc - 4, Op())
    if (target := op.target(pc)) is not None:
        yield target
    elif op.name == "jalr" and before.name == "auipc" and before.rd == op.rs1:
        yield (pc - before.size + before.imm + op.imm) & isa.WORD
    if op.is_call:
        yield pc + op.size


def _straight_run(code: dict[int, Op], starts: set[int], pc: int) -> Iterator[tuple[int, Op]]:
    while True:
        yield pc, (op := code[pc])
        pc += op.size
        if _ends_block(op) or pc in starts or pc not in code:
            return


def _in_order(roots: list[Block]) -> list[Block]:
    """Reverse postorder: each block comes before those it leads to, unless that closes a loop."""
    finished, seen = [], set[Block]()
    for root in roots:
        path = [] if root in seen else [(root, iter(root.successors + root.callees))]
        seen.add(root)
        while path:
            block, unvisited = path[-1]
            if (other := next(unvisited, None)) is None:
                finished.append(block)
                path.pop()
            elif other not in seen:
                seen.add(other)
                path.append((other, iter(other.successors + other.callees)))
    return finished[::-1]
