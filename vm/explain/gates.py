"""What stands between each source of interrupts and the handler.

A request passes five gates in turn: the device is set up, it is pending, its bit is set in mie,
mstatus.MIE is set, and mtvec names a handler. The first three are enough to end a `wfi`.
On `virt`, the UART's request has one more after the first: the PLIC. The gates have these names
on every machine, whatever its program calls the CSRs.
"""

from typing import Literal, NamedTuple

from vm import causes
from vm.base.units import NEVER
from vm.board import Board
from vm.causes import EXTERNAL, KEYBOARD, SOFTWARE, TIMER, Source
from vm.core import traps
from vm.core.devices import plic, uart
from vm.core.rars import requests, tools
from vm.core.state import State
from vm.explain.vocabulary import vocabulary
from vm.memory_map import UART_SOURCE

# By what a handler finds in utval.
TOOL_NAMES = {
    requests.FROM_TIMER: "from the timer",
    requests.FROM_KEYBOARD: "from the keyboard",
    requests.FROM_DISPLAY: "from the Display",
    requests.FROM_COUNTER: "from the counter",
    requests.FROM_KEYPAD: "from the keypad",
}

Gate = Literal["device", "plic", "mie", "mstatus", "mtvec"]  # those that the program opens


class Gates(NamedTuple):
    """True is open."""

    device: bool
    plic: bool
    pending: bool
    mie: bool
    mstatus: bool
    mtvec: bool

    @property
    def closed(self) -> list[Gate]:
        gates: tuple[Gate, ...] = ("device", "plic", "mie", "mstatus", "mtvec")
        return [gate for gate in gates if not getattr(self, gate)]

    @property
    def can_wake(self) -> bool:
        """Whether a request from this source would end a `wfi`."""
        return self.device and self.plic and self.mie


def gates_of(board: Board, source: Source) -> Gates:
    state, has_plic = board.state, is_uart(board, source)
    armed = traps.armed(state) | (armed_tools(state) if board.hardware.has_tools else 0)
    is_armed = source is SOFTWARE or bool(armed & source.bit)  # MSIP has no enable
    return Gates(
        device=uart.may_interrupt(state) if has_plic else is_armed,
        plic=not has_plic or plic.will_pass_on(state),
        pending=bool(traps.pending(state) & source.bit),
        mie=bool(state.mie & source.bit),
        mstatus=traps.are_on(state),
        mtvec=traps.has_handler(state),
    )


def is_uart(board: Board, source: Source) -> bool:
    return source is EXTERNAL and board.hardware.has_serial_input


def armed_tools(state: State) -> int:
    """The bits of the requests that wait, and of the counter if it runs."""
    return traps.pending(state) | causes.TIMER_BIT * (state.tools.counter_at != NEVER)


def tools_hear_keys(state: State) -> bool:
    """Whether the keyboard or the keypad is set to interrupt. The Display shares their source."""
    status = tools.read(state, tools.KEY_STATUS)
    return bool(status & ~tools.READY or state.tools.keypad_interrupts)


def key_wakes(board: Board) -> bool:
    """Whether a key would end a `wfi`. RARS's tools need no bit in uie for that."""
    if board.hardware.has_tools:
        return tools_hear_keys(board.state)
    return bool(board.rom.machine.sources) and gates_of(board, key_source(board)).can_wake


def key_source(board: Board) -> Source:
    """The one by which keys interrupt on this machine."""
    return board.rom.machine.sources[causes.KEYBOARD_INTERRUPT]


def is_set_up(board: Board, source: Source) -> bool:
    """Whether the program has told the device to ask. A timer asks from reset, without that."""
    state = board.state
    if source is TIMER:
        return not is_due_from_reset(board) and gates_of(board, TIMER).device
    if is_uart(board, source):
        return uart.may_interrupt(state)
    return bool(state.msip if source is SOFTWARE else state.key_interrupts)


def is_due_from_reset(board: Board) -> bool:
    """Whether the timer asks only because its deadline is still 0."""
    return not board.hardware.has_tools and not board.deadline


def sleeps_deaf(board: Board) -> bool:
    """Whether it is in a sleep that not even a key can end."""
    return board.stuck and not key_wakes(board)


def handler_of(board: Board, source: Source) -> int:
    return traps.handler_for(board.hardware, board.state, source.cause)


def how_to_open(board: Board, source: Source, gate: Gate) -> str:
    """What is wrong with a closed gate, and the cure."""
    state, say = board.state, vocabulary(board.hardware)
    if gate == "mtvec" and state.utvec:
        return f"{say.vector} is 0x{state.utvec:08x}, where there is no code: {say.install}"
    if gate == "mtvec" and state.ignored_mtvec and not board.memory.contains(state.ignored_mtvec):
        return f"mtvec ignored 0x{state.ignored_mtvec:08x}, which is no address: {say.install}"
    if gate == "mtvec" and state.ignored_mtvec:
        return (
            f"mtvec ignored 0x{state.ignored_mtvec:08x}, which is not a multiple of 4: "
            "put `.balign 4` before the handler"
        )
    if gate == "mtvec":
        return f"{say.vector} names no handler: {say.install}"
    if gate == "mstatus":
        return f"interrupts are off in {say.status}: {say.turn_on}"
    if gate == "mie":
        name = f"{source.name} interrupt" if source in (SOFTWARE, EXTERNAL) else source.name
        return f"the {name} is not enabled in {say.enable}: {say.enabling(source)}"
    if gate == "plic":
        return _how_to_open_plic(state)
    if board.hardware.has_tools:
        return _how_to_set_up_tool(board, source)
    if source is EXTERNAL:
        return "the UART's own interrupt enable is off: store the byte 1 at UART + UART_IER"
    if source is KEYBOARD:
        return "the keyboard's own interrupt enable is off: write 2 to KEY_STATUS"
    deadline = state.mtimecmp_high << 32 | state.mtimecmp_low
    return f"MTIMECMP is 0x{deadline:016x}, which never comes: write both its words"


def _how_to_set_up_tool(board: Board, source: Source) -> str:
    at = board.at
    if source is not TIMER:
        return (
            f"no tool is set to interrupt: store 2 at 0x{at.KEY_STATUS:08x} for the keyboard, or "
            f"the byte 0x80 at 0x{at.KEY_STATUS + tools.SCAN:08x} for the keypad"
        )
    store = f"add some milliseconds to the time at 0x{at.MTIME:08x}, and store that at "
    store += f"0x{at.MTIMECMP:08x}"
    if board.state.interrupts[TIMER.cause & causes.NUMBER]:
        return f"the timer fires once for each deadline, and has not been set again: {store}"
    return f"the timer has no deadline: {store}"


def _how_to_open_plic(state: State) -> str:
    priority, threshold = state.plic_priorities[UART_SOURCE], state.plic_threshold
    if not state.plic_enables[0] >> UART_SOURCE & 1:
        return f"the UART is not enabled in the PLIC: write 1 << {UART_SOURCE} to PLIC_ENABLE"
    if not priority:
        return f"the UART's priority in the PLIC is 0: write 1 to PLIC_PRIORITY + 4 * {UART_SOURCE}"
    if priority <= threshold:
        return (
            f"the UART's priority, {priority}, is not above the PLIC's threshold, {threshold}: "
            "write 0 to PLIC_THRESHOLD"
        )
    return (
        "the UART's last interrupt was claimed and never completed: "
        f"write {UART_SOURCE} back to PLIC_CLAIM"
    )


def due(board: Board, source: Source) -> int:
    """The cycle from which the source is pending, if the program changes nothing."""
    if traps.pending(board.state) & source.bit:
        return board.state.clock
    if source in (KEYBOARD, EXTERNAL):
        return _next_tool_key(board) if board.hardware.has_tools else _next_key(board)
    return board.deadline if source is TIMER else NEVER


def _next_tool_key(board: Board) -> int:
    """A tool asks only for the keys that it has."""
    schedule, spare = board.schedule.copy(), State.from_buffer_copy(board.state)
    while not spare.external_line and schedule.next_cycle != NEVER:
        spare.clock = schedule.next_cycle
        schedule.deliver_due(spare)
    return spare.clock if spare.external_line else NEVER


def _next_key(board: Board) -> int:
    """Plays a copy of the script to a spare keyboard, since not every event queues a key."""
    schedule, spare = board.schedule.copy(), State()
    schedule.typed = b""
    while not (spare.key_count or schedule.typed) and schedule.next_cycle != NEVER:
        spare.clock = schedule.next_cycle
        schedule.deliver_due(spare)
    return spare.clock if spare.key_count or schedule.typed else NEVER
