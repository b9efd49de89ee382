"""The assembly that ships with Tick32: the library, the games and the examples."""

from pathlib import Path

FOLDER = Path(__file__).parent
LIBRARY = FOLDER / "lib"
RELEASED = FOLDER / "released"  # GAME-IDENTITY.rom, for each version that recordings may name

# ROM name: (main source, what it is). Each is assembled when it is asked for.
BUNDLED = {
    "snake.rom": (FOLDER / "snake" / "snake.s", "Snake: eat the digits 1 to 9, level after level"),
    "centipede.rom": (FOLDER / "centipede" / "centipede.s", "Centipede: shoot it before it lands"),
    "fish.rom": (FOLDER / "fish" / "fish.s", "Fish World: eat the small, flee the large, and grow"),
}
