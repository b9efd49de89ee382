"""Rules C11 to C16: arcade mode. docs/games/centipede.md has them in order."""

from itertools import pairwise

import pytest

from tests.roms.centipede.scenes import (
    DOWN,
    HEADS,
    LEFT,
    RIGHT,
    TOP,
    UP,
    VISITORS,
    WIDTH,
    Game,
    cell_at,
    empty_game,
    position,
    still_game,
    straight,
    symbol,
)
from tests.roms.rig import LOST, PAUSED, PLAYING, WON


def visit(game, name):
    """Let a visitor come, and return the cells that the screen shows it in until it has gone."""
    game.put_visitor(name, None, clock=1)
    path = []
    for _ in range(1000):
        game.tick()
        if not game[name]:
            return path
        (cell,) = game.find(VISITORS[name])
        if [cell] != path[-1:]:
            path.append(cell)
    raise AssertionError(f"the {name} never left")


def hide_player(game):
    """On the top row only the flea can reach it, and only in one column."""
    game.put_player((1, TOP))


def test_c11_hits_score():
    game = still_game()
    game.put_centipede(straight((10, 20), 4))
    game.put_mushroom((3, 3))
    for cell, score in [((3, 3), 1), ((8, 20), 11), ((10, 20), 111), ((7, 20), 211), ((1, 1), 211)]:
        game.shoot(cell)
        assert game["score"] == score and f"SCORE {score:05}" in game.m.screen.text


def test_c11_every_mushroom_left_scores_damaged_or_not():
    game = empty_game(arcade=1)
    for health in (1, 2, 3, 4):
        game.put_mushroom((health, 9), health, poisoned=health == 2)
    game.clear_level()
    assert game["score"] == 100 + 5 * 5 and "BONUS 25" in game.m.screen.text


def test_c12_the_player_moves_within_the_bottom_six_rows():
    game = still_game()
    game.press(*["up"] * 9)
    assert game.find("▲") == [(12, 5)]
    game.press("space")
    assert game.find("↑") == [(12, 6)]
    game.press(*["down"] * 9)
    assert game.find("▲") == [(12, 0)]


@pytest.mark.parametrize(
    ("key", "cell"), [("left", (4, 3)), ("right", (6, 3)), ("up", (5, 4)), ("down", (5, 2))]
)
def test_c12_a_mushroom_blocks_the_way(key, cell):
    game = still_game()
    game.put_player((5, 3))
    game.put_mushroom(cell, health=1)
    game.press(key)
    assert game.player == (5, 3)


@pytest.mark.parametrize("seed", range(4))
def test_c13_the_spider_bounces_about_the_bottom_rows_and_eats(seed):
    game = still_game(seed=seed)
    hide_player(game)
    planted = {(x, y) for x in range(WIDTH) for y in range(1, 9)}
    for cell in planted:
        game.put_mushroom(cell)
    path = visit(game, "spider")
    assert {x for x, _ in path} == set(range(WIDTH)) and {y for _, y in path} == set(range(8))
    assert all(abs(a[0] - b[0]) <= 1 and abs(a[1] - b[1]) == 1 for a, b in pairwise(path))
    assert set(game.find("♠")) == planted - set(path)


@pytest.mark.parametrize("name", ["spider", "flea"])
def test_c13_c14_walking_into_a_visitor_kills(name):
    game = still_game()
    game.put_visitor(name, (13, 0))
    game.press("right")
    assert (game["state"], game["lives"]) == (PAUSED, 2)


@pytest.mark.parametrize("name", ["spider", "flea"])
def test_c13_c14_a_visitor_that_reaches_the_player_kills(name):
    game = still_game()
    hide_player(game)
    game.put_visitor(name, (12, 7), clock=1)
    saved = game.m.snapshot()
    game.ticks_until(lambda: cell_at(game[name])[1] == 2, 100)
    cell = cell_at(game[name])
    game.m.restore(saved)
    game.put_player(cell)
    game.ticks_until(lambda: game["lives"] == 2, 100)
    assert cell_at(game[name]) == cell


def test_c14_the_flea_falls_and_leaves_mushrooms_on_empty_inner_cells():
    game = still_game()
    game.put_player((0, 0))
    game.put_centipede([(5, y) for y in range(10, 20)])
    for y in range(20, 30):
        game.put_mushroom((5, y), health=2)
    counts = []
    for _ in range(40):
        game.put_visitor("flea", (5, TOP), clock=1)
        game.tick(4 * 41)
        counts.append(len(game.mushrooms()))
    assert 10 < counts[0] < 28
    assert game.mushrooms() == {
        (5, y): 2 if 20 <= y < 30 else 4 for y in [*range(1, 10), *range(20, TOP)]
    }
    path = visit(game, "flea")
    assert path == [(path[0][0], y) for y in range(TOP, -1, -1)]


@pytest.mark.parametrize("seed", range(4))
def test_c15_the_scorpion_crosses_and_poisons_its_row(seed):
    game = Game(seed, mushrooms=950)
    game.freeze_centipedes()
    for name in VISITORS:
        game.put_visitor(name, None)
    game.tick()
    healthy = game.colors((0, 1))
    path = visit(game, "scorpion")
    assert sorted(path) == [(x, path[0][1]) for x in range(WIDTH)]
    assert [cell for cell in game.find("♠") if game.colors(cell) != healthy] == sorted(path)


@pytest.mark.parametrize("vertical", [UP, DOWN])
@pytest.mark.parametrize(
    ("x", "heading", "other"), [(5, RIGHT, 4), (5, LEFT, 6), (0, RIGHT, 1), (24, LEFT, 23)]
)
def test_c15_poison_sends_a_centipede_down_a_zig_zag_through_anything(x, heading, other, vertical):
    game = empty_game(arcade=1)
    game.put_centipede([(x, 9)], heading, vertical)
    game.put_mushroom((x + heading, 9), poisoned=True)
    for y in range(2, 9):
        game.put_mushroom((x, y))
        game.put_mushroom((other, y), poisoned=y == 4)
    path = []
    for _ in range(17):
        game.step()
        path += game.find(HEADS)
    columns = [x, other, other, x] * 5
    assert path == [(columns[step], 8 - step // 2) for step in range(17)]
    game.step(3)
    assert game.find(HEADS) == [(x + 3 * (other - x), 0)]


def test_c15_the_body_follows_a_dive_and_all_go_on_as_usual_from_the_bottom():
    game = empty_game(arcade=1)
    path = straight((3, 3), 3)
    game.put_centipede(path)
    game.put_mushroom((4, 3), poisoned=True)
    dive = [(3, 2), (2, 2), (2, 1), (3, 1), (3, 0)]
    for head in [*dive, (2, 0), (1, 0), (0, 0), (0, 1), (1, 1), (2, 1), (3, 1), (4, 1)]:
        path.insert(0, head)
        game.step()
        assert game.centipedes() == [path[:3]]


def test_c15_shooting_a_diving_head_ends_the_dive():
    game = empty_game(arcade=1)
    game.put_centipede(straight((10, 20), 2))
    game.put_mushroom((11, 20), poisoned=True)
    game.step(3)
    game.shoot((9, 18))
    game.step(4)
    assert game.centipedes() == [[(5, 19)]]


def test_c15_poison_lasts_as_long_as_its_mushroom():
    game = still_game()
    game.put_mushroom((5, 5), health=2, poisoned=True)
    game.tick()
    poisoned = game.colors((5, 5))
    game.shoot((5, 5))
    game.tick(symbol("BURST_TICKS"))
    assert (game.things[5, 5], game.colors((5, 5))) == ("•", poisoned)
    game.shoot((5, 5))
    game.put_centipede([(4, 5)])
    game.step(2)
    assert game.centipedes()[1] == [(6, 5)]


@pytest.mark.parametrize(("name", "points"), [("spider", 300), ("flea", 200), ("scorpion", 500)])
def test_c15_a_visitor_can_be_shot(name, points):
    game = still_game()
    game.put_visitor(name, (5, 7))
    game.put_mushroom((5, 7))
    game.shoot((5, 7))
    assert (game["score"], game.things[5, 7], game[name]) == (points, "♠", 0)


@pytest.mark.parametrize("phase", range(1, 5))
def test_c6_c15_a_bullet_never_passes_a_falling_flea(phase):
    game = still_game()
    game.put_visitor("flea", (12, 30), clock=phase)
    game.press("space")
    game.tick(30)
    assert game["score"] == 200


@pytest.mark.parametrize("seed", range(6))
def test_c15_each_visitor_comes_within_30_seconds_even_if_lives_are_lost(seed):
    game = Game(seed)
    seen, deaths = set(), 0
    for tenth in range(300):
        deaths += 3 - game["lives"]
        game["lives"] = 3
        if tenth in (30, 70):
            game.put_centipede([game.player] * 2)
        game.tick(5)
        seen |= set(game.things.values())
    assert seen >= set(VISITORS.values()) and deaths >= 2


def test_the_earlier_thing_is_drawn_over_the_later():
    game, cell = still_game(), (5, 20)
    game.put_mushroom(cell)
    for thing, put in [
        ("○", lambda: game.put_centipede(straight((6, 20), 2))),
        ("◄", lambda: game.put_centipede([cell], LEFT)),
        ("§", lambda: game.put_visitor("scorpion", cell)),
        ("¥", lambda: game.put_visitor("flea", cell)),
        ("Ω", lambda: game.put_visitor("spider", cell)),
        ("↑", lambda: game.m.write_word("bullet", position(cell))),
        ("▲", lambda: game.put_player(cell)),
    ]:
        put()
        game.m.call("redraw_scene")
        game.m.call("draw")  # with no tick, in which the bullet would hit
        assert game.things[cell] == thing


def test_c16_five_levels_bring_more_centipedes_and_then_the_win():
    game = Game(length=7, mushrooms=3)
    levels = []
    for level in range(1, 6):
        game.rest()
        game.get_ready()
        assert game["level"] == level and f"LEVEL {level}" in game.m.screen.text
        lengths = [len(cells) for cells in game.centipedes()]
        levels.append((lengths, len(game.find("◙")), len(game.mushrooms())))
        game.clear_level()
        assert game["state"] == (PAUSED if level < 5 else WON)
    assert "WINNER" in game.m.screen.text
    assert levels == [
        ([7], 0, 3),
        ([13, 6], 3, 45),
        ([14, 8, 3], 3, 50),
        ([15, 8, 4, 1], 6, 55),
        ([17, 10, 6, 3, 1], 11, 60),
    ]


def test_c16_the_settings_govern_the_first_level_played():
    game = Game(start_level=5, length=25, mushrooms=7)
    assert [len(cells) for cells in game.centipedes()] == [25, 10, 6, 3, 1]
    assert (game["level"], len(game.mushrooms())) == (5, 7)


def test_c16_an_armored_segment_takes_two_hits():
    game = empty_game(arcade=1)
    game.put_centipede(straight((10, 20), 3), armored=[1])
    seen = []
    for cell in [(0, 5), (9, 20), (9, 20)]:
        game.shoot(cell)
        seen.append((game.things[9, 20], len(game.centipedes())))
    assert seen == [("◙", 1), ("○", 1), ("♠", 2)]


def test_c9_c16_in_a_shared_cell_armor_saves_only_its_own_segment():
    game = empty_game(arcade=1)
    game.put_centipede(straight((11, 20), 2), armored=[1])
    game.put_centipede([(10, 20)], LEFT)
    game.shoot((10, 20))
    assert game.centipedes() == [straight((11, 20), 2)]
    assert (game.things[10, 20], game.mushrooms()) == ("○", {(10, 20): 4})


def test_c16_a_lost_life_restarts_the_centipedes_and_keeps_the_mushrooms():
    game = Game(start_level=2, length=9)
    start = game.centipedes()
    for lives in (2, 1):
        game.shoot(start[0][3])
        game.step(9)
        game.get_caught()
        mushrooms = game.mushrooms()
        assert (game["state"], game.m.screen.text.count("♥")) == (PAUSED, lives)
        game.rest()
        assert (game.centipedes(), game.mushrooms()) == (start, mushrooms)
        assert (game["state"], game["level"], game.find("¥")) == (PLAYING, 2, [])
        game.get_ready()
    game.get_caught()
    assert game["state"] == LOST and "LOSER" in game.m.screen.text


def test_c16_the_last_kill_clears_the_level_before_a_touch_in_the_same_tick():
    game = empty_game(arcade=1)
    game.put_visitor("flea", (12, 1), clock=1)
    game.clear_level()
    game.rest()
    assert (game["lives"], game["level"]) == (3, 2)
