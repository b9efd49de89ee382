"""A store that rests on a load from before a handler changed the same bytes."""

from host.checks.finding import Bug
from host.checks.races.intrusion import Alteration
from host.checks.races.lock import BrokenLocks, find_shared_lock
from host.checks.races.trace import Step
from host.checks.races.trial import Trial, name_of
from host.checks.wording import IN_THE_KERNEL, turn_off_and_on
from vm import isa
from vm.memory_map import SCREEN_SIZE

_REACH = 20_000  # steps from the load to the store, if the program is known to store there
_SHORT_REACH = 100

# A store of something else counts only if it closely follows a use of the load, in the same
# routine. Further off it is a fresh start, such as clearing a count before the next wait.
_AFTER_TEST = 32
_AFTER_USE = 12
_LOOK_AROUND = 256  # steps between looks at whether the loaded value is still kept anywhere

_ATOMIC_FOR = {
    **dict.fromkeys(("add", "addi", "sub"), "amoadd.w"),
    **{name + form: f"amo{name}.w" for name in ("and", "or", "xor") for form in ("", "i")},
}


class _Decision:
    """Whether the code is still acting on what it loaded."""

    def __init__(self, load: Step) -> None:
        self._load = load
        self.is_tested = False
        self._depth = load.depth
        self._since = self._at = load.pc
        self._steps: int | None = 0  # in this routine, since the last use; None once it is left

    def follow(self, step: Step) -> None:
        uses = self._load.number in step.origins
        if step.depth > self._depth and self._steps is not None:
            return
        if step.op.is_ret:
            self._depth = step.depth - 1
            self._since, self._steps = 0, 0 if uses else None
        elif uses and (step.branches or not self._since):
            self.is_tested |= step.branches
            self._depth, self._since, self._steps = step.depth, step.pc, 0
        elif self._steps is not None:
            self._steps += 1
            self._since = self._since or step.pc
        self._at = step.pc

    @property
    def is_over(self) -> bool:
        return self._steps is None or self._steps > _AFTER_TEST

    def leads_to(self, store: Step) -> bool:
        if self._steps is None or self._at < self._since:
            return False
        if self.is_tested:
            return self._steps <= _AFTER_TEST
        return store.value == 0 and self._steps <= _AFTER_USE


def find_lost_update(trial: Trial, is_stored: bool, locks: BrokenLocks) -> Bug | None:
    trace, load, _ = trial
    decision, sp = _Decision(load), load.sp
    rereads: list[Step] = []
    for step in trace.after(load, _REACH if is_stored else _SHORT_REACH):
        if sp <= load.address < step.sp and step.op.name == "addi":
            return None  # it was a local variable, and its routine is over
        sp = step.sp
        decision.follow(step)
        if step.reads and step.overlaps(load):
            if (step.pc, step.caller) == (load.pc, load.caller):
                return None
            rereads.append(step)
        elif step.writes and step.overlaps(load):
            return _judge(trial, step, rereads, decision, locks)
        elif (step.number - load.number) % _LOOK_AROUND == 0 and decision.is_over:
            in_hand = (s for s in trace.steps[step.number :] if load.number in s.origins)
            if not trace.holds(load) and not any(in_hand):
                return None
    return None


def _judge(
    trial: Trial, store: Step, rereads: list[Step], decision: _Decision, locks: BrokenLocks
) -> Bug | None:
    trace, load, _ = trial
    change = trace.change(load, load, store)
    overwritten = trace.change(store, load, store)
    if not change or not overwritten:
        return None
    if (load.op.name, store.op.name) == ("lr.w", "sc.w"):
        return None  # it would have failed, so this is another task's
    if store.op.on_stack and (store.caller != load.caller or store.depth != load.depth):
        return None  # a new routine has the slot now
    informed = [read for read in rereads if trace.change(load, load, read)]
    derived = load.number in store.origins
    if derived:
        if any(read.number in store.origins for read in informed):
            return None
    elif rereads or not decision.leads_to(store):
        return None
    is_device = _is_device(trial)
    if is_device and not (derived and _sets_register(trial, change)):
        return None

    name, witness = name_of(trace.replay.rom, load.address), trace.replay.witness()
    if not derived:
        if decision.is_tested and (bug := find_shared_lock(trial, store, change)):
            locks.add(load, store)
            return bug
        if store.value == overwritten.new:
            return None
    message = (
        f"{name} was loaded as {load.show(load.value)}, then {change.by} made it "
        f"{load.show(change.new)}, and this store of {load.show(store.value)} wipes that out"
    )
    fix = _fix_for(trial, store)
    if derived:
        steps = trial.what_if(change.new, store.number - load.number + _SHORT_REACH)
        right = next((step.value for step in steps if step.writes and step.overlaps(store)), None)
        if right == store.value and (is_device or right == overwritten.new):
            return None  # both sides wanted the same
        if right is None and any(step.pc == load.pc for step in steps):
            fix += ". While you wait for it to change, interrupts must be on"
        if right not in (None, store.value):
            message += f": it should have stored {load.show(right or 0)}"
    others = [(load.pc, "it is loaded here"), (change.pc, f"{change.by} stores it here")]
    return Bug("lost-update", store.pc, store.cycle, message, fix, others, witness)


def _is_device(trial: Trial) -> bool:
    board, address = trial.trace.replay.board, trial.first.address
    return not board.memory.contains(address) and not 0 <= address - board.at.SCREEN < SCREEN_SIZE


def _sets_register(trial: Trial, change: Alteration) -> bool:
    """Whether the other side did it, and not the device, which owns the bit that says "ready"."""
    at = trial.trace.replay.board.at
    ready = trial.first.address in (at.KEY_STATUS, at.TX_STATUS)
    return bool(change.pc and (change.old ^ change.new) & ~ready)


def _fix_for(trial: Trial, store: Step) -> str:
    how = turn_off_and_on(trial.trace.replay.rom)
    turn_off = f"turn interrupts off from the load to the store ({how})"
    cures = [f"load and store it {IN_THE_KERNEL}" if trial.is_user else turn_off]
    if atomic := _atomic_cure(trial, store):
        cures.insert(0, atomic)
    alone = "give each side a variable that only it writes"
    return ", or ".join([*cures, "let only one side write it" if _is_device(trial) else alone])


def _atomic_cure(trial: Trial, store: Step) -> str | None:
    """Atomic instructions reach only whole words of RAM, through integer registers."""
    trace, load, _ = trial
    board = trace.replay.board
    if not board.rom.hardware.has_atomics or not board.memory.contains(load.address):
        return None
    is_word = (load.op.name, store.op.name) == ("lw", "sw") and not load.address % 4
    if not is_word or store.address != load.address:
        return None
    between = trace.steps[load.number + 1 : store.number]
    uses = [step for step in between if load.number in step.origins]
    if load.number not in store.origins:
        is_tested = any(step.branches for step in uses)
        return None if is_tested else "load it and replace it in one step, with `amoswap.w`"
    if len(uses) == 1 and (op := uses[0].op).name in _ATOMIC_FOR:
        doubles, negates = op.rs1 == op.rs2, op.name == "sub" and op.rs2 == load.op.rd
        if not doubles and not negates:
            return f"change it in one step, with `{_ATOMIC_FOR[op.name]}`"
    if any(
        step.op.width or step.op.is_call or step.op.is_ret or step.op.format == isa.BARE
        for step in between
    ):
        return None  # an `sc.w` may always fail after those
    return "load it with `lr.w`, store it with `sc.w`, and start over if that fails"
