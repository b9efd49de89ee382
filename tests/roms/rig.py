"""What the tests of every game share: a machine whose words are read and set by symbol."""

from tick32 import Machine
from vm.base.units import CYCLES_PER_MS

TITLE, PLAYING, PAUSED, LOST, WON = range(5)
MS = CYCLES_PER_MS


class Rig:
    """A game at power-on. `game["score"]` is the word at that symbol, or at an address."""

    def __init__(self, rom, seed, settings):
        self.m = Machine(rom, seed=seed, settings=settings)

    def __getitem__(self, where):
        return self.m.read_word(where)

    def __setitem__(self, where, value):
        self.m.write_word(where, value & 0xFFFFFFFF)

    def wait(self, ms):
        return self.m.run(cycles=int(ms * MS))

    def settle(self):
        """Run until the game has done its work and sleeps."""
        before = None
        while self.m.instructions != before:
            before = self.m.instructions
            assert self.wait(0.1).reason == "time"

    def press(self, *keys):
        for key in keys:
            self.m.press(key)
        return self.settle()
