"""Getting a game going: past its title screen, if it has one, and finding out its keys."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from tick32 import Machine

from .field import FREE, SIDES
from .player import MS, SECOND, Player, Problem, Replay, Saved

KEYS = dict(zip(SIDES, "ikjl", strict=True))
LONGEST_WAIT = 7 * SECOND  # five for a title or a pause, and then a slow step

# A game with the wrong keys can still be played for the other checks.
_OTHER_KEYS = (*"ijklIJKL", *SIDES, *"wasd")
_MOST_TURNS = 8
_TITLE_DELAY = 500 * MS  # a title may not listen at first

Boot = Callable[..., Machine]


class Opening(NamedTuple):
    needs_space: bool
    keys: dict[str, str]
    first_step: Saved


def find_opening(boot: Boot) -> Opening:
    """How this game starts. A snake that obeys no key may be part of a title screen."""
    openings = []
    for needs_space in (False, True):
        player = Player(boot(seed=1), {})
        if start(player, needs_space):
            first_step = player.save()
            with suppress(Problem):
                _learn_keys(player)
            openings.append(Opening(needs_space, player.keys, first_step))
            if len(player.keys) == len(SIDES):
                break
    if not openings:
        raise Problem(
            "expected an `S` that moves one cell at a time inside a border of `*`, "
            "but none moved, before or after space was pressed",
            Replay(1, player.replay.keys[:1], _TITLE_DELAY + 100 * MS),
        )
    return max(openings, key=lambda opening: len(opening.keys))


def start(player: Player, needs_space: bool) -> bool:
    if not needs_space:
        return player.find_snake(LONGEST_WAIT)
    for delay in (_TITLE_DELAY, 0):
        player.wait(delay)
        player.press("space")
        if player.find_snake(LONGEST_WAIT):
            return True
    return False


def _learn_keys(player: Player) -> None:
    for _ in range(_MOST_TURNS):
        now = player.now
        turns = {
            side: step
            for side, step in now.field.steps.items()
            if abs(step) != abs(now.heading) and _room(player, step)
        }
        for side, step in turns.items():
            if side not in player.keys:
                candidates = dict.fromkeys((KEYS[side], *_OTHER_KEYS))
                if key := next((key for key in candidates if _turns(player, key, step)), None):
                    player.keys[side] = key
        if len(player.keys) == len(SIDES):
            return
        known = [step for side, step in turns.items() if side in player.keys]
        player.step(max(known, key=lambda step: _room(player, step), default=now.heading))


def _turns(player: Player, key: str, step: int) -> bool:
    head = player.now.head
    with player.detour():
        player.press(key)
        return player.watch_step() and player.now.head == head + step


def _room(player: Player, step: int) -> int:
    """How many free cells lie in a line from the head."""
    now, count = player.now, 0
    while now.field.inside(cell := now.head + (count + 1) * step) and now.view[cell] == FREE:
        count += 1
    return count
