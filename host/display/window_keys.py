"""From pyglet's keyboard events to one input for each physical press.

pyglet reports a key twice over. `on_key_press` comes once but knows nothing of Shift or the layout;
`on_text` has the character but repeats while the key is down, and never comes for the arrows. So
a character counts only when it can be paired with a press.
"""

import sys

from pyglet.window import key

from host.display.interface import Control, Input, Key
from vm.events import HELD_BITS, KEY_NAMES

COMMANDS = {
    key.F1: Control.HELP,
    key.F2: Control.PAUSE,
    key.PAUSE: Control.PAUSE,
    key.F3: Control.SLOWER,
    key.F4: Control.FASTER,
    key.F5: Control.RESET,
    key.F6: Control.TIMELINE,
    key.F7: Control.MUTE,
    key.F12: Control.SCREENSHOT,
    key.ESCAPE: Control.ESCAPE,
}
_TEXTLESS = {
    symbol: KEY_NAMES[name]
    for name, symbols in {
        "up": (key.UP, key.NUM_UP),
        "down": (key.DOWN, key.NUM_DOWN),
        "left": (key.LEFT, key.NUM_LEFT),
        "right": (key.RIGHT, key.NUM_RIGHT),
        "enter": (key.ENTER, key.NUM_ENTER),
        "tab": (key.TAB,),
        "backspace": (key.BACKSPACE,),
    }.items()
    for symbol in symbols
}
_NAMELESS = key.user_key(1)  # on macOS a key that pyglet has no name for, such as §, is None
_FOR_THE_DESKTOP = key.MOD_ALT | key.MOD_COMMAND | key.MOD_WINDOWS


def makes_text(symbol: int) -> bool:
    """False for modifiers, function keys and the like, which pyglet numbers from 0xFF00."""
    return bool(not 0xFF00 <= symbol <= 0xFFFF or key.NUM_MULTIPLY <= symbol <= key.NUM_EQUAL)


class KeyTranslator:
    def __init__(self, text_comes_first: bool = sys.platform == "darwin") -> None:
        self._text_comes_first = text_comes_first
        self._inputs: list[Input] = []
        self._held: dict[int, int] = {}  # key codes, by pyglet's symbol
        self._unpaired_press: int | None = None
        self._unpaired_text = ""

    def take(self) -> list[Input]:
        """The input since the last call."""
        inputs, self._inputs = self._inputs, []
        self._unpaired_text = ""  # its press would have come by now, so it was a repeat
        return inputs

    def command(self, command: Control) -> None:
        self._inputs.append(command)

    def press(self, symbol: int | None, modifiers: int) -> None:
        symbol = symbol or _NAMELESS
        if symbol in COMMANDS or symbol in _TEXTLESS:
            if modifiers & _FOR_THE_DESKTOP:
                return
            if symbol in COMMANDS:
                self.command(COMMANDS[symbol])
            else:
                self._queue(symbol, _TEXTLESS[symbol])
        elif makes_text(symbol):
            if self._text_comes_first:
                self._type(symbol, self._unpaired_text)
            else:
                self._unpaired_press = symbol

    def text(self, text: str) -> None:
        if self._text_comes_first:
            self._unpaired_text = text
        elif self._unpaired_press is not None:
            self._type(self._unpaired_press, text)

    def release(self, symbol: int | None) -> None:
        code = self._held.pop(symbol or _NAMELESS, None)
        if code is not None and code not in self._held.values():
            self._inputs.append(Key("release", code))

    def release_all(self) -> None:
        for symbol in list(self._held):
            self.release(symbol)

    def _type(self, symbol: int, text: str) -> None:
        self._unpaired_press, self._unpaired_text = None, ""
        for character in text:
            if " " <= character <= "~":
                self._queue(symbol, ord(character))

    def _queue(self, symbol: int, code: int) -> None:
        if code in HELD_BITS:
            self._held[symbol] = code
        self._inputs.append(Key("hold" if code in HELD_BITS else "press", code))
