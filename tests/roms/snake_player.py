"""Two ways to play Snake: a bot that has only the screen and the keys, and scenes set by symbol."""

from collections import deque
from functools import cache
from itertools import pairwise

from tests.addresses import MTIMECMP
from tests.roms.rig import MS, PLAYING, Rig
from tick32 import load_rom
from vm.base.units import FRAME_CYCLES

COLUMNS, ROWS = 40, 24
UP, DOWN, LEFT, RIGHT = -COLUMNS, COLUMNS, -1, 1
KEYS = {UP: "i", DOWN: "k", LEFT: "j", RIGHT: "l"}
DIGITS, LETTERS = "123456789", "IDWX"
LEVELS = 8
ARROWS = {UP: "↑", DOWN: "↓", LEFT: "←", RIGHT: "→"}
READY_MS = 1500
LETTER_BYTES = 16


@cache
def snake_rom():
    return load_rom("snake.rom")


def at(row, column):
    return row * COLUMNS + column


def field_of(screen):
    """The screen as one string that positions index, with the status row blanked."""
    return " " * COLUMNS + "".join(screen.lines[1:])


def find(field, things):
    return [position for position, thing in enumerate(field) if thing in things]


def choose_direction(field, heading, goals, avoid=""):
    """The first step of a shortest path to a goal; with no path, any step that is safe."""
    head = field.index("S")
    blocked = "*sS" + avoid
    firsts = [step for step in KEYS if step != -heading and field[head + step] not in blocked]
    firsts.sort(key=lambda step: step != heading)
    seen = {head + step for step in firsts}
    queue = deque((head + step, step) for step in firsts)
    while queue:
        position, first = queue.popleft()
        if field[position] in goals:
            return first
        for near in (position + step for step in KEYS):
            if near not in seen and field[near] not in blocked:
                seen.add(near)
                queue.append((near, first))
    return firsts[0] if firsts else heading


class Bot:
    """Looks at the screen once a frame and presses keys. It knows nothing else of the machine."""

    def __init__(self, machine, goals=DIGITS, avoid=""):
        self._machine = machine
        self._goals, self._avoid = goals, avoid
        self._head = None
        self._heading = RIGHT

    def frame(self):
        """Let one frame pass, steer, and return the screen."""
        self._machine.run(cycles=FRAME_CYCLES)
        screen = self._machine.screen
        field = field_of(screen)
        if "CLEAR" in field or "QUIT" in field or "READY" in screen.lines[0]:
            self._head, self._heading = None, RIGHT
        elif field.index("S") != self._head:
            self._head = field.index("S")
            self._heading = choose_direction(field, self._heading, self._goals, self._avoid)
            self._machine.press(KEYS[self._heading])
        return screen

    def play_until(self, text, seconds=600):
        for _ in range(seconds * 50):
            screen = self.frame()
            if text in screen.text:
                return screen
            assert "GAME OVER" not in screen.text, screen.text
        raise AssertionError(f"no {text!r} after {seconds} s:\n{screen.text}")


class Game(Rig):
    """Snake, with scenes set up through the ROM's symbols and results read from the screen."""

    def __init__(self, seed=1, start=True, **settings):
        """A game that is started here has its snake under way, with no step taken yet."""
        super().__init__(snake_rom(), seed, settings)
        self.wait(20)
        if start:
            self.press("space")
            self.set_off()

    def set_off(self):
        """Cut short the wait before a level, and its beeps."""
        self.m.call("sound_stop_all")
        self["ready_ticks"] = 1
        self.wait((self[MTIMECMP] - self.m.cycles) % 2**32 / MS)
        self.settle()

    @property
    def field(self):
        return field_of(self.m.screen)

    @property
    def status(self):
        return self.m.screen.lines[0]

    @property
    def head(self):
        return self["segments"]

    @property
    def length(self):
        return len(find(self.field, "Ss"))

    def step(self, count=1):
        """Run until the snake has moved or died, and return the cycle of that, to within 1 ms."""
        for _ in range(count):
            before = self.head, self["state"]
            self.wait_for(lambda before=before: (self.head, self["state"]) != before, 5000, 1)
            moved = self.m.cycles
            self.settle()
        return moved

    def wait_for(self, condition, ms, every):
        """The milliseconds until the condition holds."""
        for waited in range(every, ms + 1, every):
            self.wait(every)
            if condition():
                return waited
        raise AssertionError(f"nothing happened in {ms} ms:\n{self.m.screen.text}")

    def step_ms(self, steps=6):
        first = self.step()
        return (self.step(steps) - first) / steps / MS

    def put(self, position, thing):
        self.m.write_bytes(snake_rom().symbols["field"] + position, thing.encode())
        self.m.call("redraw_cell", position)

    def find(self, things):
        """Positions in the game's own field, which is right even before it is drawn."""
        cells = self.m.read_bytes(snake_rom().symbols["field"], ROWS * COLUMNS)
        return find(cells.decode(), things)

    def clear(self, things):
        for position in self.find(things):
            self.put(position, " ")

    def put_snake(self, positions, direction):
        self.clear("Ss")
        for index, position in enumerate(positions):
            self.put(position, "s" if index else "S")
            self.m.write_word(snake_rom().symbols["segments"] + 4 * index, position)
        self["snake_length"] = len(positions)
        self["direction"] = self["last_turn"] = direction

    def put_digit(self, position, digit=None):
        self.clear(DIGITS)
        if digit:
            self["digit"] = ord(digit)
        self["digit_position"] = position
        self.put(position, chr(self["digit"]))

    def fill(self, but=()):
        """Make a wall of every free cell, but for some."""
        for position in set(self.find(" ")) - set(but):
            self.m.write_bytes(snake_rom().symbols["field"] + position, b"*")
        self.m.call("redraw_scene")

    def hide_digit(self):
        self.put_digit(at(22, 38))

    def put_letter(self, position, letter):
        self["letter"] = snake_rom().symbols["letters"] + LETTER_BYTES * LETTERS.index(letter)
        self["letter_position"] = position
        self["letter_clock"] = 5000 * MS
        self.put(position, letter)

    def eat(self, thing):
        """Put a digit or a letter just ahead of the snake, and step onto it."""
        ahead = (self.head + self["direction"]) & 0xFFFFFFFF
        (self.put_digit if thing in DIGITS else self.put_letter)(ahead, thing)
        self.step()

    def next_level(self):
        self.wait_for(lambda: self["state"] == PLAYING, 3000, 20)
        self.settle()
        self.set_off()

    def moves(self, count):
        """The directions of the next steps, as the screen shows them."""
        heads = [self.head]
        for _ in range(count):
            self.step()
            heads.append(self.field.index("S"))
        return [after - before for before, after in pairwise(heads)]

    def circle(self, ms):
        """Keep the snake alive for a while, by turning right at every step."""
        right_of = {RIGHT: DOWN, DOWN: LEFT, LEFT: UP, UP: RIGHT}
        for _ in range(ms // 20):
            if self["turn_count"] == 0:
                self.m.press(KEYS[right_of[(self["direction"] + 2**31) % 2**32 - 2**31]])
            self.wait(20)
