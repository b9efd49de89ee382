"""lost-wakeup: a loop that sleeps first, and looks for work only when it wakes.

No load comes before such a `wfi` for a race to aim at. So the interrupt is brought just before it,
and the code after it is run twice, with that interrupt and without, to see what it would find.
"""

from collections.abc import Iterable
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

from host.checks.races.trial import name_of
from host.checks.scenario import SERVICE_LIMITS, Scenario
from host.checks.watch.ledger import Ledger
from host.checks.watch.origins import Sleep
from host.checks.wording import name_handler, sleep_safely
from host.follow.batches import rows_of
from vm import causes
from vm.board import Board
from vm.events import Event
from vm.explain.report import word_text
from vm.notes import INSTRUCTION, LOAD, STORE, TRAP, TRAP_RETURN
from vm.observer import Notes, Observation

_TO_THE_SLEEP = 20_000  # busy cycles, the handler's included
_ROUND = 400  # busy cycles from waking to sleeping again


class _Round(NamedTuple):
    """What the code does if it goes on past the `wfi` without sleeping."""

    pcs: list[int]
    loads: dict[int, tuple[int, int, int]]  # by step: the pc, the address and the value
    deeds: set[int]  # stores and services
    sleeps_again: bool


def check_early_sleep(scenario: Scenario, sleeps: Iterable[Sleep], ledger: Ledger) -> None:
    end = scenario.end if ledger.harmed_at is None else ledger.harmed_at
    ordered = sorted((s for s in sleeps if s.opening.cycle < end), key=lambda s: s.opening.cycle)
    if not ordered:
        return
    board, found = scenario.boot().board, set[int]()
    for sleep in ordered:
        board.observation = None
        board.run(sleep.opening.cycle, should_pause=lambda: SERVICE_LIMITS.passed_by(board))
        if sleep.pc not in found and _try(board, sleep, ledger):
            found.add(sleep.pc)


def _try(board: Board, sleep: Sleep, ledger: Ledger) -> bool:
    start = board.snapshot()
    _approach(board, sleep.pc)
    idle = _go_round(board, sleep.pc)
    board.restore(start)
    if not idle or not idle.sleeps_again or _has_tested(sleep, idle):
        return False
    events = (sleep.opening.event(bit) for bit in (causes.TIMER_BIT, causes.KEYBOARD_BIT))
    for event in filter(None, events):
        is_found = _judge(board, sleep, idle, event, ledger)
        board.restore(start)
        if is_found:
            return True
    return False


def _has_tested(sleep: Sleep, idle: _Round) -> bool:
    """Whether it came here because a test found no work, which is a matter for races/."""
    test = sleep.after
    if test.pc in idle.pcs:
        return (test.pc, test.next_pc) in pairwise([*idle.pcs, sleep.pc])
    looked_at = {address for _, address, _ in idle.loads.values()}
    return any(load.address in looked_at for load in test.origins)


def _judge(board: Board, sleep: Sleep, idle: _Round, event: Event, ledger: Ledger) -> bool:
    board.schedule.add(event)
    notes = _approach(board, sleep.pc)
    stores, cause = dict[int, tuple[int, int]](), 0  # what handlers left, and nothing has looked at
    for kind, _, pc, _, address, value, *_ in notes:
        if kind in (TRAP, TRAP_RETURN):
            cause = value if kind == TRAP else 0
        elif kind == STORE and cause:
            stores[address] = (pc, cause)
        elif not cause:
            stores.pop(address, None)
    cycle, at_wfi = board.state.clock, board.snapshot()
    board.observation = None
    board.run(cycle + 2)
    if not (stores and board.state.asleep):
        return False
    board.restore(at_wfi)
    woken = _go_round(board, sleep.pc)
    if not woken or (woken.sleeps_again and woken.deeds <= idle.deeds):
        return False
    fork = len(list(takewhile(bool, map(eq, idle.pcs, woken.pcs))))
    news = [
        (load, idle.loads[step][2])
        for step, load in woken.loads.items()
        if step < fork and load[1] in stores and idle.loads.get(step, load)[2] != load[2]
    ]
    if not news:
        return False
    (pc, address, new), old = news[-1]
    rom = board.rom
    store, cause = stores[address]
    handler, name = name_handler(rom, cause), name_of(rom, address)
    message = (
        f"this `wfi` sleeps before {name} is tested. If {handler} has just changed it, here from "
        f"{word_text(old)} to {word_text(new)}, that work waits until some other interrupt comes"
    )
    others = [
        (pc, "it is loaded only after the sleep"),
        (store, f"{handler} stores it here"),
    ]
    fix = f"test first, and sleep only if there is no work\n{sleep_safely(rom)}"
    ledger.add("lost-wakeup", sleep.pc, cycle, message, fix, others, event=event)
    return True


def _run_to(board: Board, pc: int, log: int, cycles: int, stop: int = 0) -> list[tuple[int, ...]]:
    batches: list[Notes] = []
    board.observation = Observation(board.memory, log=log, stop=stop, on_notes=batches.append)
    board.observation.set_breakpoints([pc])
    board.run(busy_cycles=cycles)
    return [row for batch in batches for row in rows_of(batch)]


def _approach(board: Board, wfi: int) -> list[tuple[int, ...]]:
    return _run_to(board, wfi, LOAD | STORE | TRAP | TRAP_RETURN, _TO_THE_SLEEP)


def _go_round(board: Board, wfi: int) -> _Round | None:
    """None if the machine is not at the `wfi`, or an interrupt spoils the comparison."""
    memory, state = board.memory, board.state
    if state.pc != wfi or state.asleep:
        return None
    state.pc = memory.after(wfi)
    pcs, loads, deeds = list[int](), dict[int, tuple[int, int, int]](), set[int]()
    for kind, _, pc, _, address, value, *_ in _run_to(
        board, wfi, INSTRUCTION | LOAD | STORE | TRAP, _ROUND, TRAP
    ):
        op = memory.instruction_at(pc)
        if kind == TRAP and value & causes.INTERRUPT:
            return None
        if kind == LOAD and not op.on_stack:
            loads[len(pcs)] = (pc, address, value)
        elif kind == INSTRUCTION:
            pcs.append(pc)
            if op.name == "ecall" or (op.stores and not op.on_stack):
                deeds.add(pc)
    return _Round(pcs, loads, deeds, state.pc == wfi)
