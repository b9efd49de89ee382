"""What Centipede looks like. After a change to its looks, run `pytest --update-golden`."""

import pytest

from tests.roms.centipede.bot import Bot
from tests.roms.centipede.scenes import Game


def test_title(boot, golden):
    m = boot("centipede.rom")
    m.run(seconds=0.1)
    golden.check(m.screen, colors=True)


def test_the_start_without_arcade_mode(golden):
    game = Game(seed=7, start=False, arcade=0)
    game.press("space")
    golden.check(game.m.screen)


def test_play_with_every_creature(golden):
    game = Game(seed=7, start_level=3)
    game.step(60)
    game.shoot(game.centipedes()[0][6])
    for health in (1, 2, 3, 4):
        game.put_mushroom((health, 15), health, poisoned=True)
    for name, cell in [("scorpion", (5, 15)), ("flea", (20, 12)), ("spider", (6, 4))]:
        game.put_visitor(name, cell)
    game.press("up", "space")
    game.tick(3)
    golden.check(game.m.screen, colors=True)


def test_pause(golden):
    game = Game(seed=7)
    game.press("p")
    golden.check(game.m.screen)


@pytest.mark.parametrize(
    ("words", "level", "reckless"),
    [("BONUS", 1, False), ("WINNER", 5, False), ("NEXT LIFE", 1, True), ("LOSER", 1, True)],
    ids=["clear", "winner", "hurt", "loser"],
)
def test_banner(golden, words, level, reckless):
    golden.check(Bot(Game(seed=7, start_level=level).m, reckless).play_until(words))
