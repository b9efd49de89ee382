"""What Fish World looks like. After a change to its looks, run `pytest --update-golden`."""

import pytest

from tests.roms.fish.player import FACINGS, SIZES, Bot, Game, still


def test_title(golden):
    golden.check(Game(start=False).m.screen, colors=True)


def test_the_start_of_a_stage(golden):
    game = Game(seed=7, start=False, arcade=1, start_level=3)
    game.press("space")
    golden.check(game.m.screen)


def test_play_and_pause(golden):
    game = Game(seed=7)
    game.tick(100)
    golden.check(game.m.screen, "play", colors=True)
    game.press("p")
    golden.check(game.m.screen, "paused")


@pytest.mark.parametrize(("size", "key"), list(zip(SIZES, ("left", "up", "down"), strict=True)))
def test_every_enemy_in_every_direction(golden, size, key):
    game = still(*(8 * (size == other) for other in SIZES))
    for index, (enemy, facing) in enumerate(zip(game.enemies, FACINGS, strict=True)):
        enemy.put(32 + 13 * (index % 4), 12 + 16 * (index // 4), facing)
    game.player.put(12, 20)
    game.grow(size)
    game.press(key)
    golden.check(game.m.screen)


@pytest.mark.parametrize("end", ["won", "lost"])
def test_the_end(golden, end):
    golden.check(Bot(Game(seed=1).m, reckless=end == "lost").play(), end)
