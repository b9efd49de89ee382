"""Waiting for the letters I, D, W and X, and eating each to see what it does."""

from collections import Counter
from collections.abc import Callable
from itertools import count

from .field import LETTERS
from .games import GROWING_STEPS, Games, approach_digit, eat
from .player import SECOND, Player, Problem

_LONGEST_GAP = 45 * SECOND  # the life of one letter and the wait for the next, with time to spare
_ENOUGH_LETTERS = 28  # one of four that is picked at random is missed 3 times in 10,000
_MOST_LETTERS = 80
_TRIES = 2  # a warp can land where a step would have
_MEASURED_STEPS = 24
_TOLERANCE = 0.08


class Letters:
    """Plays until each letter has been tried, or is not going to come."""

    def __init__(self, games: Games) -> None:
        self._verdicts: dict[str, Problem | None] = {}
        self._seen: Counter[str] = Counter()
        self._eaten: Counter[str] = Counter()
        self._cut_short: Problem | None = None
        try:
            # When letters stop coming, as when one stays for ever, a new game may bring another.
            for seed in count(1):
                seen = self._seen.total()
                player = games.new_game(seed)
                self._play(player)
                self._end = player.replay
                if self._done() or self._seen.total() == seen:
                    break
        except Problem as problem:
            self._cut_short = problem

    def problem(self, letter: str) -> Problem | None:
        if letter in self._verdicts:
            return self._verdicts[letter]
        if self._cut_short:
            return self._cut_short
        if times := self._seen[letter]:
            why = f"`{letter}` came {times} times, but always went before the snake could get there"
        elif self._seen:
            why = f"expected `{letter}` among the {self._seen.total()} letters that came: none was"
        else:
            why = f"expected a letter such as `{letter}` within 30 seconds, but none came"
        return Problem(why, self._end)

    def _settled(self, letter: str) -> bool:
        passed = letter in self._verdicts and self._verdicts[letter] is None
        return passed or self._eaten[letter] >= _TRIES

    def _done(self) -> bool:
        total = self._seen.total()
        wanted = self._seen if total >= _ENOUGH_LETTERS else _TRIALS
        return total >= _MOST_LETTERS or all(map(self._settled, wanted))

    def _play(self, player: Player) -> None:
        if player.now.length == 1:  # give X something to take
            eat(player, approach_digit(player))
        with player.detour():
            pace = player.pace(_MEASURED_STEPS)
        while not self._done() and (cell := _next_letter(player)):
            letter = chr(player.now.view[cell])
            self._seen[letter] += 1
            if not self._settled(letter):
                with player.detour():
                    self._try(player, letter, cell, pace)

    def _try(self, player: Player, letter: str, cell: int, pace: float) -> None:
        try:
            step = player.approach([cell])
            if player.now.view[cell] == ord(letter) and _stays(player, cell):
                self._eaten[letter] += 1
                _TRIALS[letter](player, step, pace)
                self._verdicts[letter] = None
        except Problem as problem:
            self._verdicts[letter] = problem


def _next_letter(player: Player) -> int | None:
    deadline = player.replay.time + _LONGEST_GAP
    while player.replay.time < deadline:
        before = player.now.view
        player.idle()
        now = player.now
        for cell in now.field.find(now.view, LETTERS):
            if before[cell] != now.view[cell]:
                return cell
    return None


def _stays(player: Player, cell: int) -> bool:
    """Whether a letter will still be there after the next step."""
    letter = player.now.view[cell]
    with player.detour():
        player.idle()
        return player.now.view[cell] == letter


def _changes_speed(letter: str, factor: float) -> Callable[[Player, int, float], None]:
    def trial(player: Player, step: int, pace: float) -> None:
        player.step(step)
        player.idle(2)
        changed = player.pace(_MEASURED_STEPS)
        if abs(pace / changed / factor - 1) > _TOLERANCE:
            raise player.problem(
                f"after `{letter}`, expected {factor} times the speed, a step every "
                f"{pace / factor:.0f} ms in place of {pace:.0f}, but a step took {changed:.0f} ms"
            )

    return trial


def _warps(player: Player, step: int, pace: float) -> None:
    start = player.now
    player.turn(step)
    for _ in range(2):  # the head may be shown on the W first
        last = player.now
        if not player.watch_step():
            break
        if start.field.distance(last.head, player.now.head) > 1:
            _follows_through(player, start.length)
            return
    raise player.problem("after `W`, expected the head to jump to another place, but it did not")


def _follows_through(player: Player, length: int) -> None:
    for _ in range(2):
        if not player.watch_step():
            raise player.problem("after `W`, expected free cells ahead, but the snake stopped")
    player.idle(length)
    if set(player.now.snake) != set(player.now.trail[-length:]):
        raise player.problem(
            f"after `W`, expected all {length} segments to follow the head through, "
            f"but {length + 2} steps later the screen shows something else"
        )


def _shortens(player: Player, step: int, pace: float) -> None:
    length = player.now.length
    player.step(step)
    player.idle(GROWING_STEPS)
    if player.now.length != length - 1:
        raise player.problem(
            f"after `X`, expected the length to go from {length} to {length - 1}, "
            f"but it is {player.now.length}"
        )


_TRIALS = {
    "I": _changes_speed("I", 1.5),
    "D": _changes_speed("D", 0.5),
    "W": _warps,
    "X": _shortens,
}
