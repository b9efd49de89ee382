"""The timer.

    MTIME     64 bits, read-only   the clock: cycles since reset
    MTIMECMP  64 bits              the interrupt is pending while MTIME >= MTIMECMP

Each is two words, low first, and takes only word accesses.
"""

from vm.base.units import NEVER
from vm.core.basics import core
from vm.core.state import State
from vm.events import LAST_CYCLE


@core
def deadline(state: State) -> int:
    """The cycle from which the interrupt is pending. Programs write all ones to mean never."""
    if state.mtimecmp_high > LAST_CYCLE >> 32:
        return NEVER
    return state.mtimecmp_high << 32 | state.mtimecmp_low
