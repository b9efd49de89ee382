"""The games that the checks read. Each is played once for a submission, when first asked for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from .field import FREE, SIDES
from .opening import KEYS, LONGEST_WAIT, Boot, Opening, find_opening, start
from .player import MS, Moment, Player, Problem, Saved

GROWING_STEPS = 3
DAWDLE_STEPS = 30

_MOST_MEALS = 12
_MOST_HATCHING = 30
_DIGIT_PATIENCE = 40  # steps
_SCORE = re.compile(r"score\W*?(\d+)", re.IGNORECASE)


@dataclass
class Meal:
    """One digit, from when the snake sets out for it."""

    digit: str
    cell: int
    start: Saved
    before: Moment  # one step away
    after: list[Moment] = field(default_factory=list)  # on the digit, and the next few steps


@dataclass
class Level:
    """A level, as far as it could be played."""

    start: Saved
    steps: list[Moment] = field(default_factory=list)
    meals: list[Meal] = field(default_factory=list)
    problem: Problem | None = None  # why it was not won
    won: Saved | None = None  # the first step of the next


class Games:
    def __init__(self, boot: Boot) -> None:
        self.boot = boot
        self._levels: dict[tuple[int, int], Level] = {}

    @cached_property
    def _opening(self) -> Opening | Problem:
        try:
            return find_opening(self.boot)
        except Problem as problem:
            return problem

    @property
    def opening(self) -> Opening:
        if isinstance(self._opening, Problem):
            raise self._opening
        return self._opening

    def resume(self, saved: Saved) -> Player:
        return Player.resume(saved, self.opening.keys)

    def new_game(self, seed: int) -> Player:
        """A player whose snake is on the move and has come out to its full length."""
        needs_space, keys, first_step = self.opening
        for side in SIDES:
            if side not in keys:
                raise first_step.moment.problem(
                    f"this check has to steer, but `{KEYS[side]}` did not turn the snake {side}"
                )
        player = Player(self.boot(seed=seed), keys)
        if not start(player, needs_space):
            raise player.problem(f"the game started with seed 1, but not with seed {seed}")
        for _ in range(_MOST_HATCHING):
            length = player.now.length
            player.idle()
            if player.now.length == length:
                break
        return player

    def level(self, number: int = 1, seed: int = 1) -> Level:
        if (number, seed) not in self._levels:
            player = self.new_game(seed) if number == 1 else self.after_level(number - 1, seed)
            self._levels[number, seed] = play_level(player)
        return self._levels[number, seed]

    def after_level(self, number: int, seed: int = 1) -> Player:
        return self.resume(won(self.level(number, seed)))

    def grown(self, length: int) -> Player:
        """A player on level 1 whose snake is at least so long."""
        level = self.level()
        for saved in (level.start, *(meal.start for meal in level.meals)):
            if saved.moment.length >= length:
                return self.resume(saved)
        raise level.problem or level.steps[-1].problem(
            f"this check needs a snake {length} long, but eating digits never made it so"
        )

    def first_levels(self, most: int) -> Iterator[Level]:
        return (self.level(1, seed) for seed in range(1, most + 1))


def won(level: Level) -> Saved:
    if level.won is None:
        assert level.problem
        raise level.problem
    return level.won


def read_score(player: Player) -> int | None:
    """The first number that follows the word "score", not counting a best or a high score."""
    for line in player.machine.screen.lines:
        for match in _SCORE.finditer(line):
            if not line[: match.start()].lower().rstrip(" -").endswith(("best", "high", "hi")):
                return int(match[1])
    return None


def play_level(player: Player, dawdle: int = 0) -> Level:
    level = Level(player.save())
    try:
        while len(level.meals) < _MOST_MEALS:
            player.idle(dawdle)
            meal = approach_digit(player)
            level.meals.append(meal)
            if meal.digit == "9":
                level.steps = player.history[:]
                _enter_next_level(player, meal.cell - player.now.head)
                level.won = player.save()
                return level
            eat(player, meal)
        raise player.problem(f"the snake ate {_MOST_MEALS} digits, and none of them was a 9")
    except Problem as problem:
        level.problem = problem
        level.steps = level.steps or player.history or [level.start.moment]
    return level


def approach_digit(player: Player) -> Meal:
    if not player.idle_until(lambda now: now.digits, _DIGIT_PATIENCE):
        raise player.problem("expected a digit inside the border, but none came")
    saved, now = player.save(), player.now
    cell = min(now.digits, key=lambda cell: now.view[cell])
    player.approach([cell])
    return Meal(chr(now.view[cell]), cell, saved, player.now)


def eat(player: Player, meal: Meal) -> None:
    player.step(meal.cell - player.now.head)
    meal.after.append(player.now)
    for _ in range(GROWING_STEPS):
        player.idle()
        meal.after.append(player.now)


def _enter_next_level(player: Player, step: int) -> None:
    """Eat the 9. The next level may come at once or later, with this snake or with a new one."""
    last = player.now
    nine = last.head + step
    player.turn(step)
    for _, grid in player.screens(LONGEST_WAIT, every=5 * MS):
        if last.field.view(grid)[nine] != last.view[nine]:
            break
    eaten = player.save()

    def swerve() -> None:
        for turn in last.field.steps.values():
            if abs(turn) != abs(step) and last.view[nine + turn] == FREE:
                player.press(player.keys[last.field.side(turn)])
                return

    def press_space() -> None:
        player.wait(LONGEST_WAIT)
        player.press("space")

    attempts: list[Callable[[], None]] = [lambda: None, swerve, press_space]
    for attempt in attempts:
        player.restore(eaten)
        attempt()
        if player.find_snake(LONGEST_WAIT):
            return
    raise player.problem("expected the next level after the 9, but no snake moved again")
