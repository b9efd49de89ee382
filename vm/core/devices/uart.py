"""The rest of a 16550 UART: input and interrupts. console.py has its output.

    UART + 0   reading takes the byte that has come
    UART + 1   bit 0: interrupt while a byte waits. Bit 1: interrupt when one has been sent
    UART + 2   why it interrupts: 4 for a byte, 2 for having sent, which reading this ends; or 1
    UART + 4   bit 4 is loopback: what is written comes back as input
    UART + 5   bit 0: a byte waits. Bit 1: a looped one was lost, which reading this ends

Input queues outside the core. The board shows it the first byte, and the next as soon as that one
has been taken, so none is ever lost. Bytes that are looped back use the keyboard's queue.
"""

from vm.core.basics import apart, core
from vm.core.devices import console, keyboard, plic
from vm.core.devices.console import DATA, INTERRUPT_ENABLE, INTERRUPT_ID, LINE_STATUS, MODEM_STATUS
from vm.core.state import PAUSED, RUNNING, State

ON_RECEIVED, ON_SENT, _ON_ERROR = 1, 2, 4  # bits of INTERRUPT_ENABLE

_NO_REASON, _SENT, _RECEIVED, _ERROR = 1, 2, 4, 6
_OVERRUN = 2  # in LINE_STATUS
_MODEM_CONTROL = 4
_LOOPBACK = 0x10
_ON_AT_RESET = 8  # this bit of _MODEM_CONTROL is kept inverted, since the state starts as zeros
_FIFOS_ON, _CLEAR_INPUT = 1, 2  # in the FIFO control register
_POLLS_OF_A_LISTENER = 64  # with nothing sent in between


def may_interrupt(state: State) -> bool:
    return state.uart[INTERRUPT_ENABLE] & (ON_RECEIVED | ON_SENT) != 0


def show(state: State, byte: bytes) -> None:
    """The first byte of the input, or none."""
    is_news = state.uart_took_byte or state.uart_has_byte != len(byte)
    state.uart_has_byte, state.uart_byte, state.uart_took_byte = len(byte), sum(byte), 0
    if is_news:
        _tell_plic(state)


@core
def peek(state: State, register: int) -> int:
    value = console.read_uart(state, register)
    if console.place_of(state, register) == DATA:
        return keyboard.oldest(state) if state.key_count else state.uart_byte
    if register == LINE_STATUS:
        return value | state.uart[LINE_STATUS] | _has_byte(state)
    if register == _MODEM_CONTROL:
        return value ^ _ON_AT_RESET
    if register == INTERRUPT_ID:
        return value & ~_NO_REASON | _reason(state)
    if register == MODEM_STATUS and _loops_back(state):
        lines = state.uart[_MODEM_CONTROL] ^ _ON_AT_RESET
        return (lines & 0xC) << 4 | (lines & 2) << 3 | (lines & 1) << 5
    return value


@core
def after_load(state: State, register: int) -> None:
    if register == LINE_STATUS:
        state.uart[LINE_STATUS] = 0
        state.uart_polls = min(state.uart_polls + 1, _POLLS_OF_A_LISTENER)
        state.uart_listens |= state.uart_polls >= _POLLS_OF_A_LISTENER
    elif register == INTERRUPT_ID and _reason(state) == _SENT:
        state.uart_has_sent = 0
        _tell_plic(state)
    elif console.place_of(state, register) == DATA:
        _take_byte(state)


@core
def write(state: State, register: int, byte: int) -> None:
    place = console.place_of(state, register)
    if place == DATA:
        if _loops_back(state):
            _loop_back(state, byte)
        else:
            console.print_byte(state, byte)
        state.uart_has_sent = 1
        state.uart_polls = 0
    elif place == INTERRUPT_ENABLE:
        if (byte ^ state.uart[place]) & ON_SENT:
            state.uart_has_sent = byte & ON_SENT != 0
        state.uart[place] = byte & 0xF
        state.uart_listens |= byte & ON_RECEIVED
    elif place == INTERRUPT_ID:
        if byte & _CLEAR_INPUT or (byte ^ state.uart[place]) & _FIFOS_ON:
            state.key_count = 0
        state.uart[place] = byte
    else:
        if place != LINE_STATUS:
            state.uart[place] = byte & 0x1F ^ _ON_AT_RESET if place == _MODEM_CONTROL else byte
        return
    _tell_plic(state)


@apart
def _loop_back(state: State, byte: int) -> None:
    """A full FIFO loses the new byte. With no FIFO, it replaces the old."""
    if state.key_count and not state.uart[INTERRUPT_ID] & _FIFOS_ON:
        state.key_count = 0
        state.uart[LINE_STATUS] = _OVERRUN
    if not keyboard.queue(state, byte):
        state.uart[LINE_STATUS] = _OVERRUN


@core
def _take_byte(state: State) -> None:
    if state.key_count:
        keyboard.drop_oldest(state)
    elif _has_byte(state):
        state.uart_has_byte = state.uart_byte = 0
        state.uart_took_byte = 1
        if state.stop == RUNNING:
            state.stop = PAUSED
    _tell_plic(state)


@core
def _loops_back(state: State) -> bool:
    return state.uart[_MODEM_CONTROL] & _LOOPBACK != 0


@core
def _has_byte(state: State) -> bool:
    return state.key_count != 0 or (state.uart_has_byte != 0 and not _loops_back(state))


@core
def _reason(state: State) -> int:
    enabled = state.uart[INTERRUPT_ENABLE]
    if enabled & _ON_ERROR and state.uart[LINE_STATUS]:
        return _ERROR
    if enabled & ON_RECEIVED and _has_byte(state):
        return _RECEIVED
    return _SENT if enabled & ON_SENT and state.uart_has_sent else _NO_REASON


@apart
def _tell_plic(state: State) -> None:
    if _reason(state) != _NO_REASON:
        plic.request(state)
