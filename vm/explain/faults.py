"""Fault reports: what went wrong, where in the source, and the likely mistake."""

from vm import causes
from vm.board import Board
from vm.core import traps
from vm.core.state import FAULTED
from vm.explain.access import diagnose_access
from vm.explain.control import advise_on_loop, diagnose_instruction
from vm.explain.report import Diagnosis, render
from vm.explain.waiting import diagnose_interrupt, diagnose_sleep
from vm.isa import REGISTERS
from vm.notes import SINK
from vm.services import SERVICES, ServiceFault, serve

_ACCESS_CAUSES = range(causes.MISALIGNED_LOAD, causes.STORE_FAULT + 1)
_VENUS_EXIT_WITH_CODE = 17


def explain_trap(board: Board) -> str:
    """The report on a trap that had no handler to go to."""
    return _report(board, "fault", _diagnose_trap(board))


def _report(board: Board, severity: str, diagnosis: Diagnosis) -> str:
    """If an earlier exception has led to this, that comes first."""
    state = board.state
    is_repeating = state.unsettled >= traps.REPEATING
    is_deliberate = state.unsettled_cause in (causes.ENVIRONMENT_CALL, causes.BREAKPOINT)
    is_held_up = state.unsettled and state.in_handler and not is_deliberate and severity != "fault"
    if not (is_repeating or is_held_up):
        return render(board, severity, diagnosis)
    then = _at_unsettled_exception(board)
    cause = _diagnose_exception(then)
    if state.unsettled_in_handler and not board.rom.is_code(state.unsettled_pc):
        sequel = "the trap handler has left the code: does it end with `mret`?"
    elif state.unsettled_last != state.unsettled_pc:
        sequel = "the trap handler skips to the next address, where there is no code either"
    elif not is_repeating:
        sequel = "this exception went to the trap handler, which has not returned"
    elif state.unsettled_in_handler:
        sequel = "this is inside the trap handler, so the exception entered it again and lost mepc"
    else:
        sequel = (
            "the trap handler returns to this instruction, which traps again: does it read mcause?"
        )
    first = render(then, "fault", cause._replace(advice=f"{sequel}\n{cause.advice}"))
    if state.unsettled_after:
        entered = Diagnosis(
            "before that, an exception here had entered the handler", state.unsettled_after
        )
        first += f"\n{render(then, 'note', entered, state.unsettled_after_clock)}"
    later = Diagnosis(f"after that, {diagnosis.headline}", diagnosis.pc)
    return f"{first}\n{render(board, 'note', later)}"


def _at_unsettled_exception(board: Board) -> Board:
    """A machine as it was then. It has the ROM's code, which the real one may have overwritten."""
    now = board.state
    then = Board(board.rom, now.seed, board.asked_ram_size, False, (), board.explainer)
    state = then.state
    state.x[:SINK] = now.unsettled_x[:]
    state.pc = state.jumped_to = now.unsettled_pc
    state.jumped_from, state.clock = now.unsettled_from, now.unsettled_clock
    state.fault_cause, state.fault_value = now.unsettled_cause, now.unsettled_value
    if state.fault_cause == causes.ILLEGAL_INSTRUCTION:
        then.memory.write(state.pc, state.fault_value.to_bytes(4, "little"))
    elif then.memory.contains(state.pc) and not board.rom.is_code(state.pc):
        then.memory.write(state.pc, board.memory.read(state.pc, 4))  # code made as it ran
    return then


def diagnose_fault(board: Board) -> Diagnosis:
    """The parts of the report on the fault that a run has just ended in."""
    if board.state.stop != FAULTED:
        try:
            serve(board)  # a service that fails changes nothing, so it fails again
        except ServiceFault as fault:
            return _diagnose_service(board, *fault.args)
    return _diagnose_trap(board)


def _diagnose_trap(board: Board) -> Diagnosis:
    if board.state.fault_cause & causes.INTERRUPT:
        return diagnose_interrupt(board)
    diagnosis = _diagnose_exception(board)
    return _at_start_of_handler(board, diagnosis) if traps.has_handler(board.state) else diagnosis


def _diagnose_exception(board: Board) -> Diagnosis:
    cause = board.state.fault_cause
    if cause in _ACCESS_CAUSES:
        return diagnose_access(board)
    if cause == causes.ENVIRONMENT_CALL:
        return _diagnose_ecall(board)
    return diagnose_instruction(board)


def explain_service_fault(board: Board, what: str, advice: str) -> str:
    return _report(board, "fault", _diagnose_service(board, what, advice))


def _diagnose_service(board: Board, what: str, advice: str) -> Diagnosis:
    number = board.state.x[REGISTERS["a7"]]
    headline = f"service {number} ({SERVICES[number][0]}): {what}"
    return Diagnosis(headline, board.state.pc, advice)


def explain_sleep(board: Board) -> str:
    """Why nothing can end the `wfi` that the program is in."""
    return _report(board, "asleep", diagnose_sleep(board))


def explain_excess(board: Board, excess: str) -> str:
    return (
        f"the program was stopped because it {excess}\n{describe_place(board)}\n"
        "help: look for a loop that never ends"
    )


def describe_place(board: Board) -> str:
    state = board.state
    if state.asleep:
        advice = ""
        if board.stuck and not (state.mie & causes.KEYBOARD_BIT and state.key_interrupts):
            advice = diagnose_sleep(board).advice
        return _report(
            board, "note", Diagnosis("the program was asleep here", state.pc - 4, advice)
        )
    return _report(
        board, "note", Diagnosis("the program was here", state.pc, advise_on_loop(board))
    )


def _diagnose_ecall(board: Board) -> Diagnosis:
    state = board.state
    number, a0 = state.x[REGISTERS["a7"]], state.x[REGISTERS["a0"]]
    if number in SERVICES:  # but they are switched off
        return Diagnosis("this `ecall` is an exception, since SERVICES is 0", state.pc)
    listed = ", ".join(f"{known} {name}" for known, (name, _) in SERVICES.items())
    advice = f"the services are {listed}"
    if a0 in SERVICES or a0 == _VENUS_EXIT_WITH_CODE:
        advice = (
            f"if the {a0} in a0 is the service's number: that goes in a7 (Venus has it in a0), "
            f"and the argument in a0\n{advice}"
        )
    return Diagnosis(f"`ecall` with {number} in a7, which is not a service", state.pc, advice)


def _at_start_of_handler(board: Board, diagnosis: Diagnosis) -> Diagnosis:
    state = board.state
    if board.memory.contains(state.pc) and board.rom.is_code(state.pc):
        loop = "this is the trap handler's first instruction, so the trap would repeat for ever"
        return diagnosis._replace(advice=f"{loop}\n{diagnosis.advice}".strip())
    return Diagnosis(
        f"a trap (mcause 0x{state.mcause:x}) went to {board.rom.name_address(state.pc)}, "
        "the address in mtvec, but there is no code there",
        state.mepc,
        "mtvec takes the handler's address: `la t0, handler`, then `csrw mtvec, t0`",
    )
