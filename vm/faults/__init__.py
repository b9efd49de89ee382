"""Fault reports: what went wrong, where in the source, and the likely mistake."""

from typing import TYPE_CHECKING

from vm.core import traps
from vm.core.state import FAULTED
from vm.faults.access import diagnose_access
from vm.faults.control import advise_on_loop, diagnose_instruction
from vm.faults.report import Diagnosis, is_code, name_address, render
from vm.faults.waiting import diagnose_interrupt, diagnose_sleep
from vm.isa import REGISTERS
from vm.services import SERVICES, ServiceFault, serve

if TYPE_CHECKING:
    from vm.board import Board

_ACCESS_CAUSES = range(traps.MISALIGNED_LOAD, traps.STORE_FAULT + 1)
_VENUS_EXIT_WITH_CODE = 17


def explain_trap(board: "Board") -> str:
    """The report on a trap that had no handler to go to."""
    return render(board, "fault", _diagnose_trap(board))


def diagnose_fault(board: "Board") -> Diagnosis:
    """The parts of the report on the fault that a run has just ended in."""
    if board.state.stop != FAULTED:
        try:
            serve(board)  # a service that fails changes nothing, so it fails again
        except ServiceFault as fault:
            return _diagnose_service(board, *fault.args)
    return _diagnose_trap(board)


def _diagnose_trap(board: "Board") -> Diagnosis:
    state = board.state
    cause = state.fault_cause
    if cause & traps.INTERRUPT:
        diagnosis = diagnose_interrupt(board)
    elif cause in _ACCESS_CAUSES:
        diagnosis = diagnose_access(board)
    elif cause == traps.ENVIRONMENT_CALL:
        diagnosis = _diagnose_ecall(board)
    else:
        diagnosis = diagnose_instruction(board)
    if traps.has_handler(state):
        diagnosis = _at_start_of_handler(board, diagnosis)
    return diagnosis


def explain_service_fault(board: "Board", what: str, advice: str) -> str:
    return render(board, "fault", _diagnose_service(board, what, advice))


def _diagnose_service(board: "Board", what: str, advice: str) -> Diagnosis:
    number = board.state.x[REGISTERS["a7"]]
    headline = f"service {number} ({SERVICES[number][0]}): {what}"
    return Diagnosis(headline, board.state.pc, advice)


def explain_sleep(board: "Board") -> str:
    """Why nothing can end the `wfi` that the program is in."""
    return render(board, "asleep", diagnose_sleep(board))


def describe_place(board: "Board") -> str:
    state = board.state
    if state.asleep:
        advice = ""
        if board.stuck and not (state.mie & traps.KEYBOARD_BIT and state.key_interrupts):
            advice = diagnose_sleep(board).advice
        return render(board, "note", Diagnosis("the program was asleep here", state.pc - 4, advice))
    return render(board, "note", Diagnosis("the program was here", state.pc, advise_on_loop(board)))


def _diagnose_ecall(board: "Board") -> Diagnosis:
    state = board.state
    number, a0 = state.x[REGISTERS["a7"]], state.x[REGISTERS["a0"]]
    listed = ", ".join(f"{known} {name}" for known, (name, _) in SERVICES.items())
    advice = f"the services are {listed}"
    if a0 in SERVICES or a0 == _VENUS_EXIT_WITH_CODE:
        advice = (
            f"if the {a0} in a0 is the service's number: that goes in a7 (Venus has it in a0), "
            f"and the argument in a0\n{advice}"
        )
    return Diagnosis(f"`ecall` with {number} in a7, which is not a service", state.pc, advice)


def _at_start_of_handler(board: "Board", diagnosis: Diagnosis) -> Diagnosis:
    state = board.state
    if board.memory.contains(state.pc) and is_code(board.rom, state.pc):
        loop = "this is the trap handler's first instruction, so the trap would repeat for ever"
        return diagnosis._replace(advice=f"{loop}\n{diagnosis.advice}".strip())
    return Diagnosis(
        f"a trap (mcause 0x{state.mcause:x}) went to {name_address(board.rom, state.pc)}, "
        "the address in mtvec, but there is no code there",
        state.mepc,
        "mtvec takes the handler's address: `la t0, handler`, then `csrw mtvec, t0`",
    )
