"""An interrupt with nowhere to go, and a sleep with no interrupt to end it."""

from vm import causes
from vm.board import Board
from vm.causes import KEYBOARD, SOURCES, TIMER
from vm.explain.control import advise_on_last_trap
from vm.explain.gates import gates_of, how_to_open
from vm.explain.report import Diagnosis


def diagnose_interrupt(board: Board) -> Diagnosis:
    state = board.state
    advice = "before enabling interrupts, use `la t0, handler` and `csrw mtvec, t0`"
    if state.fault_cause == causes.TIMER_INTERRUPT and not state.mtimecmp_low | state.mtimecmp_high:
        advice += "\nMTIMECMP is still 0, so the timer is due at once: set it first"
    source = SOURCES[state.fault_cause].name
    headline = f"a {source} interrupt came before this instruction, but mtvec names no handler"
    return Diagnosis("no-handler", headline, state.pc, advice)


def diagnose_sleep(board: Board) -> Diagnosis:
    state = board.state
    wfi = board.place
    advice = advise_on_last_trap(board).splitlines()
    keyboard, timer = gates_of(state, KEYBOARD), gates_of(state, TIMER)
    if keyboard.can_wake:
        return Diagnosis(
            "no-key-coming",
            "`wfi` waits for a key, and none is coming",
            wfi,
            "give it keys with `--keys FILE`, or end the run with `--for TIME`",
        )
    if keyboard.mie or keyboard.device:
        advice.append(how_to_open(state, KEYBOARD, "device" if keyboard.mie else "mie"))
    if timer.mie or state.mtimecmp_low or state.mtimecmp_high:
        advice.append(how_to_open(state, TIMER, "device" if timer.mie else "mie"))
    if not advice:
        advice.append("mie enables neither the timer (0x80) nor the keyboard (0x800)")
        advice.append("to end the program instead, use `li a7, 10` and `ecall`")
    return Diagnosis("endless-sleep", "nothing can end this `wfi`", wfi, "\n".join(advice))
