"""Parameters for which the compiler names one place for the whole function.

GCC does that for structures, though the value may get there late, or never. So the place is
believed only if the code bears it out.
"""

from collections.abc import Callable
from itertools import takewhile

from host.debugger.engine.c.model import Steps
from host.debugger.engine.c.places import decoded
from host.debugger.engine.c.prologue import is_straight
from vm import isa
from vm.isa import Op

_SP = isa.REGISTERS["sp"]
_ARGUMENTS = range(isa.REGISTERS["a0"], isa.REGISTERS["a7"] + 1)

Code = list[tuple[int, Op]]


def is_in_place(
    steps: Steps, size: int, read_code: Callable[[], Code], pc: int, is_optimized: bool
) -> bool:
    """`read_code` gives the function's instructions, from its entry on."""
    if not steps:
        return False
    name, args = decoded(steps[0])
    if not (name == "fbreg" and is_optimized) and not (name == "breg" and args[0] != _SP):
        return True
    code = read_code()
    opening = list(takewhile(lambda row: is_straight(row[1]), code))
    done = list(takewhile(lambda row: row[0] != pc, opening))  # sure to have run
    if name == "fbreg":
        length = size if len(steps) == 1 else 4  # or it is a pointer to the value
        return _stored(done).issuperset(range(args[0], min(args[0] + length, 0)))
    return _holds(args[0], code, done, pc)


def _stored(code: Code) -> set[int]:
    """The bytes that it writes, as distances from where sp began."""
    bases, written = {_SP: 0}, set[int]()
    for _, op in code:
        if op.stores and op.rs1 in bases:
            written.update(range(start := bases[op.rs1] + op.imm, start + op.width))
        elif op.name == "addi" and op.rs1 in bases:
            bases[op.rd] = bases[op.rs1] + op.imm
        else:
            bases.pop(op.rd, None)
    return written


def _holds(register: int, code: Code, done: Code, pc: int) -> bool:
    """Whether it still has the address that came in it, or that the opening copied to it."""
    writes = [n for n, (_, op) in enumerate(code) if op.rd == register]
    if register in _ARGUMENTS:
        writes += [n for n, (_, op) in enumerate(code) if op.is_call]
    elif not writes or writes.pop(0) >= len(done):
        return False
    if len(done) < len(code) and code[len(done)][0] == pc and min(writes, default=0) >= len(done):
        return True
    for write in writes:  # each must be on a straight way out, which pc is not on
        rest = code[write + 1 :]
        way = rest[: len(list(takewhile(lambda row: is_straight(row[1]), rest))) + 1]
        leaves = way and way[-1][1].name == "jalr" and not way[-1][1].is_call
        if not leaves or any(address == pc for address, _ in way):
            return False
    return True
