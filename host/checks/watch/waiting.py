"""never-enabled: at the end of the run, the program waits behind a gate that is closed."""

from itertools import islice
from typing import NamedTuple

from host.checks.watch.endless import check_endless_wait
from host.checks.watch.glimpse import Glimpse, take_glimpse
from host.checks.watch.halts import is_halt, real_tests
from host.checks.watch.ledger import Ledger
from host.checks.watch.tracer import Tracer
from vm import causes, isa
from vm.board import Board
from vm.causes import SOFTWARE, TIMER, Source
from vm.explain.gates import Gate, gates_of, how_to_open, is_set_up, is_uart
from vm.explain.vocabulary import vocabulary
from vm.registers import Csrs

_SOON = 12  # instructions after a `wfi`
_ALL_SOURCES = causes.TIMER_BIT | causes.KEYBOARD_BIT | causes.SOFTWARE_BIT


class _Wait(NamedTuple):
    pc: int
    what: str
    is_stuck: bool  # it has more to do, and only an interrupt could make it go on
    polls_device: bool = False
    stays_shut: bool = False  # it goes round and round, and never touches a CSR


def check_waiting(board: Board, tracer: Tracer, ledger: Ledger) -> None:
    """Report a wait that a closed gate keeps from ending. This runs the board on a little."""
    cycle, say = board.state.clock, vocabulary(board.hardware)
    glimpses = take_glimpse(board) if board.rom.machine.sources else None
    if glimpses is None or check_endless_wait(board, tracer, ledger, glimpses, cycle):
        return
    wait = _find_wait(board, tracer, glimpses.whole, cycle)
    if wait is None:
        return
    sources = board.rom.machine.sources.values()
    one_works = any(_works(board, source) for source in sources)
    is_stuck = wait.is_stuck and not one_works
    uses_interrupts = tracer.had_handler or _has_mret(board) or (is_stuck and board.state.asleep)
    if not uses_interrupts:
        return

    meant = [source for source in sources if _is_meant(board, source, one_works)]
    if wait.polls_device and say.is_claimed:  # it may set a tool up once it has its first key
        meant = [source for source in meant if is_set_up(board, source)]
    # A source with its device ready is a surer sign than a bit in mie, which may be a mistake.
    for source in sorted(meant, key=lambda source: not is_set_up(board, source)):
        closed = _gates_to_blame(board, tracer, source, is_stuck)
        if _turns_on_after(board, wait.pc) and not wait.stays_shut:
            closed = [gate for gate in closed if gate != "mstatus"]
        if closed:
            _report(board, ledger, wait, cycle, source, closed)
            return
    if is_stuck and not meant and tracer.had_handler and not tracer.traps:
        message = (
            f"{wait.what} for an interrupt, but {say.enable} enables none and no device is set up"
        )
        device = "UART" if board.rom.hardware.has_serial_input else "keyboard"
        bits = f"{say.bits(causes.TIMER_BIT):#x} or {say.bits(causes.KEYBOARD_BIT):#x}"
        fix = f"set up the timer or the {device}, and set its bit in {say.enable}: {bits}"
        ledger.add("never-enabled", wait.pc, cycle, message, fix)


def _turns_on_after(board: Board, wfi: int) -> bool:
    """Whether it sleeps with interrupts off on purpose, and lets them in when it wakes."""
    say, memory = vocabulary(board.hardware), board.memory
    if memory.instruction_at(wfi).name != "wfi":
        return False
    return any(
        op.csr == say.number(say.status)
        and op.name in ("csrrs", "csrrw", "csrrsi", "csrrwi")
        and (op.rs1 or op.imm & say.bits(causes.MIE))
        for op in islice(memory.reachable(wfi), _SOON)
    )


def _works(board: Board, source: Source) -> bool:
    """Whether its interrupt can still come. A software one does not come by itself."""
    gates = gates_of(board, source)
    return not gates.closed and (source is not SOFTWARE or gates.pending)


def _gates_to_blame(board: Board, tracer: Tracer, source: Source, is_stuck: bool) -> list[Gate]:
    """The closed gates, unless the program has a good reason to leave them so."""
    gates = gates_of(board, source)
    is_polled = tracer.polled & source.bit
    only_ends_sleep = not gates.pending and not tracer.had_handler
    if gates.can_wake and (is_polled or only_ends_sleep):
        return []  # `wfi` needs no more than that
    if not gates.can_wake and board.state.asleep and board.state.in_handler:
        return [gate for gate in gates.closed if gate != "mstatus"] if is_stuck else []
    if is_polled or tracer.cpu.ever_open & source.bit:
        # It has worked, so closing a gate was probably deliberate. But RARS's timer shuts its own.
        has_run_out = source is TIMER and vocabulary(board.hardware).is_claimed
        return [g for g in gates.closed if g != "device" or has_run_out] if is_stuck else []
    return gates.closed


def check_missing_vector(board: Board, tracer: Tracer, ledger: Ledger) -> bool:
    """Whether the fault is that of an interrupt which the program awaited with mtvec unset."""
    state, sources = board.state, board.rom.machine.sources
    if state.fault_cause not in sources or tracer.had_handler:
        return False
    if board.memory.instruction_at(before := board.memory.before(state.pc)).name == "wfi":
        wait = _Wait(before, "`wfi` waits", True)
    elif state.pc in tracer.ops:
        wait = _Wait(state.pc, "this loop waits", True)
    else:
        return False
    _report(board, ledger, wait, state.clock, sources[state.fault_cause], ["mtvec"])
    return ledger.has("never-enabled")


def _report(
    board: Board, ledger: Ledger, wait: _Wait, cycle: int, source: Source, closed: list[Gate]
) -> None:
    say = vocabulary(board.hardware)
    problems, cures = zip(
        *(how_to_open(board, source, gate).split(": ", 1) for gate in closed), strict=True
    )
    message = (
        f"{wait.what}, but the {source.name} interrupt cannot reach a handler: "
        f"{', and '.join(problems)}"
    )
    if "mstatus" in closed and _is_tested_sleep(board, wait):
        cures += (f"put {say.turn_on} after the `wfi`, and {say.turn_off} before the loop's test",)
    if "mie" in closed:
        message += f" ({say.enable} is {Csrs(board.hardware, board.state)[say.enable]:#x})"
    ledger.add("never-enabled", wait.pc, cycle, message, "\n".join(cures))


def _is_tested_sleep(board: Board, wait: _Wait) -> bool:
    """With interrupts on for good, such a loop could sleep through the one that it waits for."""
    return wait.is_stuck and board.memory.instruction_at(wait.pc).name == "wfi"


def _is_meant(board: Board, source: Source, another_works: bool) -> bool:
    """Whether the program has begun to open this source's gates."""
    mie = board.state.mie
    if is_set_up(board, source):
        return True
    if source is SOFTWARE or not mie & source.bit:
        return False
    if another_works and is_uart(board, source):  # kernels set this bit for any device to come
        return gates_of(board, source).plic
    # A parked timer, or a mie with every bit set, is no sign of a wish.
    return not another_works or (source is not TIMER and mie != _ALL_SOURCES)


def _has_mret(board: Board) -> bool:
    word = isa.BY_MNEMONIC[vocabulary(board.hardware).ret].bits.to_bytes(4, "little")
    return any(word in segment.data for segment in board.rom.segments)


def _find_wait(board: Board, tracer: Tracer, seen: Glimpse, end: int) -> _Wait | None:
    """The place where the program only waits, if it does."""
    state = board.state
    has_settled = tracer.newest_code_at <= end // 2  # no new code for half the run
    if state.asleep and (not seen.ops or not board.can_wake):
        wfi = board.place
        return _Wait(wfi, "`wfi` waits", not board.can_wake and not is_halt(board, tracer, wfi))
    if any(pc not in tracer.ops for pc in seen.ops):
        return None  # it is getting on

    is_stuck = seen.is_frozen and bool(real_tests(board, tracer, seen))  # or it is meant to last
    if sleeps := [pc for pc, op in seen.ops.items() if op.name == "wfi"]:
        stays_shut = is_stuck and all(op.csr is None for op in seen.ops.values())
        return _Wait(sleeps[0], "`wfi` waits", is_stuck, stays_shut=stays_shut)
    if seen.unchanging_loads and (seen.is_frozen or has_settled):
        what = "this loop waits for a value to change"
        return _Wait(min(seen.unchanging_loads), what, is_stuck, seen.asks_device)
    if seen.is_frozen and seen.ops:
        return _Wait(min(seen.tests or seen.ops), "this loop waits", False)
    return None
