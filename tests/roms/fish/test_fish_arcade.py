"""The arcade mode of Fish World: stages, lives and jellyfish."""

import numpy as np
import pytest

from tests.roms.fish.player import (
    CAUGHT_MS,
    CLEARED_MS,
    JELLYFISH,
    JELLYFISH_INK,
    LARGE,
    MEDIUM,
    READY_MS,
    SIZES,
    SMALL,
    Bot,
    Game,
    alone,
    still,
    way,
)
from tests.roms.rig import LOST, PAUSED, PLAYING, WON


def status(game):
    return game.m.screen.lines[0]


def jellyfish(game):
    return [enemy for enemy in game.enemies if enemy["size"] == JELLYFISH]


def test_the_default_game_has_one_stage_one_life_and_no_jellyfish():
    game = Game(start_level=4)
    assert (game["arcade"], game["level"], game["lives"]) == (0, 1, 1)
    assert "STAGE" not in status(game) and not game.cells(JELLYFISH_INK)


def test_a_switches_the_mode_on_the_title_and_after_a_game_but_not_in_one():
    game = Game(start=False)
    for key, word in zip("aAa", ("ON", "OFF", "ON"), strict=True):
        game.press(key)
        assert f"ARCADE MODE IS {word}" in game.m.screen.text
    game.press("space", "a")
    game.sit_out(READY_MS)
    game.press("a", "p", "a", "p")
    assert game["arcade"] == 1 and "STAGE 1 ♥♥♥ " in status(game)
    game["lives"] = 1
    game.feed(*jellyfish(game))
    game.press("a")
    assert "ARCADE MODE IS OFF" in game.m.screen.text and "STAGE 1" in status(game)
    game.wait(1100)
    game.press("space")
    assert (game["lives"], jellyfish(game)) == (1, [])


@pytest.mark.parametrize("size", SIZES)
def test_a_jellyfish_stings_a_player_of_any_size(size):
    game = still(arcade=1)
    game.grow(size)
    game.feed(jellyfish(game)[0])
    assert (game["state"], game["lives"]) == (PAUSED, 2)


def test_a_new_life_keeps_the_size_and_the_meals_and_the_third_is_the_last():
    game = still(3, arcade=1, threshold_1=0)
    game.feed(game.enemies[0])
    for lives in (2, 1):
        game.feed(jellyfish(game)[0])
        caught = game.m.screen
        assert game.bite() and "CAUGHT" in status(game) and status(game).count("♥") == lives
        game.press("left")
        game.wait(CAUGHT_MS - 40)
        assert game.m.screen == caught
        game.wait(80)
        assert game["state"] == PAUSED and "GET READY" in game.m.screen.text
        assert (game["score"], game.player["size"]) == (1, MEDIUM) and "EAT 2" in status(game)
        places = np.array([enemy.cell for enemy in game.enemies[1:]])
        assert np.abs(way(np.array(game.player.cell), places)).max(axis=1).min() > 15
        game.sit_out(READY_MS - 40)
    game.feed(jellyfish(game)[0])
    assert (game["state"], game["lives"]) == (LOST, 0) and "You Lose" in status(game)


def test_each_stage_starts_small_gives_a_life_back_and_the_fifth_wins():
    game = still(2, arcade=1, threshold_1=0)
    game["lives"] = 1
    for level, lives in enumerate((1, 2, 3, 3, 3), 1):
        assert (game["state"], game["level"], game["lives"]) == (PLAYING, level, lives)
        assert (game.player["size"], len(jellyfish(game))) == (SMALL, level + 1)
        assert f"GROW AT {2 * level - 1} " in status(game) and f"STAGE {level}" in status(game)
        game.feed(*game.enemies[:2])
        if level < 5:
            assert game["state"] == PAUSED and "ALL EATEN" in status(game)
            game.wait(CLEARED_MS + 40)
            assert game["state"] == PAUSED and "GET READY" in game.m.screen.text
            game.sit_out(READY_MS - 40)
    assert (game["state"], game["score"]) == (WON, 10) and "BEST WIN" in game.m.screen.text
    game.press("a")
    assert "BEST WIN" not in game.m.screen.text


def test_a_pause_holds_a_rest_back():
    game = still(arcade=1)
    game.feed(game.enemies[0])
    game.press("p")
    game.wait(5000)
    assert game["level"] == 1 and "PAUSED" in status(game)
    game.press("p")
    assert game["level"] == 2 and "GET READY" in game.m.screen.text


def chases(level, size):
    """The top speed of a stage's jellyfish, and how often they make for the player."""
    game = Game(arcade=1, start_level=level, change_frequency=1000, small=1, medium=0, large=0)
    game.player.put(20, 24)
    game.enemies[0].put(60, 24)
    game.grow(size)
    hunters, courses = jellyfish(game), []
    while len(courses) < 300:
        for hunter in hunters:
            hunter.put(50, 24)
        game.tick()
        courses += [hunter.velocity for hunter in hunters]
    top = np.abs(courses).max()
    return top, courses.count((-(top * 3 // 4), 0)) / len(courses)


def test_later_stages_are_faster_and_keener_and_most_so_for_a_large_player():
    assert chases(1, SMALL) == (40, pytest.approx(0.15, abs=0.06))
    assert chases(5, SMALL) == (48, pytest.approx(0.25, abs=0.06))
    assert chases(1, LARGE) == (40, pytest.approx(0.6, abs=0.06))


def test_no_stage_is_faster_than_a_cell_a_tick():
    game = alone(SMALL, arcade=1, start_level=5)
    game["speed_bound"] = 256
    assert game.m.call("top_speed") == 256


@pytest.mark.parametrize("seed", range(3))
def test_a_large_player_that_keeps_still_is_stung_within_20_seconds(seed):
    game = Game(seed, arcade=1)
    game.grow(LARGE)
    game.wait(20_000)
    assert game["lives"] < 3


@pytest.mark.slow
def test_a_bot_wins_in_some_minutes():
    game = Game(arcade=1)
    assert "You Win" in Bot(game.m).play().lines[0]
    assert (game["level"], game["score"]) == (5, 5 * 27) and game["play_ticks"] > 90 * 50
    assert game.m.idle_cycles / game.m.cycles > 0.9


def test_the_cpu_is_idle_in_each_second_of_the_last_stage():
    game = Game(arcade=1, start_level=5)
    for _ in range(8):
        cycles, idle = game.m.cycles, game.m.idle_cycles
        Bot(game.m).play(seconds=1)
        assert (game.m.idle_cycles - idle) / (game.m.cycles - cycles) > 0.9


def test_a_reckless_bot_loses_all_its_lives():
    game = Game(arcade=1)
    assert "You Lose" in Bot(game.m, reckless=True).play().lines[0]
    assert (game["level"], game["lives"]) == (1, 0)
