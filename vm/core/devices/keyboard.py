"""The keyboard.

    KEY_STATUS  bit 0, read-only: a key waits. Bit 1: interrupt enable
    KEY_DATA    reading takes the oldest key; 0 if there is none
    KEY_HELD    read-only: bit 0 up, 1 down, 2 left, 3 right, 4 space

The interrupt is pending while both bits of KEY_STATUS are 1. A full queue drops the newest key.
"""

from vm.core.basics import core
from vm.core.state import State
from vm.memory_map import KEY_QUEUE_SIZE

WAITING = 1
INTERRUPT_ENABLE = 2


@core
def status(state: State) -> int:
    return state.key_interrupts | (WAITING if state.key_count else 0)


@core
def set_status(state: State, value: int) -> None:
    state.key_interrupts = value & INTERRUPT_ENABLE


@core
def is_interrupting(state: State) -> bool:
    return status(state) == WAITING | INTERRUPT_ENABLE


@core
def oldest(state: State) -> int:
    return state.keys[state.key_first] & 0xFF if state.key_count else 0


@core
def drop_oldest(state: State) -> None:
    if state.key_count:
        state.key_first = (state.key_first + 1) % KEY_QUEUE_SIZE
        state.key_count -= 1


@core
def queue(state: State, code: int) -> bool:
    """False if the queue is full."""
    if state.key_count == KEY_QUEUE_SIZE:
        return False
    state.keys[(state.key_first + state.key_count) % KEY_QUEUE_SIZE] = code
    state.key_count += 1
    return True


def waiting(state: State) -> list[int]:
    return [state.keys[(state.key_first + n) % KEY_QUEUE_SIZE] for n in range(state.key_count)]
