"""The screen's character set as Unicode."""

_PICTURES = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼"  # Python's codec has control codes here

CHARACTERS = (
    _PICTURES + bytes(range(32, 127)).decode() + "⌂" + bytes(range(128, 255)).decode("cp437") + " "
)
CODES = {character: code for code, character in enumerate(CHARACTERS)} | {" ": 32}
