"""An `ecall` that was served by the machine, when the program's handler seems to expect it."""

from vm import isa
from vm.board import Board
from vm.explain.report import Diagnosis, render
from vm.memory_map import SERVICES as SERVICES_REGISTER
from vm.services import SERVICES

_A7 = isa.REGISTERS["a7"]
_MOST_INSTRUCTIONS = 300  # of a handler, to look through


def note_on_served_call(board: Board) -> str:
    """For the end of a run. Most programs with a handler want the services, and get no note."""
    state = board.state
    if not board.services.past_handler or state.services_chosen:
        return ""
    has_no_other_use = not (state.trapped_at or state.mie or state.mtimecmp_low)
    if not (has_no_other_use or _reads_a7(board, state.mtvec & ~3)):
        return ""
    pc, number, cycle = board.services.past_handler
    diagnosis = Diagnosis(
        f"the machine served this `ecall` itself, as service {number} ({SERVICES[number][0]}), "
        "so the trap handler never saw it",
        pc,
        f"to send every `ecall` to the handler, first store 0 in SERVICES\n"
        f"write `li t0, 0x{SERVICES_REGISTER:X}`, then `sw zero, 0(t0)`\n"
        "to keep the services without this note, store 1 there",
    )
    return render(board, "note", diagnosis, cycle)


def _reads_a7(board: Board, handler: int) -> bool:
    """Whether some path through the handler looks at the caller's a7, other than to save it."""
    waiting, seen = [handler], set[int]()
    while waiting and len(seen) < _MOST_INSTRUCTIONS:
        pc = waiting.pop()
        op = board.memory.instruction_at(pc)
        if pc in seen or not board.rom.is_code(pc) or op.name in ("", "mret", "jalr"):
            continue
        seen.add(pc)
        if op.reads >> _A7 & 1 and op.format in (isa.BRANCH, isa.R_TYPE, isa.I_TYPE, isa.SHIFT):
            return True
        if (target := op.target(pc)) is not None:
            waiting.append(target)
        if op.rd != _A7 and not (op.name == "jal" and op.rd == 0):
            waiting.append(pc + op.size)
    return False
