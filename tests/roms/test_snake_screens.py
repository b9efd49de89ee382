"""What Snake looks like. After a change to its looks, run `pytest --update-golden` and review."""

import pytest

from tests.roms.snake_player import LEVELS, Bot


def start(boot, **settings):
    m = boot("snake.rom", seed=7, settings=settings)
    m.run(seconds=0.1)
    m.press("space")
    m.run(seconds=0.02)
    return m


def test_title(boot, golden):
    m = boot("snake.rom")
    m.run(seconds=0.1)
    golden.check(m.screen, colors=True)


def test_the_snake_turns(boot, golden):
    m = boot("snake.rom", seed=7, keys="turn.keys")
    m.run(seconds=3)
    golden.check(m.screen, colors=True)


@pytest.mark.parametrize("level", range(1, LEVELS + 1))
def test_level(boot, golden, level):
    golden.check(start(boot, start_level=level).screen)


def test_pause_changes_only_the_status_row(boot, golden):
    m = start(boot)
    for name in ("paused", "test_level[1]"):
        m.press("p")
        m.run(seconds=0.02)
        golden.check(m.screen, name)


def test_game_over(boot, golden):
    m = start(boot)
    m.run_until(lambda m: "GAME OVER" in m.screen.text)
    golden.check(m.screen, colors=True)


@pytest.mark.parametrize(
    ("level", "words"), [(1, "CLEAR"), (LEVELS, "YOU WIN")], ids=["clear", "win"]
)
def test_the_end_of_a_level(boot, golden, level, words):
    golden.check(Bot(start(boot, start_level=level)).play_until(words))
