"""A wrong instruction and a guess at what it should be, with the pieces that guesses share."""

from collections.abc import Callable, Iterator
from typing import NamedTuple


class Repair(NamedTuple):
    reason: str
    lines: tuple[str, ...]  # none if no instructions can take the line's place

    def __str__(self) -> str:
        advice = "write " + ", then ".join(f"`{line}`" for line in self.lines)
        return f"{self.reason}: {advice}" if self.reason else advice


class Wrong(NamedTuple):
    """An instruction with its punctuation put right.

    `shape` has a letter for each operand: register, number, memory, label, CSR, float register,
    decimal fraction, or `?`.
    """

    name: str
    operands: list[str]
    shape: str
    spare: str  # a register that a repair may use
    kind_of: Callable[[str], str]


Guess = Callable[[Wrong], Iterator[Repair]]


def repair(reason: str, *lines: str) -> Repair:
    return Repair(reason, lines)


def line(name: str, *operands: str) -> str:
    return f"{name} {', '.join(operands)}".strip()


def parts_of(memory: str) -> tuple[str, str]:
    """The offset and the base."""
    offset, _, base = memory[:-1].rpartition("(")
    return offset or "0", base


def load_into(register: str, value: str, wrong: Wrong) -> str:
    return line("li" if wrong.kind_of(value) == "n" else "la", register, value)


def through(wrong: Wrong, index: int, reason: str, name: str = "") -> Repair:
    """The instruction with a register in place of the value that is operand `index`."""
    operands = wrong.operands.copy()
    value = operands[index]
    operands[index] = "zero" if value == "0" else wrong.spare
    load = [] if value == "0" else [load_into(wrong.spare, value, wrong)]
    return repair(reason, *load, line(name or wrong.name, *operands))


def by_way_of(wrong: Wrong, offset: str, base: str, *others: str) -> Repair:
    """For an offset that is too large: the sum is made in a register."""
    spare = wrong.spare
    add, use = line("add", spare, spare, base), line(wrong.name, *others, f"0({spare})")
    return repair("", load_into(spare, offset, wrong), add, use)
