"""A lock that is tested and then taken, in two steps, so that two can hold it at once."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from host.checks.finding import Bug
from host.checks.races.intrusion import ANOTHER_TASK, Alteration
from host.checks.races.trace import Step
from host.checks.races.trial import Trial, is_in_c, name_of
from host.checks.scenario import Scenario
from host.checks.wording import IN_THE_KERNEL, turn_off_and_on
from vm.notes import LOAD, STORE
from vm.observer import Notes, Observation

_AFTERMATH = 64  # steps in which to see what taking it lets the code do
_TEST_TO_STORE = 64  # cycles, on the other side


class BrokenLocks:
    """Those found so far. What such a lock guards goes wrong too, but needs no mending."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._free: dict[int, int] = {}  # by a lock's address, its value when nobody holds it
        self._takers: set[int] = set()  # the stores to blame

    def add(self, load: Step, store: Step) -> None:
        self._free[load.address] = load.value
        self._takers.add(store.pc)

    def explain(self, bug: Bug) -> bool:
        """Whether this race came while two held one of the locks."""
        if not self._free or bug.pc in self._takers or bug.witness is None:
            return False
        holders, shared = Counter[int](), set[int]()

        def count(notes: Notes) -> None:
            stores = notes[np.isin(notes["address"], list(self._free))]
            for lock, value in stores[["address", "value"]].tolist():
                holders[lock] = max(0, holders[lock] + (-1 if value == self._free[lock] else 1))
                if holders[lock] > 1:
                    shared.add(lock)
                elif not holders[lock]:
                    shared.discard(lock)

        board = replace(self._scenario, script=bug.witness).boot().board
        board.observation = Observation(board.memory, log=STORE, on_notes=count)
        board.run(bug.cycle)
        return bool(shared)


def find_shared_lock(trial: Trial, store: Step, taken: Alteration) -> Bug | None:
    """A test of `trial.first` has led to `store`. Asking may move the machine."""
    trace, load, _ = trial
    if store.value == load.value or not _was_tested_too(trial, store, taken):
        return None
    entered = list(trace.after(load, store.number - load.number + _AFTERMATH))
    witness = trace.replay.witness()
    if not _is_kept_out(load, store, entered, trial.what_if(taken.new, len(entered))):
        return None
    name = name_of(trace.replay.rom, load.address)
    outcome = "both now hold the lock" if store.value else "both go on as if they were the only one"
    message = (
        f"{name} was {load.show(load.value)} when it was tested, then {taken.by} took it, and "
        f"this store takes it too: {outcome}"
    )
    others = [(load.pc, "it is loaded here")]
    if taken.pc != store.pc:
        others.append((taken.pc, f"{taken.by} takes it here"))
    fix = _fix_for(trial, store, taken)
    return Bug("lost-update", store.pc, store.cycle, message, fix, others, witness)


def _was_tested_too(trial: Trial, store: Step, taken: Alteration) -> bool:
    trace, load, _ = trial
    for intrusion in trace.between(load, store):
        loads = intrusion.touching(LOAD, load.address, load.size)
        ages = taken.cycle - loads["cycle"][loads["value"] == load.value]
        if ((ages >= 0) & (ages <= _TEST_TO_STORE)).any():
            return True
    return False


def _is_kept_out(load: Step, store: Step, entered: list[Step], informed: list[Step]) -> bool:
    """Whether the code, had it known, would have waited or left out more than the store."""
    if any(step.pc == store.pc for step in informed[: store.number - load.number]):
        return False  # the test does not decide the store
    for step in informed:
        if step.pc == load.pc and not any(s.pc == load.pc for s in entered[: step.number]):
            return True
        if step.has_effect:
            break
    done, instead = _effects(entered, store), _effects(informed, store)
    return any(ours != theirs for ours, theirs in zip(done, instead or [0], strict=False))


def _effects(steps: Iterable[Step], but: Step) -> list[int]:
    return [step.pc for step in steps if step.has_effect and step.pc != but.pc]


def _fix_for(trial: Trial, store: Step, taken: Alteration) -> str:
    rom, load = trial.trace.replay.rom, trial.first
    in_c = is_in_c(rom, store.pc)
    if rom.hardware.has_tools or (in_c and not rom.hardware.has_atomics):
        if trial.is_user:
            return f"test it and take it {IN_THE_KERNEL}"
        return (
            f"turn interrupts off from the test to the store ({turn_off_and_on(rom)}), and on "
            "again between tries, or its holder can never let go"
        )
    # A swap would overwrite a value that says who holds it.
    if store.value == taken.new:
        how = "`__atomic_exchange_n`" if in_c else "`amoswap.w`"
        how += f": you have it only if that gives {load.show(load.value)}"
    else:
        how = "`__atomic_compare_exchange_n`" if in_c else "`lr.w` and `sc.w`"
        how += ": you have it only if that succeeds"
    fix = f"{'make it a word, and ' * (load.size != 4)}test it and take it in one step, with {how}"
    if taken.by != ANOTHER_TASK:
        fix += ". A handler must never wait for it, since its holder cannot run meanwhile"
    return fix
