"""The text screen.

    SCREEN          cell (row, col) is at 2 * (row * columns + col): character, then attribute
    FONT            256 glyphs of 8 bytes, a byte a row, top bit leftmost
    SCREEN_COLUMNS  1 to 80
    SCREEN_ROWS     1 to 50
    SCREEN_HOLD     while 1, people see the cells, size and font as they were when it was set

SCREEN and FONT are kept as words, and take any aligned access.
"""

from vm.core.basics import core, low_bytes
from vm.core.state import Integers, State, bytes_of
from vm.isa import WORD
from vm.memory_map import FONT_SIZE, SCREEN_SIZE
from vm.screen import Screen

_BLANK_CELL = b" \x07"


@core
def read(words: Integers, offset: int) -> int:
    """The bytes from `offset` to the end of its word."""
    return (words[offset >> 2] & WORD) >> 8 * (offset & 3)


@core
def write(words: Integers, offset: int, size: int, value: int) -> None:
    shift = 8 * (offset & 3)
    kept = words[offset >> 2] & ~(low_bytes(WORD, size) << shift)
    words[offset >> 2] = kept | value << shift


@core
def set_hold(state: State, hold: int) -> None:
    if hold and not state.screen_hold:
        state.held_columns = state.columns
        state.held_rows = state.rows
        _copy(state.cells, state.held_cells, (state.columns * state.rows + 1) // 2)
        _copy(state.font, state.held_font, FONT_SIZE // 4)
    state.screen_hold = hold


@core
def _copy(source: Integers, target: Integers, count: int) -> None:
    for word in range(count):
        target[word] = source[word]


def reset(state: State, font: bytes) -> None:
    state.columns = 40
    state.rows = 25
    bytes_of(state.cells)[:] = _BLANK_CELL * (SCREEN_SIZE // 2)
    bytes_of(state.font)[:] = font


def picture(state: State) -> Screen:
    """What a person sees now."""
    if state.screen_hold:
        columns, rows = state.held_columns, state.held_rows
        cells, font = state.held_cells, state.held_font
    else:
        columns, rows, cells, font = state.columns, state.rows, state.cells, state.font
    visible = bytes_of(cells)[: 2 * columns * rows]
    return Screen(columns, rows, bytes(visible), bytes(bytes_of(font)))
