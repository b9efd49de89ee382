"""`info interrupts`: each source's gates, and why it will or will not fire."""

from host.debugger.engine.call_stack import StackFrame
from vm import causes, isa
from vm.base.units import CLOCK_HZ, CYCLES_PER_MS, NEVER
from vm.board import Board
from vm.causes import KEYBOARD, SOFTWARE, SOURCES, TIMER, Source, describe_cause
from vm.core import traps
from vm.core.devices import timer
from vm.core.state import State
from vm.explain.gates import Gates, gates_of, how_to_open
from vm.isa import WORD
from vm.machine import Machine

_ACKNOWLEDGE = {
    KEYBOARD: "reads every waiting key from KEY_DATA",
    SOFTWARE: "writes 0 to MSIP",
    TIMER: "moves MTIMECMP past the clock",
}


def describe_interrupts(machine: Machine) -> str:
    board = machine.board
    trap = _innermost_trap(board)
    lines = [*_table(board), "", *_situation(board, trap)]
    if not board.state.exited:
        for source in SOURCES.values():
            verdict, *advice = _verdict(board, source, trap)
            lines += [f"{source.name}: {verdict}.", *(f"  - {line}" for line in advice)]
    return "\n".join(lines)


def _table(board: Board) -> list[str]:
    state = board.state
    rows = [("source", "device", "pending", "mie", "mstatus", "mtvec")]
    for source in SOURCES.values():
        gates = gates_of(state, source)
        device, mie, mstatus = (
            "on" if is_open else "off" for is_open in (gates.device, gates.mie, gates.mstatus)
        )
        offset = 4 * (source.cause - causes.INTERRUPT) if state.mtvec & causes.VECTORED else 0
        entry = ((state.mtvec & ~3) + offset) & WORD
        handler = board.rom.name_address(entry) if gates.mtvec else "none"
        rows.append((source.name, device, "yes" if gates.pending else "no", mie, mstatus, handler))
    return ["{:10}{:8}{:9}{:5}{:9}{}".format(*row) for row in rows]


def _situation(board: Board, trap: StackFrame | None) -> list[str]:
    state = board.state
    if state.exited:
        return ["The program has exited, so nothing more will fire."]
    lines = []
    if trap:
        lines.append(
            f"Inside a handler since cycle {trap.cycle} ({describe_cause(trap.cause)} at "
            f"{board.rom.name_address(trap.pc)})."
        )
    if state.asleep:
        lines.append(f"Asleep in `wfi`{_waking(board)}.")
    elif state.nap_until > state.clock:
        lines.append(f"In the sleep service until {_moment(state, state.nap_until)}.")
    if state.stall_until > state.clock:
        lines.append(f"Stalled by the key script until {_moment(state, state.stall_until)}.")
    if traps.has_handler(state) and not board.memory.contains(state.mtvec & ~3, 4):
        lines.append("mtvec points outside RAM, so any trap will be a fault.")
    return lines


def _waking(board: Board) -> str:
    state = board.state
    wakers = [source for source in SOURCES.values() if gates_of(state, source).can_wake]
    first = min(wakers, key=lambda source: _due(board, source), default=None)
    if first and (due := _due(board, first)) != NEVER:
        when = "now" if due <= state.clock else f"at {_moment(state, due)}"
        return f": the {describe_cause(first.cause)} wakes it {when}"
    return " until a key is pressed" if KEYBOARD in wakers else ", and nothing can wake it"


def _verdict(board: Board, source: Source, trap: StackFrame | None) -> list[str]:
    """A sentence, then a line for each closed gate."""
    state = board.state
    gates, when = gates_of(state, source), _when(board, source)
    closed = gates.closed
    masked_by_trap = trap and not gates.mstatus and state.mstatus & causes.MPIE
    if masked_by_trap:
        closed.remove("mstatus")  # `mret` opens it
    advice = [how_to_open(state, source, gate) for gate in closed]

    if source is SOFTWARE and not (gates.pending or gates.mie):
        return ["not in use: MSIP is 0, and it is not enabled in mie"]
    if not gates.can_wake:
        return [f"will not fire{_remark(state, source, gates)}", *advice]
    if closed == ["mstatus"] and state.asleep and _enables_interrupts_next(board):
        return [f"ends this `wfi` {when}, and fires once the next instruction sets mstatus.MIE"]
    if "mstatus" in closed:
        return [f"is held back while mstatus.MIE is 0, but can end a `wfi` {when}", *advice]
    if closed:
        return [f"will stop the machine with a fault {when}", *advice]
    if trap and masked_by_trap:
        if not gates.pending:
            return [f"fires {when}, but not before this handler's `mret`"]
        if trap.cause == source.cause:
            cure = _ACKNOWLEDGE[source]
            return [f"still pending, so it fires again after `mret` unless the handler {cure}"]
        return ["pending, and waits for this handler's `mret`"]
    first = SOURCES[traps.first_interrupt(traps.pending(state) & state.mie)]
    if gates.pending and first is not source:
        return [f"pending, and fires after the {describe_cause(first.cause)}, which has priority"]
    return [f"fires {when}{', inside this handler' if trap else ''}"]


def _enables_interrupts_next(board: Board) -> bool:
    """Sleeping with interrupts off is no mistake then: it is how a lost wake-up is avoided."""
    state = board.state
    op = board.memory.instruction_at(state.pc)
    bits = op.imm if op.format == isa.CSR_IMMEDIATE else state.x[op.rs1]
    sets_bits = op.name.startswith(("csrrs", "csrrw"))
    return op.csr == isa.CSRS["mstatus"] and sets_bits and bool(bits & causes.MIE)


def _remark(state: State, source: Source, gates: Gates) -> str:
    if source is KEYBOARD and state.key_count:
        return (
            f", though {'a key waits' if state.key_count == 1 else f'{state.key_count} keys wait'}"
        )
    if source is TIMER and timer.deadline(state) == 0:
        return " (it is pending only because MTIMECMP is still 0)"
    return ", though it is pending" if gates.pending else ""


def _when(board: Board, source: Source) -> str:
    state, due = board.state, _due(board, source)
    if due <= state.clock:
        return "when the stall ends" if state.stall_until > state.clock else "now"
    if due != NEVER:
        what = "with the next scripted key, " if source is KEYBOARD else ""
        return f"{what}at {_moment(state, due)}"
    return "when a key is pressed" if source is KEYBOARD else "when the program writes 1 to MSIP"


def _due(board: Board, source: Source) -> int:
    """The cycle from which the source is pending, if the program changes nothing."""
    if traps.pending(board.state) & source.bit:
        return board.state.clock
    if source is KEYBOARD:
        return _next_key(board)
    return timer.deadline(board.state) if source is TIMER else NEVER


def _next_key(board: Board) -> int:
    """Plays a copy of the script to a spare keyboard, since not every event queues a key."""
    schedule, spare = board.schedule.copy(), State()
    while not spare.key_count and schedule.next_cycle != NEVER:
        spare.clock = schedule.next_cycle
        schedule.deliver_due(spare)
    return spare.clock if spare.key_count else NEVER


def _moment(state: State, cycle: int) -> str:
    left = cycle - state.clock
    if left < CYCLES_PER_MS:
        return f"cycle {cycle} (in {left} cycle{'s' * (left != 1)})"
    unit, size = ("ms", CYCLES_PER_MS) if left < CLOCK_HZ else ("s", CLOCK_HZ)
    return f"cycle {cycle} (in {left / size:.1f} {unit})"


def _innermost_trap(board: Board) -> StackFrame | None:
    """No CSR says whether a handler is running; the debugger's record of calls does."""
    if board.observation is None:
        return None
    rows = board.observation.frames[: board.observation.calls.depth][::-1].tolist()
    return next((frame for frame in map(StackFrame._make, rows) if frame.is_trap), None)
