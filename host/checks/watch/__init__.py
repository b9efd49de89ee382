"""The bugs that one run shows. sampler.py runs it, and tracer.py feeds the checks."""

from typing import NamedTuple

from host.base.quantities import time_in_words
from host.checks.finding import Bug, Kind
from host.checks.scenario import Progress, Scenario
from host.checks.watch.early_sleep import check_early_sleep
from host.checks.watch.ledger import Ledger
from host.checks.watch.sampler import Sampler
from host.checks.watch.tracer import Tracer
from host.checks.watch.waiting import check_missing_vector, check_waiting
from vm import causes
from vm.board import Board
from vm.causes import KEYBOARD
from vm.events import key_name
from vm.explain.faults import diagnose_fault
from vm.explain.gates import gates_of
from vm.memory_map import KEY_QUEUE_SIZE

_SET_OFF_BY_INTERRUPTS: tuple[Kind, ...] = ("clobbered-register", "nested-trap", "bad-stack")


class Run(NamedTuple):
    bugs: list[Bug]
    cycles: int
    sound_until: int  # up to here no bug has done harm, so races can be looked for
    ending: str  # why it ended, or nothing if the time was up
    needs_input: bool
    not_covered: tuple[str, ...] = ()  # what a limit kept from being checked
    has_handler: bool = False
    exit_code: int | None = None


def watch(scenario: Scenario, progress: Progress, trial_keys: bool) -> Run:
    board = scenario.boot().board
    ledger = Ledger(scenario)
    tracer = Tracer(scenario, board, ledger)
    sampler = Sampler(scenario, board, tracer, ledger)
    stop = sampler.run(progress)
    cycles, ending = board.state.clock, ""
    sound_until = max(scenario.end, cycles)  # the last instruction may run past the end
    if stop.reason == "input":
        return Run([], cycles, cycles, ending, needs_input=True)

    if stop.reason == "fault" and not board.state.fault_cause & causes.INTERRUPT:
        tracer.attempt(board.state.pc, cycles)
    tracer.finish()
    dropped = board.schedule.first_dropped
    if stop.reason == "fault":
        ending = "it stopped with a fault"
        _check_fault(board, tracer, ledger)
    elif stop.reason == "exit":
        ending = f"it exited with {stop.exit_code}"
    elif not ledger.derailed:
        if cycles < scenario.end:
            sound_until, ending = cycles, "it had made too many service calls to follow"
        if not ledger.has("overrun"):  # or the main code may not have got as far as its gates
            check_waiting(board, tracer, ledger)
    if dropped and not ledger.has("never-enabled") and not ledger.has("overrun"):
        _check_dropped_key(scenario, tracer, ledger, dropped.cycle, dropped.value, trial_keys)

    check_early_sleep(scenario, tracer.origins.sleeps.values(), ledger)

    if ledger.harmed_at is not None:
        sound_until = ledger.harmed_at
        if ledger.derailed and stop.reason == "time":
            cycles, ending = sound_until, "a bug put it off its course"
    if any(map(ledger.has, _SET_OFF_BY_INTERRUPTS)):
        sound_until = 0  # an interrupt that is added to find a race would find this bug again
    has_handler = bool(board.rom.machine.sources) and gates_of(board, causes.TIMER).mtvec
    gaps = _not_covered(sampler)
    if has_handler and not tracer.traps and not ledger.bugs:
        gaps += ("the handler, which the run never entered",)
    return Run(ledger.bugs, cycles, sound_until, ending, False, gaps, has_handler, stop.exit_code)


def _not_covered(sampler: Sampler) -> tuple[str, ...]:
    if sampler.missed_from is None:
        return ()
    when, count = time_in_words(sampler.missed_from), len(sampler.missed)
    return (
        f"{count} instructions that first ran after {when}, as the limit on watching was reached",
    )


def _check_fault(board: Board, tracer: Tracer, ledger: Ledger) -> None:
    if board.service_fault or not check_missing_vector(board, tracer, ledger):
        _, headline, pc, advice, fixes = diagnose_fault(board)
        ledger.add("fault", pc, board.state.clock, headline, advice, edits=fixes)


def _check_dropped_key(
    scenario: Scenario, tracer: Tracer, ledger: Ledger, cycle: int, key: int, is_trial: bool
) -> None:
    """A program that is not listening may let keys go, and trial keys are not its choice."""
    board = scenario.boot().board
    board.run(cycle)
    state = board.state
    gates = gates_of(board, KEYBOARD)
    if is_trial and not (gates.can_wake and gates.mtvec and not gates.mstatus):
        return
    if not (gates.device or tracer.polled & KEYBOARD.bit):
        return
    while board.state.key_count == KEY_QUEUE_SIZE and state.clock < scenario.end:
        if board.run(scenario.end, busy_cycles=1000).reason != "time":
            break
    if state.key_count == KEY_QUEUE_SIZE and not (gates.can_wake and state.exited):
        return  # it never takes another key, so it has finished with the keyboard
    board = scenario.boot().board
    board.run(cycle)
    why, fix = "has not taken them", "take keys more often, or in a keyboard handler"
    if gates.device and gates.closed:
        why = f"has the keyboard's interrupt off in {gates.closed[0]}"
        fix = "keep handlers and critical sections short: set a flag, and do the work later"
    message = (
        f"the key `{key_name(key)}` is dropped: {KEY_QUEUE_SIZE} keys already wait, and the "
        f"program, which is here, {why}"
    )
    ledger.add("overrun", board.place, cycle, message, fix)
