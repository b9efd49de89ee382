"""An interrupt with nowhere to go, and a sleep with no interrupt to end it."""

from typing import TYPE_CHECKING

from vm.core import traps
from vm.faults.control import advise_on_last_trap
from vm.faults.report import Diagnosis

if TYPE_CHECKING:
    from vm.board import Board

_SOURCES = {
    traps.TIMER_INTERRUPT: "timer",
    traps.KEYBOARD_INTERRUPT: "keyboard",
    traps.SOFTWARE_INTERRUPT: "software",
}


def diagnose_interrupt(board: "Board") -> Diagnosis:
    state = board.state
    advice = "before enabling interrupts, use `la t0, handler` and `csrw mtvec, t0`"
    if state.fault_cause == traps.TIMER_INTERRUPT and not state.mtimecmp_low | state.mtimecmp_high:
        advice += "\nMTIMECMP is still 0, so the timer is due at once: set it first"
    source = _SOURCES[state.fault_cause]
    headline = f"a {source} interrupt came before this instruction, but mtvec names no handler"
    return Diagnosis(headline, state.pc, advice)


def diagnose_sleep(board: "Board") -> Diagnosis:
    state = board.state
    wfi = state.pc - 4
    advice = advise_on_last_trap(board).splitlines()
    if state.mie & traps.KEYBOARD_BIT and state.key_interrupts:
        return Diagnosis(
            "`wfi` waits for a key, and none is coming",
            wfi,
            "give it keys with `--keys FILE`, or end the run with `--for TIME`",
        )
    if state.mie & traps.KEYBOARD_BIT:
        advice.append("the keyboard's own interrupt enable is off: write 2 to KEY_STATUS")
    elif state.key_interrupts:
        advice.append("the keyboard is not enabled in mie: `li t0, 0x800`, then `csrs mie, t0`")
    if state.mie & traps.TIMER_BIT:
        deadline = state.mtimecmp_high << 32 | state.mtimecmp_low
        advice.append(f"MTIMECMP is 0x{deadline:016x}, which never comes: write both its words")
    elif state.mtimecmp_low or state.mtimecmp_high:
        advice.append("the timer is not enabled in mie: `li t0, 0x80`, then `csrs mie, t0`")
    if not advice:
        advice.append("mie enables neither the timer (0x80) nor the keyboard (0x800)")
        advice.append("to end the program instead, use `li a7, 10` and `ecall`")
    return Diagnosis("nothing can end this `wfi`", wfi, "\n".join(advice))
