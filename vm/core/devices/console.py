"""The two ways to print a byte: the polled part of a 16550 UART, and RARS's transmitter.

    UART + 0   writing prints the byte        UART + 3   line control; bit 7 is the divisor latch
    UART + 5   line status: always ready      others     set-up, which is kept and does nothing
    TX_STATUS  always 1                       TX_DATA    writing prints the low byte

While the latch is set, UART + 0 and + 1 are the divisor, and nothing is printed.
"""

from vm.core.basics import core
from vm.core.state import OUTPUT_SIZE, PAUSED, State, bytes_of

TX_READY = 1

_DATA = 0
_INTERRUPT_ENABLE = 1
_INTERRUPT_ID = 2  # the FIFO control register when written
_LINE_CONTROL = 3
_LINE_STATUS = 5
_MODEM_STATUS = 6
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
    if register == _LINE_STATUS:
        return _TRANSMITTER_EMPTY
    if register == _MODEM_STATUS:
        return _CONNECTED
    if register == _INTERRUPT_ID:
        return _NO_INTERRUPT | (_FIFOS_ON if state.uart[register] & 1 else 0)
    return state.uart[_place(state, register)] & 0xFF


@core
def write_uart(state: State, register: int, byte: int) -> None:
    place = _place(state, register)
    if place == _DATA:
        print_byte(state, byte)
    else:
        state.uart[place] = byte


@core
def _place(state: State, register: int) -> int:
    latched = state.uart[_LINE_CONTROL] & _DIVISOR_LATCH and register <= _INTERRUPT_ENABLE
    return _DIVISOR + register if latched else register
