"""One field of every slot's record, to read or set for many slots at once.

numpy would do, but importing it takes as long as running some hundred million instructions.
"""

from collections.abc import Iterable
from ctypes import sizeof
from typing import Any

from vm.core.hot import Landing
from vm.core.ram import Decoded
from vm.memory import Memory

Runs = list[slice]  # of neighbouring slots

_FORMATS: dict[int, Any] = {1: "B", 2: "H", 4: "I"}


def runs_of(slots: Iterable[int]) -> Runs:
    found = set(slots)
    starts = sorted(slot for slot in found if slot - 1 not in found)
    ends = sorted(slot + 1 for slot in found if slot + 1 not in found)
    return list(map(slice, starts, ends))


def slots_in(runs: Runs) -> list[int]:
    return [slot for run in runs for slot in range(run.start, run.stop)]


class Columns:
    """Each is indexed by slot."""

    def __init__(self, memory: Memory) -> None:
        self.entries = _column(memory.raw("landings"), Landing, "entry")
        self.heats = _column(memory.raw("landings"), Landing, "heat")
        self.marks = _column(memory.raw("decoded"), Decoded, "translation")
        self.devices = _column(memory.raw("decoded"), Decoded, "device")
        self.breakpoints = memory.raw("breakpoints")
        self.code = memory.raw("bytes").cast(_FORMATS[memory.alignment])


def read(column: memoryview, runs: Runs) -> bytes:
    return b"".join([column[run].tobytes() for run in runs])


def fill(column: memoryview, runs: Runs, byte: int) -> None:
    for run in runs:
        part = column[run]
        part[:] = memoryview(bytes([byte]) * part.nbytes).cast(_FORMATS[part.itemsize])


def _column(records: memoryview, kind: Any, name: str) -> memoryview:
    field = getattr(kind, name)
    items: memoryview = records.cast(_FORMATS[field.size])
    return items[field.offset // field.size :: sizeof(kind) // field.size]
