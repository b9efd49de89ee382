"""The power switch.

    POWER  write 0x5555 to exit with 0, or `code << 16 | 0x3333` to exit with `code`

It reads 0, ignores other values, and takes words and halves.
"""

from vm.core.basics import core
from vm.core.state import EXITED, State
from vm.memory_map import POWER_FAIL, POWER_PASS


@core
def write(state: State, value: int) -> None:
    if value & 0xFFFF == POWER_PASS:
        switch_off(state, 0)
    elif value & 0xFFFF == POWER_FAIL:
        switch_off(state, value >> 16)


@core
def switch_off(state: State, exit_code: int) -> None:
    state.exited = 1
    state.exit_code = exit_code
    state.stop = EXITED
