"""Two faults of the timer that short, calm games never show: a lost wake-up, and a lost carry."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tick32 import Machine, load_keys

from .field import HEAD
from .games import Games
from .player import MS, Player, Problem, Saved

_MTIMECMP = 0x02004000
_OVERFLOW = 2**32  # of the clock's low word
_EDGES = {
    _OVERFLOW // 2: "after 215 s, when the clock's low word looks negative",
    _OVERFLOW: "after seven minutes, when the clock's low word overflows",
}
_LONGEST_WAKING = 600  # cycles from a key until the game sleeps again
_MOST_TICKS = 5  # in a step; with more, sleeping through one delays too little to matter
_PATIENCE = 20  # steps
_STEPS_BEFORE, _STEPS_ACROSS = 4, 16
_TOLERANCE = 0.15


def expect_no_tick_slept_through(player: Player, lateness: int) -> None:
    """A key comes one cycle earlier each time, so that the tick meets each line that it wakes."""
    player.idle()
    if not player.idle_until(lambda now: now.routes.idle_step() == now.heading, _PATIENCE):
        return
    m, before = player.machine, player.now
    with player.detour():
        player.idle()
        due = player.now.replay.time
    tick = _last_tick(player, due)
    if not _sleeps(m) or tick - _LONGEST_WAKING < player.replay.time:
        return
    player.wait(tick - _LONGEST_WAKING - player.replay.time)
    start, key = player.save(), player.keys[before.field.side(before.heading)]
    for lead in range(1, _LONGEST_WAKING):
        player.restore(start)
        player.wait(_LONGEST_WAKING - lead)
        idle = m.idle_cycles
        player.press(key)
        player.wait(lead)
        if m.idle_cycles > idle + 1:  # asleep again, so an earlier key cannot meet the tick
            return
        player.wait(due + lateness - tick)
        if before.field.view(m.screen.chars)[before.head] == HEAD:
            raise player.problem(
                f"`{key}` came {lead} cycles before a tick, and {lateness / MS:.0f} ms after that "
                "step was due, the snake has not moved: the game slept through the tick\n"
                "help: keep interrupts off from the look at the ticks to the `wfi`, as in lab 5"
            )


def expect_pace_after_overflow(games: Games, start: Saved, pace: float) -> None:
    """Playing that long is slow, so it is done only if a short cut gives cause for doubt."""
    if not _sleeps(games.resume(start).machine):
        return
    run_up = round(_STEPS_BEFORE * pace * MS)
    with suppress(Problem):
        _expect_pace(_skipped_to(games, start, _OVERFLOW - run_up), pace)
        return
    player = games.resume(start)
    for edge, when in _EDGES.items():
        try:
            while player.replay.time < edge - run_up:
                player.idle()
                player.history.clear()
        except Problem:
            return  # which says nothing about the carry
        try:
            _expect_pace(player, pace)
        except Problem as problem:
            raise Problem(
                f"{when}: {problem}\nhelp: find the carry with `sltu`, and add it to the "
                "deadline's high word, as in step 5 of lab 5",
                problem.replay,
            ) from None


def _expect_pace(player: Player, pace: float) -> None:
    found = player.pace(_STEPS_ACROSS)
    if abs(found / pace - 1) > _TOLERANCE:
        raise player.problem(f"a step took {pace:.0f} ms at first, but now {found:.0f} ms")


def _skipped_to(games: Games, start: Saved, time: int) -> Player:
    """The clock and the deadline jump ahead. A right game that has its own copy may stumble."""
    seed, keys, now = start.replay
    with TemporaryDirectory() as folder:
        path = Path(folder, "stall.keys")
        path.write_text(f"{now + 1}cycles stall {time - now}cycles\n", encoding="utf-8")
        player = Player(games.boot(seed=seed, keys=load_keys(path)), games.opening.keys)
    m = player.machine
    for cycle, key in keys:
        player.wait(cycle - player.replay.time)
        player.press(key)
    player.wait(now - player.replay.time)
    high, low = divmod(_deadline(m) + time - now, _OVERFLOW)
    m.write_word(_MTIMECMP + 4, high % _OVERFLOW)
    m.write_word(_MTIMECMP, low)
    player.wait(time - now)
    seen = start.moment.replay.time + time - now
    player.now = replace(start.moment, replay=player.replay._replace(time=seen))
    return player


def _last_tick(player: Player, due: int) -> int:
    """Before a step that is seen at that time. It is 0 if there is none, or there are many."""
    tick = 0
    with player.detour():
        for _ in range(_MOST_TICKS + 1):
            if not player.replay.time < _deadline(player.machine) <= due:
                return tick
            tick = _deadline(player.machine)
            player.wait(tick + MS - player.replay.time)
    return 0


def _deadline(m: Machine) -> int:
    return int.from_bytes(m.read_bytes(_MTIMECMP, 8), "little")


def _sleeps(m: Machine) -> bool:
    """A game that spins cannot oversleep, and would take too long to play for minutes."""
    return m.idle_cycles > m.cycles / 2
