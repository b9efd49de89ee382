"""What instructions cost, as a margin shows it: `2`, or `1/3` where there are two cases."""

from collections.abc import Mapping

from vm import isa

_DIVISIONS = ("div", "divu", "rem", "remu")


def other_cycles(op: isa.Op) -> int | None:
    """Those of a branch that is taken, or of a division by zero."""
    if op.format == isa.BRANCH:
        return isa.TAKEN_BRANCH_CYCLES
    return isa.DIVIDE_BY_ZERO_CYCLES if op.name in _DIVISIONS else None


def cycles_of(op: isa.Op) -> str:
    other = other_cycles(op)
    return f"{op.cycles}/{other}" if other else str(op.cycles or "")


def total_cycles(ops: Mapping[int, isa.Op]) -> str:
    """Of instructions, by address. With a loop or several choices it is `~N`, for each run once."""
    usual = sum(op.cycles for op in ops.values())
    choices = [(at, op, other) for at, op in ops.items() if (other := other_cycles(op))]
    if not choices:
        return str(usual or "")
    at, op, other = choices[0]
    target = op.target(at)
    resumed = at + op.size if target is None else target
    is_loop = resumed in ops and resumed <= at and len(ops) > 1
    if len(choices) > 1 or is_loop:
        return f"~{usual}"
    other += sum(each.cycles for place, each in ops.items() if place < at)
    if resumed in ops and resumed > at:
        other += sum(each.cycles for place, each in ops.items() if place >= resumed)
    return f"{usual}/{other}" if other != usual else str(usual)
