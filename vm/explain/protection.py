"""What the PMP entries allow, and which of them refused an access."""

from typing import NamedTuple

from vm import causes
from vm.board import Board
from vm.core import pmp
from vm.core.state import State
from vm.explain.report import Diagnosis
from vm.isa import PMP_ENTRIES, WORD
from vm.notes import LOAD, STORE

_RIGHTS = {"r": pmp.R, "w": pmp.W, "x": pmp.X}
_DOING = {"r": "loading", "w": "storing", "x": "running code"}
_ALLOW_ALL = "`li t0, -1`, `csrw pmpaddr0, t0`, `li t0, 0x1f` and `csrw pmpcfg0, t0`"


class PmpEntry(NamedTuple):
    """An entry that is not off."""

    number: int
    start: int
    end: int  # the address after its last
    rights: str  # some of "rwx"
    is_locked: bool

    def __str__(self) -> str:
        return f"PMP entry {self.number} (0x{self.start:08x} to 0x{min(self.end - 1, WORD):08x})"


def regions(state: State) -> list[PmpEntry]:
    return [
        PmpEntry(
            entry,
            pmp.start_of(state, entry),
            pmp.end_of(state, entry),
            "".join(letter for letter, bit in _RIGHTS.items() if state.pmpcfg[entry] & bit),
            bool(state.pmpcfg[entry] & pmp.LOCKED),
        )
        for entry in range(PMP_ENTRIES)
        if pmp.matching(state, entry) != pmp.OFF
    ]


def diagnose_denied_access(board: Board, action: str, rights: str, size: int) -> Diagnosis | None:
    """`action` says what the instruction does, for which it needs those rights."""
    state, address = board.state, board.state.fault_value
    kinds = LOAD * ("r" in rights) | STORE * ("w" in rights)
    is_fault = state.fault_cause in (causes.LOAD_FAULT, causes.STORE_FAULT)
    if not (is_fault and pmp.is_guarded(state)) or pmp.may_access(state, kinds, address, size):
        return None
    problem, advice = _objection(state, bool(pmp.accesses_as_user(state)), address, size, rights)
    if pmp.accesses_as_user(state) and not state.is_user:
        advice += "\nmstatus.MPRV is set, so loads and stores have only user mode's rights"
    return Diagnosis("pmp-denied", f"{action}, {problem}", state.pc, advice)


def diagnose_denied_fetch(board: Board) -> Diagnosis | None:
    state, address = board.state, board.state.fault_value
    if state.fault_cause != causes.FETCH_FAULT or not board.memory.contains(address):
        return None
    problem, advice = _objection(state, bool(state.is_user), address, 1, "x")
    headline = f"the program reached {board.rom.name_address(state.pc)}, {problem}"
    return Diagnosis("pmp-denied", headline, state.pc, advice)


def _objection(state: State, as_user: bool, address: int, size: int, needs: str) -> tuple[str, str]:
    """What forbids it, and the cure."""
    entries = regions(state)
    first = next((e for e in entries if max(e.start, address) < min(e.end, address + size)), None)
    if not entries:
        advice = f"to allow everything, run {_ALLOW_ALL} before `mret`"
        return "but user mode may touch nothing while no PMP entry is on", advice
    if first is None:
        listed = "\n".join(_describe(entry) for entry in entries)
        advice = f"pmpaddr takes an address shifted right by 2\n{listed}"
        return "which no PMP entry grants to user mode", advice
    if not first.start <= address <= first.end - size:
        return f"which lies across an edge of {first}", "an access must lie within one entry"
    right = next((right for right in needs if right not in first.rights), needs[0])
    setting = f"pmpcfg{first.number // 4}"
    advice = f"the first entry that covers an address decides, and {_describe(first)}\n"
    if first.is_locked:
        advice += "it is locked, so it binds machine mode too, and cannot be changed"
    else:
        bit = _RIGHTS[right] << 8 * (first.number % 4)
        advice += f"to allow it, set 0x{bit:x} in {setting}; or let the kernel do it, by `ecall`"
    mode = "user" if as_user else "machine"
    return f"where PMP entry {first.number} forbids {_DOING[right]} in {mode} mode", advice


def _describe(entry: PmpEntry) -> str:
    if entry.start >= entry.end:
        return f"PMP entry {entry.number} covers nothing: it ends before it starts"
    return f"{entry} allows {' and '.join(_DOING[right] for right in entry.rights) or 'nothing'}"
