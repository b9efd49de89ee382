"""The rules of Fish World, F1 to F11. docs/games/fish.md has them in order."""

import itertools

import numpy as np
import pytest

from tests.roms.fish.player import (
    ARROWS,
    BITE_COLORS,
    COLUMNS,
    ENEMY_INKS,
    FACINGS,
    FINE,
    LARGE,
    MARK_INK,
    MARK_TICKS,
    MEDIUM,
    PLAYER_INK,
    READY_MS,
    SEA,
    SEA_ROWS,
    SIZES,
    SMALL,
    Game,
    alone,
    centre,
    inked,
    shifted,
    still,
    way,
)
from tests.roms.rig import LOST, PLAYING, WON

SPLASH = {(0, -3), (-2, -2), (2, -2), (-3, 0), (3, 0), (-2, 2), (2, 2), (0, 3)}
NOSES = {"right": "►", "left": "◄", "down": "▼", "up": "▲"}
NOSES |= {"up_right": "┐", "up_left": "┌", "down_right": "┘", "down_left": "└"}
SLANTED_TAILS = {"up_right": "╖", "up_left": "╓", "down_right": "╜", "down_left": "╙"}
EDGES = [(0, 24), (79, 24), (40, 0), (40, 48), (0, 0), (79, 0), (0, 48), (79, 48)]


def picture(game, ink):
    """The rows of a fish that crosses no edge."""
    places, lines = game.cells(ink), game.m.screen.lines[1:]
    columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*places, strict=True))
    return tuple("".join(lines[r][c] if (c, r) in places else " " for c in columns) for r in rows)


def pointing(game, ink):
    """The directions in which the fish's foremost cell is a nose that points that way."""
    screen = game.m.screen
    places, lines, found = inked(screen, ink), screen.lines[1:], []
    for facing, direction in FACINGS.items():
        ahead = places @ direction
        front, back = (
            "".join(lines[row][column] for column, row in places[ahead == end])
            for end in (ahead.max(), ahead.min())
        )
        if front == NOSES[facing] or (front, back) == ("◘", SLANTED_TAILS.get(facing)):
            found.append(facing)
    return found


def measure(game, ink, facing):
    """A fish's length along the way that it points, and its cells."""
    places, direction = inked(game.m.screen, ink), FACINGS[facing]
    return np.ptp(places @ direction) / np.hypot(*direction) + 1, len(places)


def test_f1_there_are_8_small_5_medium_and_3_large():
    assert [enemy["size"] for enemy in Game().enemies] == [SMALL] * 8 + [MEDIUM] * 5 + [LARGE] * 3


@pytest.mark.parametrize("counts", [(1, 0, 0), (0, 0, 32), (2, 3, 1), (20, 0, 12)])
def test_f1_the_settings_give_the_numbers(counts):
    game = Game(**dict(zip(("small", "medium", "large"), counts, strict=True)))
    sizes = [enemy["size"] for enemy in game.enemies]
    assert tuple(map(sizes.count, SIZES)) == counts
    assert [bool(game.cells(ink)) for ink in ENEMY_INKS] == list(map(bool, counts))


def test_f1_f2_six_pictures_and_only_the_player_has_stripes():
    game = still(1, 1, 1)
    pictures = {picture(game, ink) for ink in ENEMY_INKS}
    assert not any("▒" in "".join(rows) for rows in pictures)
    for size in SIZES:
        game.grow(size)
        pictures.add(picture(game, PLAYER_INK))
        assert "▒" in "".join(picture(game, PLAYER_INK))
    assert len(pictures) == 6


def test_f2_the_player_is_halfway_between_enemies_in_length_and_cells_in_every_direction():
    game, enemies = still(1, 1, 1), []
    for facing in FACINGS:
        for index, enemy in enumerate(game.enemies):
            enemy.put(60, 8 + 14 * index, facing)
        game.tick()
        enemies.append([measure(game, ink, facing) for ink in ENEMY_INKS])
    enemies = np.array(enemies)
    for size, key in itertools.product(SIZES, ARROWS):
        game.grow(size)
        game.press(key)
        lead = measure(game, PLAYER_INK, key) - enemies[:, size]
        assert (lead >= (1.5, 7)).all()
        if size != LARGE:
            share = lead / (enemies[:, size + 1] - enemies[:, size])
            assert ((share > 0.4) & (share < 0.6)).all()


@pytest.mark.parametrize("safe", [0, 7, 15, 20])
def test_f3_all_start_at_random_places_and_at_a_safe_distance(safe):
    starts, distances = set(), []
    for seed in range(25):
        game = Game(seed, small=11, medium=11, large=10, safe_distance=safe, speed_bound=0)
        places = np.array([enemy.cell for enemy in game.enemies])
        distances += list(np.hypot(*way(np.array(game.player.cell), places).T))
        starts.add(game.player.cell)
        game.tick()
        assert (game["state"], game["score"]) == (PLAYING, 0)
        assert len(set(map(tuple, places))) > 28
    assert len(starts) > 22 and safe < min(distances) < safe + 6


def test_f3_the_centre_is_the_middle_of_what_is_drawn():
    game = still(1, 1, 1)
    for fish, ink in zip([game.player, *game.enemies], [PLAYER_INK, *ENEMY_INKS], strict=True):
        assert np.abs(centre(inked(game.m.screen, ink)) - fish.cell).max() <= 0.5


@pytest.mark.parametrize("velocity", [(37, -11), (-256, 256), (0, 1), (-5, 0)])
def test_f4_an_enemy_moves_by_its_velocity(velocity):
    game = still(change_frequency=0)
    (enemy,) = game.enemies
    start, drawn = (enemy["x"], enemy["y"]), game.cells(ENEMY_INKS[SMALL])
    enemy["vx"], enemy["vy"] = velocity
    game.tick(20)
    x, y = (20 * speed for speed in velocity)
    assert enemy["x"] == (start[0] + x) % (COLUMNS * FINE)
    assert enemy["y"] == (start[1] + y) % (SEA_ROWS * FINE)
    assert game.cells(ENEMY_INKS[SMALL]) == shifted(drawn, x // FINE, y // FINE)


def courses(ticks, **settings):
    """The velocities of 32 enemies at each tick. They are moved back, so none is eaten."""
    game, history = Game(small=32, medium=0, large=0, **settings), []
    enemies = game.enemies
    game.player.put(20, 24)
    for tick in range(ticks):
        for enemy in enemies if tick % 20 == 0 else ():
            enemy.put(60, 24)
        game.tick()
        history.append([enemy.velocity for enemy in enemies])
    return np.array(history)


@pytest.mark.parametrize(
    ("frequency", "least", "most"), [(0, 0, 0), (20, 14, 26), (500, 470, 530), (1000, 998, 1000)]
)
def test_f4_change_frequency_is_the_chance_of_a_new_velocity(frequency, least, most):
    changed = np.diff(courses(150, change_frequency=frequency), axis=0).any(axis=2)
    assert least <= 1000 * changed.mean() <= most


@pytest.mark.parametrize("bound", [0, 1, 40, 256])
def test_f4_velocities_fill_speed_bound_and_stay_in_it(bound):
    speeds = courses(100, change_frequency=1000, speed_bound=bound).reshape(-1, 2)
    assert list(speeds.min(axis=0)) == [-bound] * 2 and list(speeds.max(axis=0)) == [bound] * 2
    assert len(set(map(tuple, np.sign(speeds)))) >= (4 if bound else 1)


@pytest.mark.parametrize("size", SIZES)
def test_f5_enemies_point_the_way_they_swim(size):
    game, seen = alone(size, change_frequency=1000), set()
    game["speed_bound"] = 40
    (enemy,) = game.enemies
    for _ in range(80):
        enemy.put(60, 24)
        game.tick()
        (facing,) = pointing(game, ENEMY_INKS[size])
        turn = np.angle(complex(*enemy.velocity) / complex(*FACINGS[facing]), deg=True)
        assert abs(turn) < 23 or enemy.velocity == (0, 0)
        seen.add(facing)
    assert seen == set(FACINGS)


def test_f6_the_player_stays_still_until_an_arrow_is_pressed():
    game = still()
    game.press("up")
    drawn = game.cells(PLAYER_INK)
    game.press("x", "space", "enter")
    game.wait(3000)
    assert game.cells(PLAYER_INK) == drawn


@pytest.mark.parametrize(("size", "step"), [(SMALL, 1), (MEDIUM, 3), (LARGE, 8)])
def test_f6_a_press_moves_step_size_cells_and_points_the_player(size, step):
    game = still(step_size=step)
    game.grow(size)
    for key, (across, down) in ARROWS.items():
        column, row = game.player.cell
        game.press(key)
        assert game.player.cell == (column + across * step, row + down * step)
        assert pointing(game, PLAYER_INK) == [key]


@pytest.mark.parametrize(("older", "newer"), list(itertools.permutations(ARROWS, 2)))
def test_f6_of_two_held_arrows_the_newer_wins_and_then_the_older_goes_on(older, newer):
    game = still()

    def goes(key, steps):
        start = np.array(game.player.cell)
        game.wait(300)
        assert tuple(game.player.cell - start) == tuple(np.multiply(ARROWS[key], steps))
        assert pointing(game, PLAYER_INK) == [key]

    game.m.hold(older)
    goes(older, 4)
    game.m.hold(newer)
    goes(newer, 4)
    game.m.release(newer)
    goes(older, 5)


def test_f6_a_long_step_jumps_over_nothing():
    game = still(2, 1, step_size=8)
    food, _, hunter = game.enemies
    food.put(20, 28)
    game.press("down")
    assert (game["score"], game.player.cell) == (1, (20, 32))
    hunter.put(20, 38)
    game.press("down")
    assert (game["state"], game.player.cell) == (LOST, (20, 35))


@pytest.mark.parametrize("key", ARROWS)
def test_f7_the_player_swims_round_the_world(key):
    game = still()
    game.press(key)
    drawn = game.cells(PLAYER_INK)
    for steps in range(1, COLUMNS + 1):
        game.press(key)
        assert game.cells(PLAYER_INK) == shifted(drawn, *np.multiply(ARROWS[key], steps))


@pytest.mark.parametrize("velocity", [(200, 0), (-200, 0), (0, 200), (0, -200), (256, 256)])
def test_f7_an_enemy_swims_over_each_edge_and_a_corner(velocity):
    game = still(change_frequency=0)
    (enemy,) = game.enemies
    drawn, start = game.cells(ENEMY_INKS[SMALL]), np.array(enemy.cell)
    place = -3 * np.sign(velocity) % SEA
    enemy.put(*map(int, place))
    enemy["vx"], enemy["vy"] = velocity
    for ticks in range(1, 11):
        game.tick()
        cell = (place + np.multiply(velocity, ticks) // FINE) % SEA
        assert enemy.cell == tuple(cell)
        assert game.cells(ENEMY_INKS[SMALL]) == shifted(drawn, *(cell - start))


@pytest.mark.parametrize("size", SIZES)
def test_f7_enemies_are_drawn_across_edges_and_corners(size):
    game = alone(size)
    (enemy,) = game.enemies
    status = game.m.screen.lines[0]
    for facing in FACINGS:
        enemy.put(60, 24, facing)
        game.tick()
        drawn = game.cells(ENEMY_INKS[size])
        for column, row in EDGES:
            enemy.put(column, row)
            game.tick()
            assert game.cells(ENEMY_INKS[size]) == shifted(drawn, column - 60, row - 24)
            assert game.m.screen.lines[0] == status


@pytest.mark.parametrize(("size", "end"), [(SMALL, WON), (LARGE, LOST)])
@pytest.mark.parametrize("place", EDGES)
def test_f7_fish_touch_across_each_edge_and_corner(place, size, end):
    game = alone(size)
    game.player.put(*place)
    game.enemies[0].put(
        *({0: -1, side - 1: 0}.get(at, at) for at, side in zip(place, SEA, strict=True))
    )
    game.tick()
    assert game["state"] == end


@pytest.mark.parametrize(("player", "enemy"), list(itertools.product(SIZES, SIZES)))
def test_f8_who_eats_whom(player, enemy):
    game = alone(enemy)
    game.grow(player)
    game.feed(*game.enemies)
    assert game["state"] == (WON if enemy <= player else LOST)
    assert bool(game.cells(ENEMY_INKS[enemy])) == (enemy > player)


def test_f8_a_larger_enemy_comes_first_even_if_the_meal_would_make_the_player_grow():
    game = still(2, 1, threshold_1=0)
    game.feed(*game.enemies)
    assert (game["state"], game["score"]) == (LOST, 0)


def test_f8_growing_into_food_eats_it_at_once():
    game = still(2, threshold_1=0)
    first, second = game.enemies
    second.put(21, 26)
    game.tick()
    assert game["score"] == 0
    game.feed(first)
    assert game["state"] == WON


@pytest.mark.parametrize(
    ("player", "key", "enemy", "facing", "place"),
    [
        (SMALL, "right", SMALL, "up", (20, 24)),
        (SMALL, "up", MEDIUM, "down_left", (0, 0)),
        (MEDIUM, "left", LARGE, "down", (79, 48)),
        (LARGE, "down", LARGE, "right", (1, 47)),
    ],
)
def test_f8_contact_is_exactly_a_shared_cell(player, key, enemy, facing, place):
    game = alone(enemy)
    game.grow(player)
    game.press(key)
    (fish,) = game.enemies
    fish.put(40, 10, facing)
    game.player.put(*place)
    game.tick()
    mine, its = game.cells(PLAYER_INK), game.cells(ENEMY_INKS[enemy])
    saved, reach = game.m.snapshot(), 4 + 2 * (player + enemy)  # one more than can touch
    for across, down in itertools.product(range(-reach, reach + 1), repeat=2):
        column, row = place[0] + across, place[1] + down
        game.m.restore(saved)
        fish.put(column, row)
        game.tick()
        assert (game["state"] != PLAYING) == bool(mine & shifted(its, column - 40, row - 10))


@pytest.mark.parametrize("points", [None, (0, 1000, 7)])
def test_f9_each_size_gives_its_points_and_the_score_shows_at_the_upper_right(points):
    names = ("points_small", "points_medium", "points_large")
    game = still(2, 1, 1, **dict(zip(names, points or (), strict=False)))
    assert game.m.screen.lines[0].endswith("SCORE 00000 ")
    game.grow(LARGE)
    total = game["score"]
    for enemy, worth in zip(game.enemies[1:], points or (1, 2, 3), strict=True):
        game.feed(enemy)
        total += worth
        assert game["score"] == total and game.m.screen.lines[0].endswith(f"SCORE {total:05} ")


def test_f10_the_player_grows_above_each_threshold_and_not_at_it():
    game, sizes = still(14), []
    for enemy in game.enemies[:13]:
        game.feed(enemy)
        sizes.append(game.player["size"])
    assert sizes == [SMALL] * 4 + [MEDIUM] * 8 + [LARGE]


def test_f10_one_meal_can_pass_both_thresholds():
    game = still(2, threshold_1=0, threshold_2=0)
    assert game.player["size"] == SMALL
    game.feed(game.enemies[0])
    assert game.player["size"] == LARGE


@pytest.mark.parametrize(
    ("settings", "blamed"),
    [
        ({}, None),
        ({"threshold_1": 7}, None),
        ({"threshold_1": 8}, "threshold_1"),
        ({"threshold_2": 17}, None),
        ({"threshold_2": 18}, "threshold_2"),
        ({"small": 0}, "threshold_1"),
        ({"medium": 0}, "threshold_2"),
        ({"large": 0, "threshold_2": 999}, None),
        ({"medium": 0, "large": 0, "points_small": 0}, None),
    ],
)
def test_f10_a_game_that_cannot_be_won_warns_and_plays(settings, blamed):
    game = Game(**settings)
    assert game["state"] == PLAYING
    if blamed:
        assert "cannot be won" in game.m.console and blamed in game.m.console
    else:
        assert game.m.console == ""


@pytest.mark.parametrize(("size", "words"), [(SMALL, "You Win"), (LARGE, "You Lose")])
@pytest.mark.parametrize("row", [0, 24, 25, 48])
def test_f11_the_end_shows_in_large_and_plain_letters_and_play_stops(size, words, row):
    game = alone(size)
    game.player.put(40, row)
    game.tick()
    drawn = game.cells(PLAYER_INK)
    game.feed(*game.enemies)
    last = game.m.screen
    on_panel = (last.attrs[1:] >> 4 == 0) & (last.chars[1:] == 219)
    assert words in last.lines[0] and on_panel.any(axis=1).sum() == 5
    assert drawn <= game.cells(PLAYER_INK, BITE_COLORS)
    assert words not in "".join(last.lines[1:])
    game["speed_bound"] = 256
    game.enemies[0]["vx"] = FINE
    game.press("left", "p")
    game.wait(3000)
    assert game.m.screen == last


def test_f11_the_fastest_win_is_kept():
    game = still()
    for seconds, best in ((5, 5), (9, 5), (2, 2)):
        game.wait(seconds * 1000)
        game.feed(*game.enemies)
        assert f"TIME {seconds} S" in game.m.screen.text
        assert f"BEST WIN {best} S" in game.m.screen.text
        game.wait(1100)
        game.press("space")
        game.sit_out(READY_MS)


@pytest.mark.parametrize(("size", "text"), [(SMALL, "+0"), (MEDIUM, "+1000"), (LARGE, "+27")])
def test_a_gulp_shows_a_splash_and_its_points_and_then_goes(size, text):
    game = still(2, 1, 1, points_small=0, points_medium=1000, points_large=27)
    game.grow(LARGE)
    drawn, food = game.cells(PLAYER_INK), game.enemies[1 + size]
    food.put(26, 24)
    game.tick()
    assert text in game.m.screen.lines[1 + 20] and game.cells(PLAYER_INK) == drawn
    points = {(20 - len(text) // 2 + index, 20) for index in range(len(text))}
    assert game.cells(MARK_INK) == points | shifted(SPLASH, 26, 24) - drawn
    game.tick(MARK_TICKS - 1)
    assert text in game.m.screen.text
    game.tick()
    assert not game.cells(MARK_INK) and game.cells(PLAYER_INK) == drawn


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("key", ARROWS)
@pytest.mark.parametrize("place", [(20, 24), (4, 1)])
def test_the_points_stay_readable_beside_a_player_that_swims_on(size, key, place):
    game = still(2, points_small=1000, threshold_1=2000, threshold_2=4000)
    game.grow(size)
    game.player.put(*place)
    game.press(key)
    game.feed(game.enemies[0])
    for _ in range(8):
        assert "+1000" in game.m.screen.text
        assert game.cells(PLAYER_INK) == set(map(tuple, game.player.cells))
        game.press(key)
        game.tick(3)


def test_the_points_avoid_another_fish():
    game = still(1, 0, 1)
    food, hunter = game.enemies
    hunter.put(20, 18, "right")
    game.tick()
    drawn = game.cells(ENEMY_INKS[LARGE])
    game.feed(food)
    assert "+1" in game.m.screen.text and game.cells(ENEMY_INKS[LARGE]) == drawn


def test_of_a_fatal_touch_only_the_x_covers_a_fish():
    game = alone(LARGE, arcade=1)
    hunter = game.enemies[0]
    hunter.put(26, 24, "left")
    game.tick()
    both = {*map(tuple, game.player.cells), *map(tuple, hunter.cells)}
    assert game.cells(PLAYER_INK, ENEMY_INKS[LARGE]) == both - {game.bite()}
    assert game.cells(MARK_INK) == shifted(SPLASH, *game.bite()) - both != set()


def test_the_fatal_touch_is_marked_and_the_panel_never_covers_it():
    game = still(arcade=1)
    game.grow(LARGE)
    game.press("up")
    game["lives"] = 1
    saved, jellyfish = game.m.snapshot(), game.enemies[-1]
    for row, side in itertools.product(range(SEA_ROWS), (-7, 8)):
        game.m.restore(saved)
        game.player.put(40, row)
        jellyfish.put(39 + (side > 0), row + side)
        game.tick()
        assert game["state"] == LOST
        for fish in (game.player, jellyfish):
            assert game.bite() in map(tuple, fish.cells)
            assert ord(" ") not in game.m.screen.chars[1:][tuple(fish.cells.T[::-1])]
