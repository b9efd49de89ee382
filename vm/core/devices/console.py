"""The two ways to print a byte: the polled part of a 16550 UART, and RARS's transmitter.

    UART + 0   writing prints the byte        UART + 3   line control; bit 7 is the divisor latch
    UART + 5   line status: always ready      others     set-up, which is kept and does nothing
    TX_STATUS  always 1                       TX_DATA    writing prints the low byte

While the latch is set, UART + 0 and + 1 are the divisor, and nothing is printed.
"""

from vm.core.basics import core
from vm.core.state import OUTPUT_SIZE, PAUSED, State, bytes_of

TX_READY = 1

DATA = 0
INTERRUPT_ENABLE = 1
INTERRUPT_ID = 2  # the FIFO control register when written
_LINE_CONTROL = 3
LINE_STATUS = 5
MODEM_STATUS = 6
_DIVISOR = 8  # where its two bytes are in `state.uart`

_DIVISOR_LATCH = 0x80
_TRANSMITTER_EMPTY = 0x60
_CONNECTED = 0xB0
_NO_INTERRUPT = 0x01
_FIFOS_ON = 0xC0


@core
def print_byte(state: State, byte: int) -> None:
    state.output[state.output_length] = byte
    state.output_length += 1
    if state.output_length == OUTPUT_SIZE:
        state.stop = PAUSED


def take_output(state: State) -> bytes:
    """Empty the buffer. It is wiped too, so that how a run was sliced leaves no trace."""
    buffer = bytes_of(state.output)[: state.output_length]
    printed = bytes(buffer)
    buffer[:] = bytes(len(printed))
    state.output_length = 0
    return printed


@core
def read_uart(state: State, register: int) -> int:
    if register == LINE_STATUS:
        return _TRANSMITTER_EMPTY
    if register == MODEM_STATUS:
        return _CONNECTED
    if register == INTERRUPT_ID:
        return _NO_INTERRUPT | (_FIFOS_ON if state.uart[register] & 1 else 0)
    return state.uart[place_of(state, register)] & 0xFF


@core
def write_uart(state: State, register: int, byte: int) -> None:
    place = place_of(state, register)
    if place == DATA:
        print_byte(state, byte)
    else:
        state.uart[place] = byte


@core
def place_of(state: State, register: int) -> int:
    latched = state.uart[_LINE_CONTROL] & _DIVISOR_LATCH and register <= INTERRUPT_ENABLE
    return _DIVISOR + register if latched else register
