"""Centipede, with scenes set up through the ROM's symbols and results read from the screen.

A cell is (x, y): x counts from the left of the field, and y up from its bottom row.
"""

from functools import cache

from tests.roms.rig import PLAYING, Rig
from tick32 import load_rom
from vm.base.units import FRAME_CYCLES

WIDTH, HEIGHT, COLUMNS = 25, 40, 40
TOP = HEIGHT - 1
LEFT, RIGHT, DOWN, UP = -1, 1, -1, 1
HEADS = {"◄": LEFT, "►": RIGHT}
SEGMENTS = "◄►○◙"
MUSHROOMS = "•♦♣♠"
VISITORS = {"spider": "Ω", "flea": "¥", "scorpion": "§"}
MARKS = "\\/*+0123456789"
NEVER = 10**9


@cache
def centipede_rom():
    return load_rom("centipede.rom")


def symbol(name):
    return centipede_rom().symbols[name]


def position(cell):
    return (HEIGHT - cell[1]) * COLUMNS + 1 + cell[0]


def cell_at(position):
    return position % COLUMNS - 1, HEIGHT - position // COLUMNS


def things_on(screen, leave_out=" " + MARKS):
    """What the field shows, by cell."""
    return {
        (x, TOP - row): thing
        for row, line in enumerate(screen.lines[1 : HEIGHT + 1])
        if not (inside := line[1 : WIDTH + 1]).isspace()
        for x, thing in enumerate(inside)
        if thing not in leave_out
    }


def straight(head, length, heading=RIGHT):
    return [(head[0] - heading * index, head[1]) for index in range(length)]


class Game(Rig):
    """A game that stands at the end of a frame, when the tick's work is done."""

    def __init__(self, seed=1, start=True, **settings):
        super().__init__(centipede_rom(), seed, settings)
        self.tick()
        if start:
            self.press("space")
            self.get_ready()

    @property
    def things(self):
        return things_on(self.m.screen)

    @property
    def marks(self):
        shown = things_on(self.m.screen, leave_out=" ")
        return {cell: thing for cell, thing in shown.items() if thing in MARKS}

    @property
    def notice(self):
        return self.m.screen.lines[symbol("NOTICE_ROW")][WIDTH + 2 :].strip()

    @property
    def player(self):
        return cell_at(self["player"])

    def find(self, kinds):
        return sorted(cell for cell, thing in self.things.items() if thing in kinds)

    def colors(self, cell):
        return self.m.screen.attrs.flat[position(cell)]

    def tick(self, count=1):
        return self.m.run(cycles=count * FRAME_CYCLES)

    def get_ready(self):
        """Run through the wait before a life, and its first tick."""
        self.tick(self["ready_ticks"] + 1)

    def redraw(self):
        self.m.call("redraw_scene")

    def step(self, count=1):
        """Run until the centipedes have moved."""
        self.tick(self["ticks_to_step"] + 4 * (count - 1))

    def settle(self):
        """Play the tick that follows, so as to stand at the end of a frame again."""
        return self.tick()

    def ticks_until(self, condition, most):
        for ticks in range(1, most + 1):
            self.tick()
            if condition():
                return ticks
        raise AssertionError(f"nothing happened in {most} ticks:\n{self.m.screen.text}")

    def centipedes(self):
        """The cells of each centipede, head first, from the game's own array."""
        found = [[]]
        for entry in range(symbol("segments"), self["segments_end"], symbol("SEGMENT_BYTES")):
            if self[entry]:
                found[-1].append(cell_at(self[entry]))
            else:
                found.append([])
        return [cells for cells in found if cells]

    def mushrooms(self):
        """Health by cell, from the game's own field, whatever is drawn over it."""
        field = self.m.read_bytes("field", symbol("POSITIONS"))
        mask = symbol("HEALTH_MASK")
        return {cell_at(at): byte & mask for at, byte in enumerate(field) if byte & mask}

    def put_mushroom(self, cell, health=4, poisoned=False):
        byte = health + poisoned * symbol("POISONED")
        self.m.write_bytes(symbol("field") + position(cell), bytes([byte]))
        self.redraw()

    def put_centipede(self, cells, heading=RIGHT, vertical=DOWN, armored=()):
        entry = self["segments_end"]
        for index, cell in enumerate([*cells, None]):
            self[entry + symbol("SEGMENT_POSITION")] = position(cell) if cell else 0
            self[entry + symbol("SEGMENT_HEADING")] = heading
            self[entry + symbol("SEGMENT_VERTICAL")] = -vertical * COLUMNS
            self[entry + symbol("SEGMENT_HEALTH")] = 1 + (index in armored)
            self[entry + symbol("SEGMENT_DIVE")] = 0
            entry += symbol("SEGMENT_BYTES")
        self["segments_end"] = entry
        self["segments_left"] += len(cells)
        self.redraw()

    def put_visitor(self, name, cell, clock=NEVER, heading=RIGHT):
        self[name] = position(cell) if cell else 0
        self[symbol(name) + symbol("VISITOR_CLOCK")] = clock
        self[symbol(name) + symbol("VISITOR_HEADING")] = heading
        self.redraw()

    def put_player(self, cell):
        self["player"] = position(cell)
        self.redraw()

    def remove_centipedes(self):
        self["segments_end"], self["segments_left"] = symbol("segments"), 0

    def freeze_centipedes(self):
        self["ticks_to_step"] = NEVER

    def shoot(self, cell):
        """Play a tick in which the bullet enters a cell, and no centipede moves."""
        self["bullet"] = position((cell[0], cell[1] - 1))
        self["ticks_to_step"] = 4
        self.tick()

    def clear_level(self):
        self.remove_centipedes()
        self.put_centipede([(0, TOP)])
        self.shoot((0, TOP))

    def get_caught(self):
        self.put_visitor("flea", (self.player[0], self.player[1] + 1), clock=1)
        self.tick()

    def rest(self):
        """Run until a banner has gone, and the next life or level stands ready."""
        return self.ticks_until(lambda: self["state"] == PLAYING, 150)


def empty_game(arcade=0, **settings):
    """No mushrooms, no visitors to come, and no centipedes until the test puts some."""
    game = Game(arcade=arcade, mushrooms=0, **settings)
    game.remove_centipedes()
    for name in VISITORS:
        game.put_visitor(name, None)
    return game


def still_game(arcade=1, **settings):
    """An empty game that one segment, frozen in the top left corner, keeps from being won."""
    game = empty_game(arcade, **settings)
    game.put_centipede([(0, TOP)])
    game.freeze_centipedes()
    return game
