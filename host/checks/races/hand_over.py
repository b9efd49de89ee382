"""A slot that is given to the other side too soon: freed before it is read, or published before
it is filled.

A store, the *signal*, is followed by an access to a slot. That is a bug if the other side comes
between the two and uses the slot, only because of the signal, and only once.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle as in_turn
from itertools import islice

from host.checks.finding import Bug
from host.checks.races.intrusion import Intrusion
from host.checks.races.replay import Delivery, Replay
from host.checks.races.survey import Survey
from host.checks.races.trace import Step, Trace
from host.checks.races.trial import Trial, is_in_c, name_of, step_at
from vm.notes import LOAD, STORE
from vm.observer import Notes, Watch

_REACH = 200  # steps from the signal to the slot
_MOST_SLOTS = 3  # instructions tried after one signal
_MOST_TRIES = 4  # of one such pair, with one kind of interrupt
_MOST_IN_A_ROW = 300  # interrupts, to fill or empty a ring
_MOST_ALIKE = 4  # of those that reach no new address, or do not look at the signal
_LOOKS_BACK = (20_000, 1_000_000, 2**62)  # cycles


class HandOvers:
    def __init__(self, replay: Replay, survey: Survey) -> None:
        self._replay, self._survey = replay, survey
        self._slots: dict[int, list[tuple[Step, Step]]] = {}  # by the signal's cycle
        self._tries = Counter[tuple[int, int, Delivery]]()

    def find(self, cycle: int, delivery: Delivery) -> Bug | None:
        """At `cycle` there is a store to a word that the other side loads."""
        if cycle not in self._slots:
            self._slots[cycle] = list(islice(self._accesses_after(cycle), _MOST_SLOTS))
        for signal, slot in self._slots[cycle]:
            self._tries[signal.pc, slot.pc, delivery] += 1
            is_worth_it = self._tries[signal.pc, slot.pc, delivery] <= _MOST_TRIES
            if is_worth_it and (bug := _judge(self._replay, signal, slot, delivery)):
                return bug
        return None

    def _accesses_after(self, cycle: int) -> Iterator[tuple[Step, Step]]:
        """Those that may be to a slot, with no interrupt added. What is polled is no slot."""
        survey, trial = self._survey, step_at(self._replay, cycle)
        if not trial or not (signal := trial.first).writes:
            return
        seen, may_come = set[int](), self._replay.interrupts_are_on
        steps = list(_until_the_next_round(trial))
        times = Counter((step.pc, step.address) for step in steps)
        for step in steps:
            may_come |= bool(step.written)
            shared = survey.written if step.reads else survey.read
            is_local = step.op.on_stack or survey.frame_users.get(step.pc)
            is_shared = step.kind and step.address & ~3 in shared and not is_local
            is_slot = is_shared and not step.overlaps(signal) and times[step.pc, step.address] == 1
            if may_come and is_slot and step.pc not in seen:
                seen.add(step.pc)
                # In a loop, an access that ran before the first signal belongs to the next one.
                if not survey.ran_before(step.pc, step.address, signal.pc):
                    yield signal, step


def _until_the_next_round(trial: Trial) -> Iterator[Step]:
    trace, signal, _ = trial
    for step in trace.after(signal, _REACH):
        if step.op.name == "wfi" or step.op.ends_trap or step.replaces_stack:
            return
        if step.writes and step.overlaps(signal):
            return
        yield step


def _judge(replay: Replay, signal: Step, slot: Step, delivery: Delivery) -> Bug | None:
    trial = _start(replay, signal, slot)
    theirs = _keep_interrupting(trial, slot, delivery, _MOST_IN_A_ROW) if trial else None
    if not trial or theirs is None:
        return None
    trace = trial.trace
    intrusion, count = trace.intrusions[-1], len(replay.added)
    if _is_updated(trace, slot, int(theirs["cycle"][0])):
        return None
    ours = slot if trace.has_faulted else _reached_without_looking(trial, slot)
    if not ours or (ours.value == (slot.value if slot.reads else theirs["value"][0])):
        return None
    witness = replay.witness()
    if not trace.has_faulted and _is_used_again(trial, slot, delivery):
        return None
    if not _is_due_to_signal(replay, signal, slot, delivery, count):
        return None
    if not _is_out_of_turn(replay, signal, slot, int(theirs["pc"][0])):
        return None

    rom, by = replay.rom, intrusion.who_at(int(theirs["cycle"][0]))
    flag, place = name_of(rom, signal.address), name_of(rom, slot.address)
    if slot.reads:
        message = (
            f"this store to {flag} frees {place} before it is read: {by} then put "
            f"{slot.show(ours.value)} there, and the {slot.show(slot.value)} that it held is lost"
        )
        fix = f"load everything that you need from the slot first, and only then store {flag}"
        roles = ("the slot is read only here", f"{by} fills it again here")
    else:
        message = (
            f"this store to {flag} publishes {place} before it is filled: {by} then took the old "
            f"{slot.show(int(theirs['value'][0]))} from it, and not {slot.show(ours.value)}"
        )
        fix = f"fill the whole slot first, and only then store {flag}"
        roles = ("the slot is filled only here", f"{by} reads it here")
    if is_in_c(rom, signal.pc):
        fix += ". Make both `volatile`, or the compiler may change their order"
    if not trial.is_user:
        fix += ". If the order cannot change, keep interrupts off from the one to the other"
    others = list(zip((slot.pc, int(theirs["pc"][0])), roles, strict=True))
    return Bug("hand-over", signal.pc, signal.cycle, message, fix, others, witness)


def _is_updated(trace: Trace, slot: Step, cycle: int) -> bool:
    """Whether the other side loads it and then stores it. That is a count, and no slot."""
    for intrusion in trace.intrusions:
        loads, stores = (intrusion.touching(k, slot.address, slot.size) for k in (LOAD, STORE))
        if slot.reads and (loads["cycle"] <= cycle).any():
            return True
        if slot.writes and stores["value"][stores["cycle"] >= cycle].any():  # 0 only empties it
            return True
    return False


def _their_kind(slot: Step) -> int:
    return STORE if slot.reads else LOAD


def _start(replay: Replay, signal: Step, slot: Step) -> Trial | None:
    if trial := step_at(replay, signal.cycle):
        trial.trace.awaited = Watch(slot.address, slot.address + slot.size, _their_kind(slot))
    return trial


def _keep_interrupting(trial: Trial, slot: Step, delivery: Delivery, most: int) -> "Notes | None":
    """Interrupt again and again in one place, until the other side uses the slot. Its accesses."""
    trace, signal, _ = trial
    reached, alike = set[int](), 0
    for how in islice(_deliveries(trace.replay, delivery, slot), most):
        intrusion = _interrupt(trace, how)
        if not intrusion or any(step.pc == slot.pc for step in trace.steps[signal.number :]):
            return None
        if len(theirs := intrusion.touching(_their_kind(slot), slot.address, slot.size)):
            return theirs
        known = len(reached)
        reached.update(intrusion.accesses["address"].tolist())
        heeds_signal = len(intrusion.touching(LOAD, signal.address, signal.size))
        alike = 0 if heeds_signal and len(reached) > known else alike + 1
        if alike == _MOST_ALIKE or (intrusion.has_tasks and len(trace.intrusions) > 1):
            return None  # another task has had whole turns
    return None


def _deliveries(replay: Replay, delivery: Delivery, slot: Step) -> Iterator[Delivery]:
    """A key that the slot already holds would overwrite it unseen."""
    if delivery.key is None:
        return in_turn([Delivery()])
    keys = [key for key in (delivery.key, *replay.keys) if key != slot.value]
    return in_turn([Delivery(keys[0])])


def _interrupt(trace: Trace, delivery: Delivery) -> Intrusion | None:
    if not (event := delivery.event(trace.replay.board)):
        return None
    trace.replay.add(event)
    return trace.next_intrusion(_REACH)


def _reached_without_looking(trial: Trial, slot: Step) -> Step | None:
    """The access to the slot, unless the code first tests something that the other side changed."""
    trace, signal, _ = trial
    trace.step_by_step = True  # so that the next interrupt can come right after it
    for step in _until_the_next_round(trial):
        if (step.pc, step.address) == (slot.pc, slot.address):
            return step
        if step.reads and step.overlaps(slot):
            return None
        loads = (trace.steps[n] for n in step.origins if step.branches and n > signal.number)
        if any(load.reads and trace.change(load, signal, load) for load in loads):
            return None
    return None


def _is_used_again(trial: Trial, slot: Step, delivery: Delivery) -> bool:
    """If so it is a setting or a latest reading, and the signal only a switch."""
    trace, signal, _ = trial
    known = len(trace.steps)
    intrusion = _interrupt(trace, delivery)
    if not intrusion or any(s.writes and s.overlaps(signal) for s in trace.steps[known - 1 :]):
        return False
    return bool(len(intrusion.touching(_their_kind(slot), slot.address, slot.size)))


def _is_due_to_signal(
    replay: Replay, signal: Step, slot: Step, delivery: Delivery, count: int
) -> bool:
    """Whether as many interrupts leave the slot alone, if the signal is taken back."""
    replay.go_to(signal.cycle)
    old = replay.board.peek(signal.address, signal.size)
    if not (trial := _start(replay, signal, slot)):
        return False
    replay.board.poke(signal.address, old)
    theirs = _keep_interrupting(trial, slot, delivery, count)
    return theirs is None and bool(trial.trace.intrusions)


def _is_out_of_turn(replay: Replay, signal: Step, slot: Step, their_pc: int) -> bool:
    """Whether at the signal the slot held an item not yet read, or else held no new item."""
    for cycles in _LOOKS_BACK:
        past = replay.accesses(signal.cycle - cycles, signal.cycle, [slot.address, signal.address])
        is_store, is_slot = past["kind"] == STORE, past["address"] == slot.address
        reader = slot.pc if slot.reads else their_pc
        past = past[is_store | (is_slot & (past["pc"] == reader))]
        if (past["address"] == slot.address).any() or cycles >= signal.cycle:
            break
    if slot.reads:
        past = past[past["address"] == slot.address]
        return bool(past[-1]["pc"] == their_pc if len(past) else slot.value)
    if not len(past) or (past[-1]["kind"], past[-1]["address"]) != (STORE, slot.address):
        return True
    return bool(past[-1]["value"] == 0 and past[-1]["pc"] != slot.pc)  # it was only cleared
