"""Two ways to play Fish World: a bot with only the screen and keys, and scenes set by symbol."""

from functools import cache

import numpy as np

from tests.roms.rig import MS, PAUSED, Rig
from tick32 import load_rom

COLUMNS, SEA_ROWS, FINE = 80, 49, 256
SMALL, MEDIUM, LARGE = SIZES = range(3)
JELLYFISH = 3
PLAYER_INK, ENEMY_INKS, JELLYFISH_INK, MARK_INK = 14, (10, 13, 12), 15, 11
BITE_COLORS = 0x0F
PLAYER_CELLS = (11, 29, 59)
ARROWS = {"right": (1, 0), "left": (-1, 0), "down": (0, 1), "up": (0, -1)}
FACINGS = ARROWS | {
    "up_right": (1, -1),
    "up_left": (-1, -1),
    "down_right": (1, 1),
    "down_left": (-1, 1),
}
READY_MS, CAUGHT_MS, CLEARED_MS, MARK_TICKS = 1500, 1500, 2000, 45
TICK = 20 * MS
SEA = np.array([COLUMNS, SEA_ROWS])


@cache
def fish_rom():
    return load_rom("fish.rom")


def inked(screen, *inks):
    """The column and the row of every cell of the sea that has one of these inks."""
    return np.argwhere(np.isin(screen.attrs[1:] & 15, inks))[:, ::-1]


def cells(screen, *inks):
    return {(int(column), int(row)) for column, row in inked(screen, *inks)}


def shifted(places, columns, rows):
    return {((column + columns) % COLUMNS, (row + rows) % SEA_ROWS) for column, row in places}


def way(start, ends):
    """The shortest ways from one place to others, wrap counted."""
    return (ends - start + SEA // 2) % SEA - SEA // 2


def gap(ours, theirs):
    """The free cells between two sets of cells: 0 if they are neighbours, -1 if they share one."""
    return np.abs(way(ours[:, None], theirs)).max(axis=2).min() - 1


def centre(places):
    ways = way(places[0], places)
    return places[0] + (ways.min(axis=0) + ways.max(axis=0)) / 2


class Bot:
    """Looks at the screen and presses one arrow every 60 ms, the pace of a held key.

    It knows nothing else of the machine. A reckless one makes for the fish that it should flee.
    """

    def __init__(self, machine, reckless=False):
        self._machine, self._reckless = machine, reckless

    def choose_key(self, screen):
        mine = inked(screen, PLAYER_INK)
        size = SMALL + sum(len(mine) > most for most in PLAYER_CELLS[:-1])
        food, danger = (
            inked(screen, *ENEMY_INKS[: size + 1]),
            inked(screen, *ENEMY_INKS[size + 1 :], JELLYFISH_INK),
        )
        if self._reckless:
            food, danger = danger, danger[:0]
        places = (centre(mine) + list(ARROWS.values()))[:, None]
        hunger = np.abs(way(places, food)).sum(axis=2).min(axis=1, initial=200)
        room = np.linalg.norm(way(places, danger), axis=2).min(axis=1, initial=200) - 2 * size
        return list(ARROWS)[np.argmin(hunger + 4 * np.maximum(0, 8 - room) ** 2)]

    def play(self, seconds=300):
        """Play until the game ends or the time is up, and return the screen."""
        for _ in range(seconds * 1000 // 60):
            self._machine.run(cycles=60 * MS)
            screen = self._machine.screen
            if "You" in screen.lines[0]:
                break
            self._machine.press(self.choose_key(screen))
        return screen


class Fish:
    """A fish's record in the machine: `fish["x"]` is the word at FISH_X."""

    def __init__(self, machine, address):
        self._machine, self.address = machine, address

    def _field(self, name):
        return self.address + fish_rom().symbols[f"FISH_{name.upper()}"]

    def __getitem__(self, name):
        return (self._machine.read_word(self._field(name)) + 2**31) % 2**32 - 2**31

    def __setitem__(self, name, value):
        self._machine.write_word(self._field(name), value & 0xFFFFFFFF)

    @property
    def cell(self):
        return self["x"] // FINE, self["y"] // FINE

    @property
    def velocity(self):
        return self["vx"], self["vy"]

    @property
    def cells(self):
        """Where its picture lies, whatever may be drawn over it."""
        first = self["picture"] % 2**32 + fish_rom().symbols["PICTURE_DOTS"]
        end = self._machine.read_word(self["picture"] % 2**32)
        dots = np.frombuffer(self._machine.read_bytes(first, end - first), np.int8)
        return (dots.reshape(-1, 4)[:, :2] + self.cell) % SEA

    def put(self, column, row, facing=None):
        self["x"], self["y"] = column % COLUMNS * FINE, row % SEA_ROWS * FINE
        if facing:
            self["facing"] = fish_rom().symbols[facing.upper()]
            self._machine.call("choose_picture", self.address)


class Game(Rig):
    """Fish World, with scenes set up through the ROM's symbols. It rests between two ticks."""

    def __init__(self, seed=1, start=True, **settings):
        super().__init__(fish_rom(), seed, settings)
        self.player = Fish(self.m, fish_rom().symbols["player"])
        self.wait(100)
        self.settle()
        if start:
            self.press("space")
            self.sit_out(READY_MS)

    def sit_out(self, ms):
        """Wait until a rest that has just begun is over."""
        self.wait(ms - 20)
        rest = self["rest"]
        while self["state"] == PAUSED and self["rest"] == rest:
            self.tick()

    @property
    def enemies(self):
        symbols = fish_rom().symbols
        addresses = range(symbols["enemies"], self["enemies_end"], symbols["FISH_BYTES"])
        return [Fish(self.m, address) for address in addresses]

    def cells(self, *inks):
        return cells(self.m.screen, *inks)

    def feed(self, *enemies):
        """Put enemies on the player, and let them meet."""
        for enemy in enemies:
            enemy.put(*self.player.cell)
        self.tick()

    def bite(self):
        """The cell that is marked as the place of a fatal touch."""
        screen = self.m.screen
        marked = (screen.chars[1:] == ord("X")) & (screen.attrs[1:] == BITE_COLORS)
        ((row, column),) = np.argwhere(marked)
        return column, row

    def tick(self, count=1):
        for _ in range(count):
            deadline = self.m.read_bytes(fish_rom().symbols["MTIMECMP"], 8)
            self.m.run(until=int.from_bytes(deadline, "little") + 4 * MS)
            self.settle()

    def grow(self, size):
        points = (0, self["threshold_1"] + 1, self["threshold_2"] + 1)[size]
        self["score"] = self["earlier_score"] + points
        self["status_requested"] = 1
        self.tick()


def still(small=1, medium=0, large=0, **settings):
    """A game whose enemies do not swim: they wait in column 60, and the player is at (20, 24)."""
    game = Game(small=small, medium=medium, large=large, speed_bound=0, **settings)
    game.player.put(20, 24)
    for index, enemy in enumerate(game.enemies):
        enemy.put(60, 4 + 6 * index)
    game.tick()
    return game


def alone(size, **settings):
    """A still game with one enemy, of this size."""
    return still(*(int(size == other) for other in SIZES), **settings)
