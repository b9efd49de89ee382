"""Nothing kills across a gap: not an enemy's turn, nor the player's own turning or growing."""

import itertools
import random

import numpy as np
import pytest

from tests.roms.fish.player import (
    ARROWS,
    FACINGS,
    LARGE,
    MEDIUM,
    SMALL,
    TICK,
    Game,
    alone,
    gap,
    still,
)
from tests.roms.rig import LOST, PLAYING

SLOW = pytest.mark.slow


def test_a_hunter_holds_its_course_near_the_player_and_food_does_not():
    game = alone(LARGE, change_frequency=1000)
    game["speed_bound"] = 40
    (enemy,) = game.enemies

    def courses(rows):
        seen = set()
        for _ in range(10):
            enemy.put(20, 24 + rows)
            game.tick()
            seen.add(enemy.velocity)
        return len(seen)

    assert (courses(11), courses(10), courses(-10)) == (10, 1, 1)
    game.grow(LARGE)
    assert courses(10) == 10


def every_place(game, hunter, stride):
    """Put the hunter at each place near the player where at least one cell is free between them."""
    saved, mine = game.m.snapshot(), game.player.cells
    column, row = game.player.cell
    for across, down in list(itertools.product(range(-12, 13), repeat=2))[::stride]:
        game.m.restore(saved)
        hunter.put(column + across, row + down)
        if 1 <= gap(mine, hunter.cells) <= 4:
            yield


@pytest.mark.parametrize("stride", [7, pytest.param(1, marks=SLOW)])
@pytest.mark.parametrize("key", ["up", "left", "down"])
@pytest.mark.parametrize(("size", "facing"), [(SMALL, "up_left"), (MEDIUM, "right"), (LARGE, None)])
def test_the_player_s_turn_pushes_a_hunter_aside(size, facing, key, stride):
    game = still(1, 0, 1, arcade=1)
    game.grow(size)
    game.player.put(1, 47)
    hunter, pushes = game.enemies[-1 if size == LARGE else 1], 0
    hunter.put(60, 24, facing)
    for _ in every_place(game, hunter, stride):
        place = hunter.cell
        game.press(key)
        assert game["state"] == PLAYING and gap(game.player.cells, hunter.cells) >= 0
        assert game.player.cell == tuple(np.add((1, 47), ARROWS[key]))
        pushes += hunter.cell != place
    assert pushes or key == "left"  # turning right round sweeps over very little


@pytest.mark.parametrize("stride", [7, pytest.param(1, marks=SLOW)])
@pytest.mark.parametrize("threshold_2", [12, 0])
def test_growing_pushes_a_hunter_aside(threshold_2, stride):
    game = still(2, 0, 1, arcade=1, threshold_1=0, threshold_2=threshold_2)
    food, hunter, pushes = game.enemies[0], game.enemies[2 if threshold_2 else -1], 0
    for _ in every_place(game, hunter, stride):
        place = hunter.cell
        game.feed(food)
        assert game["state"] == PLAYING and gap(game.player.cells, hunter.cells) >= 0
        assert game.player["size"] == (MEDIUM if threshold_2 else LARGE)
        pushes += hunter.cell != place
    assert pushes


def test_a_turn_does_not_push_a_hunter_that_is_out_of_the_way():
    game = alone(LARGE)
    game.enemies[0].put(20, 32)
    game.press("down")
    assert game.enemies[0].cell == (20, 32)


@pytest.mark.parametrize("facing", FACINGS)
def test_swimming_on_into_a_hunter_after_a_turn_is_fatal(facing):
    game = alone(LARGE)
    game.enemies[0].put(20, 33, facing)
    game.press(*["down"] * 8)
    assert game["state"] == LOST


def test_turning_is_no_shield_against_a_hunter_that_is_next_to_the_player():
    game = alone(LARGE)
    game.enemies[0].put(20, 28)
    assert gap(game.player.cells, game.enemies[0].cells) == 0
    game.press("down")
    assert game["state"] == LOST


def gap_before_death(seed, moving):
    """Play a life, and measure the gap to the killer one move before the end. None if it lives.

    It goes a second at a time. The fatal second is played again, a press or a tick at a time.
    """
    game = Game(seed, arcade=seed % 2 * moving, large=6 if moving else 3)
    chance, lives = random.Random(seed), game["lives"]
    for _ in range(20):
        keys = chance.choices(list(ARROWS), k=10) if moving else []
        saved, start = game.m.snapshot(), game.m.cycles
        presses = {start + 5 * TICK * index + TICK // 4: key for index, key in enumerate(keys)}
        play(game, presses, [*presses, start + 50 * TICK])
        if game["lives"] < lives:
            break
    else:
        return None
    game.m.restore(saved)
    for moment in range(start, start + 51 * TICK, TICK // 4):
        saved = game.m.snapshot()
        play(game, presses, [moment + TICK // 4])
        if game["lives"] < lives:
            break
    mine, size = game.player.cells, game.player["size"]
    killers = [e for e in game.enemies if e["size"] > size and gap(mine, e.cells) < 0]
    game.m.restore(saved)
    return min(gap(game.player.cells, enemy.cells) for enemy in killers)


def play(game, presses, moments):
    for moment in moments:
        game.m.run(until=moment)
        if moment in presses:
            game.m.press(presses[moment])


@pytest.mark.parametrize("seeds", [range(140, 146), pytest.param(range(30), marks=SLOW)])
@pytest.mark.parametrize("moving", [False, True])
def test_whatever_kills_was_next_to_the_player_just_before(moving, seeds):
    gaps = [gap_before_death(seed, moving) for seed in seeds]
    assert set(gaps) - {None} == {0} and gaps.count(0) > len(seeds) / 4
