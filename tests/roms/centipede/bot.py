"""A Centipede player that has only the screen and the keys."""

from tests.roms.centipede.scenes import HEADS, HEIGHT, MUSHROOMS, SEGMENTS, WIDTH, things_on
from vm.base.units import FRAME_CYCLES

MOVES = {None: (0, 0), "left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
FRAMES_PER_STEP = 4
FRAMES_PER_MOVE = 3  # no faster than a held key repeats


def forecast(things, rising, steps):
    """For each head, its cell after each of the next steps, if the mushrooms stay."""
    paths = []
    for (x, y), thing in things.items():
        if thing in HEADS:
            dx, dy, path = HEADS[thing], 1 if (x, y) in rising else -1, [(x, y)]
            for _ in range(steps):
                if 0 <= x + dx < WIDTH and things.get((x + dx, y), " ") not in MUSHROOMS:
                    x += dx
                else:
                    dy = 1 if y == 0 else -1 if y == HEIGHT - 1 else dy
                    y, dx = y + dy, -dx
                path.append((x, y))
            paths.append(path)
    return paths


class Bot:
    """Leads its targets and dodges. A reckless one goes to a corner and waits to be caught."""

    def __init__(self, machine, reckless=False):
        self._machine = machine
        self._reckless = reckless
        self._rising = {}  # a head's cell: whether it is on its way up

    def play_until(self, *endings, seconds=900):
        for _ in range(seconds * 50 // FRAMES_PER_MOVE):
            screen = self.turn()
            if any(ending in screen.text for ending in endings):
                return screen
        raise AssertionError(f"no {endings} after {seconds} s:\n{screen.text}")

    def turn(self):
        self._machine.run(cycles=FRAMES_PER_MOVE * FRAME_CYCLES)
        screen = self._machine.screen
        if "═" not in screen.text:
            for key in self._choose(things_on(screen), "ARCADE" in screen.text):
                self._machine.press(key)
        return screen

    def _follow_heads(self, things):
        rising = {}
        for x, y in (cell for cell, thing in things.items() if thing in HEADS):
            rising[x, y] = y == 0
            for before in ((x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
                if y and before in self._rising:
                    rising[x, y] = self._rising[before] if before[1] == y else before[1] < y
                    break
        self._rising = rising
        return {cell for cell, up in rising.items() if up}

    def _choose(self, things, arcade):
        x, y = next(cell for cell, thing in things.items() if thing == "▲")
        if self._reckless:
            return ["left"] if x else []
        paths = forecast(things, self._follow_heads(things), 16)
        goal = self._aim(paths, x, y)

        def cost(key):
            cell = x + MOVES[key][0], y + MOVES[key][1]
            inside = 0 <= cell[0] < WIDTH and 0 <= cell[1] < (6 if arcade else 1)
            if key and (not inside or things.get(cell, " ") in MUSHROOMS):
                return float("inf")
            return 100 * self._danger(things, paths, cell) + abs(cell[0] - goal) + cell[1] / 2

        move = min(MOVES, key=cost)
        column = x + MOVES[move][0]
        above = [things.get((column, row), " ") for row in range(y + 1, y + 9)]
        fire = column == goal or any(thing not in " ↑▲" for thing in above)
        return [key for key in (move, fire and "space") if key]

    def _aim(self, paths, x, y):
        """The column where a bullet can soonest meet one of the lowest heads."""
        for path in sorted(paths, key=lambda path: path[0][1]):
            for step, (column, row) in enumerate(path):
                frames = abs(column - x) * FRAMES_PER_MOVE + row - y
                if row > y and frames <= (step + 0.5) * FRAMES_PER_STEP:
                    return column
        return WIDTH // 2

    def _danger(self, things, paths, cell):
        x, y = cell
        danger = sum(8 / (1 + path.index(cell)) for path in paths if cell in path[:8])
        for (column, row), thing in things.items():
            across, up = abs(column - x), row - y
            if up > 6:
                continue
            if thing in SEGMENTS:
                danger += 20 * (across == up == 0) + (across + abs(up) == 1)
            elif thing == "Ω" and across < 3 and abs(up) < 4:
                danger += 20 / (1 + across + abs(up)) ** 2
            elif thing == "¥" and across == 0 and 0 <= up < 5:
                danger += 10
        return danger
