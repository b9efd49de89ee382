"""The registers of RARS's tools, counted from TOOLS.

    0x00  keyboard status   bit 0: a key has come. Bit 1: interrupt when one does
    0x04  keyboard data     the last key; reading it clears bit 0 of the status
    0x08  display status    bit 0: ready. Bit 1: interrupt on becoming ready
    0x0C  display data      see display.py
    0x10  right digit       a byte, with a bit for each segment; 0x11 is the left digit
    0x12  keypad scan       see keypad.py. Any of the top four bits: interrupt at a key
    0x13  counter           if not 0, a timer interrupt comes every 30 instructions or so
    0x14  keypad key
    0x18  time              64 bits, in milliseconds
    0x20  time to compare   64 bits; each store asks for one interrupt, when that time has come

In RARS they are plain memory that the tools watch, so a program reads back what it stored.
Courses that never connect a tool keep pixels or files there. So the tools let go for good when a
program stores where only they should.
"""

from vm.base.units import CYCLES_PER_MS, NEVER
from vm.core.basics import apart, core, low_bytes
from vm.core.devices import video
from vm.core.rars import display, keypad, requests
from vm.core.state import State
from vm.events import LAST_CYCLE
from vm.isa import WORD
from vm.memory_map import MAX_COLUMNS

KEY_STATUS, KEY_DATA, DISPLAY_STATUS, DISPLAY_DATA = 0x00, 0x04, 0x08, 0x0C
RIGHT_DIGIT, LEFT_DIGIT, SCAN, COUNTER, KEY = 0x10, 0x11, 0x12, 0x13, 0x14
TIME, COMPARE = 0x18, 0x20

READY = 1
INTERRUPT_ENABLE = 2
_KEYPAD_ENABLE = 0xF0

# These two tools count instructions, and not time.
_DISPLAY_DELAY = 5
_COUNTER_PERIOD = 31


def reset(state: State) -> None:
    tools = state.tools
    state.columns, state.rows = MAX_COLUMNS, display.FIRST_ROWS
    tools.words[DISPLAY_STATUS >> 2] = READY
    tools.timer_due = tools.ready_at = tools.display_asks_at = tools.counter_at = NEVER
    requests.set_timer_line(state)


@core
def read(state: State, offset: int) -> int:
    """The bytes from `offset` to the end of its word."""
    if state.tools.are_disconnected:
        return video.read(state.tools.stored, offset)
    if TIME <= offset < COMPARE:
        return state.clock // CYCLES_PER_MS >> 8 * (offset - TIME) & WORD
    value = video.read(state.tools.words, offset)
    return value & ~0xFF | keypad.found(state) if offset == KEY and state.tools.scans else value


@core
def after_load(state: State, offset: int) -> None:
    if state.tools.are_disconnected:
        return
    if offset == KEY_DATA:
        state.tools.words[KEY_STATUS >> 2] &= INTERRUPT_ENABLE
    elif offset == KEY:
        keypad.after_load(state)
    if offset < TIME:
        state.touched = 1


@apart
def write(state: State, offset: int, size: int, value: int) -> None:
    """A tool heeds a store only if it starts at the tool's own register."""
    tools = state.tools
    video.write(tools.stored, offset, size, value)
    # A program that uses the tools may well clear these, but it puts nothing else there.
    is_theirs = offset in (KEY_DATA, KEY) or TIME <= offset < COMPARE
    is_fill = offset == KEY and size == 4
    if tools.are_disconnected or (is_theirs and value) or is_fill:
        disconnect(state)
        return
    video.write(tools.words, offset, size, value)
    if offset == DISPLAY_DATA:
        display.send(state, value)
        if tools.words[DISPLAY_STATUS >> 2] & READY:
            tools.words[DISPLAY_STATUS >> 2] &= INTERRUPT_ENABLE
            tools.ready_at = state.instructions + _DISPLAY_DELAY
    elif offset in (RIGHT_DIGIT, LEFT_DIGIT):
        tools.shows_digits = 1
        tools.digits[offset - RIGHT_DIGIT] = value & 0xFF
    elif offset == SCAN:
        tools.scans = 1
        tools.keypad_interrupts = value & _KEYPAD_ENABLE
        keypad.scan(state, value)
    elif offset == COUNTER:
        tools.counter_at = state.instructions + _COUNTER_PERIOD if low_bytes(value, 2) else NEVER
    elif offset == COMPARE or offset == COMPARE + 4:
        _arm_timer(state)
    # RARS takes any bit but the lowest as a wish for interrupts.
    enables = (tools.words[KEY_STATUS >> 2] | tools.words[DISPLAY_STATUS >> 2]) & ~READY
    state.key_interrupts = INTERRUPT_ENABLE if enables or tools.keypad_interrupts else 0
    if offset < TIME and offset != COUNTER:
        state.touched = 1


@core
def disconnect(state: State) -> None:
    tools = state.tools
    tools.are_disconnected = 1
    tools.shows_digits = tools.counter_asks = state.key_interrupts = state.touched = 0
    tools.timer_due = tools.ready_at = tools.display_asks_at = tools.counter_at = NEVER
    requests.set_timer_line(state)


@core
def _arm_timer(state: State) -> None:
    """RARS looks once a millisecond, so a time that has passed comes with the next."""
    words = state.tools.words
    wanted = words[(COMPARE >> 2) + 1] << 32 | words[COMPARE >> 2] & WORD
    due = max(wanted, state.clock // CYCLES_PER_MS + 1)
    state.tools.timer_due = due * CYCLES_PER_MS if due < LAST_CYCLE // CYCLES_PER_MS else NEVER
    requests.set_timer_line(state)


def press(state: State, character: int) -> None:
    """A new key takes the place of one that has not been read. RARS gets no arrow keys."""
    tools = state.tools
    if tools.are_disconnected:
        return
    if character < 0x80:
        tools.words[KEY_DATA >> 2] = character
        tools.words[KEY_STATUS >> 2] |= READY
        if tools.words[KEY_STATUS >> 2] != READY:
            requests.ask_external(state, requests.FROM_KEYBOARD)
    if keypad.press(state, character) and tools.keypad_interrupts:
        requests.ask_external(state, requests.FROM_KEYPAD)


@core
def catch_up(state: State) -> None:
    """Do what the instructions run so far have made due."""
    tools = state.tools
    if state.instructions >= tools.display_asks_at:
        tools.display_asks_at = NEVER
        requests.ask_external(state, requests.FROM_DISPLAY)
    if state.instructions >= tools.ready_at:
        tools.ready_at = NEVER
        tools.words[DISPLAY_STATUS >> 2] |= READY
        if tools.words[DISPLAY_STATUS >> 2] != READY:
            tools.display_asks_at = state.instructions + 1
    if state.instructions >= tools.counter_at:
        tools.counter_at += _COUNTER_PERIOD
        tools.counter_asks = 1
        requests.set_timer_line(state)


@core
def quiet_until(state: State) -> int:
    """A cycle before which nothing can be due, since no instruction takes less than one."""
    due = min(state.tools.ready_at, state.tools.display_asks_at, state.tools.counter_at)
    return NEVER if due == NEVER else state.clock + due - state.instructions
