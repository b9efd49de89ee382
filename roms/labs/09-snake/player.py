"""A player who has only the screen and the keys, and can go back to a saved moment."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from tick32 import Machine, MachineFault

from .field import DIGITS, Field, Grid, find_move
from .routes import Routes

MS = 10_000  # cycles
SECOND = 1000 * MS

_SHORTEST_STEP, _LONGEST_STEP = 40 * MS, 3 * SECOND
_LOOKS_PER_STEP = 8
_SETTLE = 2 * MS
_MOST_SETTLING = 10
_QUIET_LOOKS = 3
_LONGEST_TRAIL = 100
_MOST_REPLANS = 40


class Replay(NamedTuple):
    """All that it takes to bring a new machine to a moment."""

    seed: int
    keys: tuple[tuple[int, str], ...]
    time: int


class Problem(Exception):
    """What went wrong, in words for the student, and when."""

    def __init__(self, message: str, replay: Replay) -> None:
        super().__init__(message)
        self.replay = replay


@dataclass(frozen=True)
class Moment:
    """The game just after a step."""

    replay: Replay
    field: Field
    view: bytes
    trail: tuple[int, ...]  # where the head has been, the newest last
    heading: int
    interval: int  # cycles since the step before
    origin: list[int]  # the snake's cells as the level began

    @property
    def head(self) -> int:
        return self.trail[-1]

    @cached_property
    def snake(self) -> list[int]:
        return self.field.snake(self.view)

    @property
    def length(self) -> int:
        return len(self.snake)

    @property
    def digits(self) -> list[int]:
        return self.field.find(self.view, DIGITS)

    @property
    def routes(self) -> Routes:
        return Routes(self.field, self.view, self.trail, self.heading)

    def problem(self, message: str) -> Problem:
        return Problem(message, self.replay)


class Saved(NamedTuple):
    machine: Machine
    snapshot: Any
    replay: Replay
    moment: Moment


class Player:
    now: Moment  # from the first step that is seen

    def __init__(self, machine: Machine, keys: dict[str, str]) -> None:
        self.machine = machine
        self.keys = keys  # for each side, the key that turns the snake to it
        self.history: list[Moment] = []
        self._pressed: tuple[tuple[int, str], ...] = ()
        self._time = 0

    # Going back

    @classmethod
    def resume(cls, saved: Saved, keys: dict[str, str]) -> "Player":
        player = cls(saved.machine, keys)
        player.restore(saved)
        return player

    def save(self) -> Saved:
        return Saved(self.machine, self.machine.snapshot(), self.replay, self.now)

    def restore(self, saved: Saved) -> None:
        self.machine.restore(saved.snapshot)
        _, self._pressed, self._time = saved.replay
        self.now = saved.moment

    @contextmanager
    def detour(self) -> Iterator[None]:
        """Whatever is played inside is undone."""
        saved, steps = self.save(), len(self.history)
        try:
            yield
        finally:
            self.restore(saved)
            del self.history[steps:]

    @property
    def replay(self) -> Replay:
        return Replay(self.machine.seed, self._pressed, self._time)

    def problem(self, message: str) -> Problem:
        return Problem(message, self.replay)

    # The machine

    def press(self, key: str) -> None:
        self._pressed += ((self.machine.cycles, key),)
        self.machine.press(key)

    def wait(self, cycles: int) -> None:
        self._time += cycles
        try:
            self.machine.run(until=self._time)
        except MachineFault as fault:
            raise self.problem(f"the program stopped with a fault:\n{fault}") from None

    def screens(self, cycles: int, every: int, first: int = 0) -> Iterator[tuple[int, Grid]]:
        """Each new screen for a while, once it is fully drawn, and when it was first noticed."""
        deadline = self._time + cycles
        last = self._shown()
        self.wait(first)
        while self._time < deadline:
            self.wait(every)
            if self._shown() != last:
                noticed = self._time
                last = self._settle()
                yield noticed, self.machine.screen.chars

    def _shown(self) -> bytes:
        return self.machine.screen.cells[::2]

    def _settle(self) -> bytes:
        """Wait until the program has gone to sleep or has left the screen alone for a while."""
        shown, quiet = self._shown(), 0
        for _ in range(_MOST_SETTLING):
            idle, before = self.machine.idle_cycles, shown
            self.wait(_SETTLE)
            shown = self._shown()
            quiet = quiet + 1 if shown == before else 0
            if quiet and (self.machine.idle_cycles > idle or quiet == _QUIET_LOOKS):
                break
        return shown

    # Single steps

    def find_snake(self, cycles: int) -> bool:
        """Wait for a snake to move, anywhere on the screen."""
        before = self.machine.screen.chars
        for time, grid in self.screens(cycles, every=10 * MS):
            if move := find_move(before, grid):
                field, source, target = move
                replay = self.replay._replace(time=time)
                origin = field.snake(field.view(before))
                self.now = Moment(
                    replay, field, field.view(grid), (source, target), target - source, 0, origin
                )
                self.history.append(self.now)
                return True
            before = grid
        return False

    def watch_step(self) -> bool:
        """Wait for the head to show up in another cell, near or far."""
        last, field = self.now, self.now.field
        expected = max(last.interval, _SHORTEST_STEP)
        skip = max(0, last.replay.time + expected // 2 - self._time)
        screens = self.screens(_LONGEST_STEP, expected // _LOOKS_PER_STEP, skip)
        if len(self._pressed) > len(last.replay.keys):  # a faulty game moves as soon as a key comes
            screens = chain(self.screens(MS, MS), screens)
        for time, grid in screens:
            view = field.view(grid)
            heads = field.new_heads(last.view, view)
            if len(heads) > 1:
                break
            if heads and field.inside(heads[0]):
                step = heads[0] - last.head
                self.now = Moment(
                    self.replay._replace(time=time),
                    field,
                    view,
                    (*last.trail[-_LONGEST_TRAIL:], heads[0]),
                    step if step in field.steps.values() else last.heading,
                    time - last.replay.time,
                    last.origin,
                )
                self.history.append(self.now)
                return True
        return False

    def turn(self, step: int) -> None:
        if step != self.now.heading:
            self.press(self.keys[self.now.field.side(step)])

    def step(self, step: int) -> None:
        """Take one step, which must work."""
        last, field = self.now, self.now.field
        self.turn(step)
        moved = self.watch_step()
        if not moved or self.now.head != last.head + step:
            thing = chr(last.view[last.head + step])
            onto = "a free cell" if thing == " " else f"the `{thing}`"
            outcome = (
                f"the head showed up at {field.place(self.now.head)}"
                if moved
                else "the snake stopped or the game ended"
            )
            if moved and field.distance(last.head, self.now.head) == 2:
                outcome += "\nhelp: it took two steps at once; does a key count as a tick?"
            raise self.problem(
                f"expected the head to go {field.side(step)} from {field.place(last.head)} "
                f"onto {onto}, but {outcome}"
            )

    # Longer plays

    def idle(self, steps: int = 1) -> None:
        """Stay alive and eat nothing."""
        for _ in range(steps):
            self.step(self.now.routes.idle_step())

    def idle_until(self, condition: Callable[[Moment], object], steps: int) -> bool:
        for _ in range(steps):
            if condition(self.now):
                return True
            self.idle()
        return bool(condition(self.now))

    def approach(self, goals: Collection[int]) -> int:
        """Go next to one of some cells, and return the step that leads onto it."""
        for _ in range(_MOST_REPLANS):
            route = self.now.routes.to(goals)
            if not route:
                self.idle()
            for cell in route:
                if cell == route[-1] and cell not in self.now.snake:
                    return cell - self.now.head
                if self.now.view[cell] != ord(" "):
                    break
                self.step(cell - self.now.head)
        raise self.problem(f"there is no safe way to {self.now.field.place(min(goals))} and back")

    def pace(self, steps: int) -> float:
        """The milliseconds that a step takes, on average."""
        start = self.now.replay.time
        self.idle(steps)
        return (self.now.replay.time - start) / steps / MS
