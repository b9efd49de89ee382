"""An interrupt with nowhere to go, and a sleep with no interrupt to end it."""

from vm import causes
from vm.board import Board
from vm.causes import TIMER
from vm.explain.control import advise_on_last_trap
from vm.explain.gates import gates_of, how_to_open, key_source
from vm.explain.machines import advise_on_waiting, how_to_exit
from vm.explain.report import Diagnosis


def diagnose_interrupt(board: Board) -> Diagnosis:
    state = board.state
    advice = "before enabling interrupts, use `la t0, handler` and `csrw mtvec, t0`"
    if state.fault_cause == causes.TIMER_INTERRUPT and not state.mtimecmp_low | state.mtimecmp_high:
        advice += "\nMTIMECMP is still 0, so the timer is due at once: set it first"
    source = board.rom.machine.sources[state.fault_cause].name
    article = "an" if source[0] in "aeiou" else "a"
    headline = (
        f"{article} {source} interrupt came before this instruction, but mtvec names no handler"
    )
    return Diagnosis("no-handler", headline, state.pc, advice)


def diagnose_sleep(board: Board) -> Diagnosis:
    state = board.state
    wfi = board.place
    advice = (advise_on_last_trap(board) or advise_on_waiting(board)).splitlines()
    keys = key_source(board)
    keyboard, timer = gates_of(state, keys), gates_of(state, TIMER)
    if keyboard.can_wake:
        return Diagnosis(
            "no-key-coming",
            "`wfi` waits for a key, and none is coming",
            wfi,
            "give it keys with `--keys FILE`, or end the run with `--for TIME`",
        )
    if keyboard.mie or keyboard.device:
        advice.append(how_to_open(state, keys, keyboard.closed[0]))
    if timer.mie or state.mtimecmp_low or state.mtimecmp_high:
        advice.append(how_to_open(state, TIMER, "device" if timer.mie else "mie"))
    if not advice:
        device = "PLIC" if board.hardware.has_serial_input else "keyboard"
        advice.append(f"mie enables neither the timer (0x80) nor the {device} (0x800)")
        advice.append(f"to end the program instead, {how_to_exit(board)}")
    return Diagnosis("endless-sleep", "nothing can end this `wfi`", wfi, "\n".join(advice))
