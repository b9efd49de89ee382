"""Snake's own rules, S1 to S11. docs/games/snake.md has them in order."""

import re
from itertools import combinations, pairwise

import pytest

from tests.roms.rig import LOST, MS, PAUSED, PLAYING, WON
from tests.roms.snake_player import (
    COLUMNS,
    DIGITS,
    DOWN,
    KEYS,
    LEFT,
    LETTERS,
    LEVELS,
    RIGHT,
    ROWS,
    UP,
    Bot,
    Game,
    at,
    find,
)


@pytest.fixture
def game():
    game = Game()
    game.hide_digit()
    return game


def time_letters(game, count):
    """Circle, and note what comes and goes: (milliseconds since the last change, letters shown)."""
    changes, shown, since = [], [], 0
    while len(changes) < count:
        game.circle(100)
        since += 100
        assert since < 31_000 and game["state"] == PLAYING
        if (now := game.find(LETTERS)) != shown:
            changes.append((since, [game.field[position] for position in now]))
            shown, since = now, 0
    return changes


def test_s1_the_field_the_status_and_the_snake():
    screen = Game().m.screen
    status, *field = screen.lines
    assert (screen.columns, screen.rows) == (40, 24)
    assert re.search(r"LEVEL 1 +SCORE 0+ ", status) and "*" not in status
    assert field[0] == field[-1] == "*" * 40
    assert all(row[0] == row[-1] == "*" for row in field)
    assert sorted("".join(row[1:-1] for row in field[1:-1]).replace(" ", "")) == list("1Sss")
    assert "ssS" in screen.text


@pytest.mark.parametrize("step_ms", [None, 40, 133, 2000])
def test_s2_the_pace_is_constant(step_ms):
    game = Game(step_ms=step_ms) if step_ms else Game()
    game.hide_digit()
    start = game.head
    times = [game.step() for _ in range(4)]
    assert game.head == start + 4
    for before, after in pairwise(times):
        assert (after - before) / MS == pytest.approx(step_ms or 150, abs=1)


@pytest.mark.parametrize("keys", ["ijkl", "IJKL", ("up", "left", "down", "right")])
def test_s3_keys_steer(game, keys):
    for key, direction in zip(keys, (UP, LEFT, DOWN, RIGHT), strict=True):
        game.press(key)
        assert game.moves(2) == [direction] * 2


def test_s3_three_turns_are_queued_and_a_fourth_is_dropped(game):
    game.press("i", "l", "k", "l")
    assert game.moves(5) == [UP, RIGHT, DOWN, DOWN, DOWN]


def test_s3_a_key_that_changes_nothing_takes_no_place_in_the_queue(game):
    game.press("l", "right", "i", "i", "up", "j", "j", "i")
    assert game.moves(4) == [UP, LEFT, UP, UP]


def test_s3_a_quick_u_turn_is_not_a_reversal(game):
    game.press("i", "j")
    assert game.moves(3) == [UP, LEFT, LEFT]


@pytest.mark.parametrize("length", [1, 2, 3, 8])
def test_s4_reversing_kills_at_any_length(game, length):
    game.put_snake([at(12, 20 - index) for index in range(length)], RIGHT)
    game.press("j")
    game.step()
    assert (game["state"], game.head) == (LOST, at(12, 20))
    assert "TURNED BACK" in game.m.screen.text


@pytest.mark.parametrize(
    ("direction", "last"),
    [(UP, at(2, 20)), (DOWN, at(22, 20)), (LEFT, at(12, 1)), (RIGHT, at(12, 38))],
)
def test_s4_the_border_kills(game, direction, last):
    game.put_snake([last - direction * index for index in (1, 2, 3)], direction)
    game.step()
    assert game["state"] == PLAYING
    game.step()
    assert (game["state"], game.head) == (LOST, last)


def test_s4_an_obstacle_kills():
    game = Game(start_level=2)
    game.hide_digit()
    game.put_snake([at(9, 20), at(10, 20), at(11, 20)], UP)
    game.step(2)
    assert (game["state"], game.head) == (LOST, at(8, 20))
    assert "HIT A WALL" in game.m.screen.text


@pytest.mark.parametrize(("length", "state"), [(4, PLAYING), (5, LOST)])
def test_s4_the_body_kills_but_the_cell_that_the_tail_leaves_is_free(game, length, state):
    game.put_snake([at(12, 20 - index) for index in range(length)], RIGHT)
    game.press("i", "j", "k")
    game.step(3)
    assert game["state"] == state
    assert len(game.find("Ss")) == length


def test_s5_digits_come_in_order_on_free_cells_and_each_adds_one():
    game = Game(seed=3, step_ms=60, start_level=3)
    walls = find(game.field, "*")
    bot, seen = Bot(game.m, avoid=LETTERS), {}
    while "CLEAR" not in bot.frame().text:
        field = game.field
        (position,) = find(field, DIGITS)
        assert seen.setdefault(field[position], position) == position
        assert game.length == 2 + int(field[position])
        assert find(field, "*") == walls
    assert "".join(seen) == DIGITS
    assert len(game.find("Ss")) == 12


def test_s5_digits_fall_all_over_the_field():
    places = [divmod(Game(seed=seed).field.index("1"), COLUMNS) for seed in range(30)]
    assert len({(row > 12, column > 19) for row, column in places}) == 4
    assert len(set(places)) > 25


def test_s6_nine_wins_the_level_and_the_next_is_a_tenth_faster(game):
    game.eat("9")
    assert (game["state"], game["level"]) == (PAUSED, 1)
    game.wait(1000)
    assert game["state"] == PAUSED
    game.next_level()
    assert (game["level"], game.length, len(find(game.field, "1"))) == (2, 3, 1)
    assert "LEVEL 2" in game.m.screen.lines[0]
    assert game.step_ms() == pytest.approx(150 / 1.1, abs=0.3)


def test_s6_turns_typed_before_the_nine_do_not_carry_over_to_the_next_level(game):
    game.put_digit(game.head + UP, "9")
    game.press("i", "j", "k")
    game.step()
    game.next_level()
    assert game.moves(2) == [RIGHT, RIGHT]


def test_s7_the_levels_differ_and_the_first_is_empty():
    walls = [set(find(Game(start_level=n + 1).field, "*")) for n in range(LEVELS)]
    assert len(walls[0]) == 2 * (COLUMNS + ROWS - 3)
    assert all(walls[0] <= level for level in walls)
    assert all(len(one ^ other) >= 20 for one, other in combinations(walls, 2))


@pytest.mark.parametrize("level", range(1, LEVELS + 1))
def test_s7_free_cells_are_connected_with_no_dead_end(level):
    field = Game(start_level=level).field
    free = {position for position in range(COLUMNS, len(field)) if field[position] != "*"}
    # Every cell is in a free square of two by two, where a snake can turn, and such squares
    # join up side by side: so there is no passage of one cell's width to be trapped behind.
    square = (0, RIGHT, DOWN, RIGHT + DOWN)
    corners = {cell for cell in free if all(cell + offset in free for offset in square)}
    reached = edge = {min(corners)}
    while edge := {cell + step for cell in edge for step in KEYS} & corners - reached:
        reached = reached | edge
    assert {corner + offset for corner in reached for offset in square} == free
    head = field.index("S")
    assert "*" not in field[head : head + 31], "a run of 30 cells"


@pytest.mark.parametrize("level", [3, LEVELS])
def test_s7_start_level_has_that_levels_speed(level):
    game = Game(start_level=level)
    assert game["level"] == level
    assert game.step_ms() == pytest.approx(150 / 1.1 ** (level - 1), abs=0.3)


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2026))])
def test_s7_a_bot_that_sees_only_the_screen_wins_every_level(seed):
    game = Game(seed=seed)
    bot = Bot(game.m, goals=DIGITS + LETTERS)
    for level in range(2, LEVELS + 1):
        bot.play_until(f"LEVEL {level} ")
    bot.play_until("YOU WIN")
    assert (game["state"], game["level"]) == (WON, LEVELS)


def test_s8_letters_come_after_20_to_30_seconds_and_stay_for_5():
    game = Game(seed=5)
    game.hide_digit()
    # Four long, it fills its circle, so no letter can appear in its way.
    game.put_snake([at(12, 20 - index) for index in range(4)], RIGHT)
    changes = time_letters(game, 28)
    waits, lives = changes[::2], changes[1::2]
    assert all(19_900 <= ms <= 30_100 and len(shown) == 1 for ms, shown in waits)
    assert all(4_900 <= ms <= 5_100 and not shown for ms, shown in lives)
    assert max(waits)[0] - min(waits)[0] > 5000
    assert {shown[0] for _, shown in waits} == set(LETTERS)


def steps_to(field, direction):
    """The length of the shortest way to each free cell."""
    head = field.index("S")
    steps, queue = {head: 0}, [head]
    for cell in queue:
        for near in (cell + step for step in KEYS):
            if near not in steps and field[near] == " " and near != head - direction:
                steps[near] = steps[cell] + 1
                queue.append(near)
    return steps


@pytest.mark.parametrize(
    ("level", "step_ms", "letter", "most"),
    [(1, 150, "X", 16), (6, 150, "D", 13), (8, 150, "I", 48), (7, 40, "X", 110), (1, 2000, "D", 1)],
)
def test_s8_a_letter_can_be_reached_in_half_its_life(level, step_ms, letter, most):
    game = Game(start_level=level, step_ms=step_ms)
    game.eat(letter)
    steps, places = steps_to(game.field, RIGHT), []
    for _ in range(60):
        game.m.call("offer_letter")
        places += [game["letter_position"]]
        game.m.call("remove_letter")
    ways = sorted(steps[position] for position in places)
    farthest = min(most, max(steps.values()))
    assert min(most, 4) <= ways[0] and 0.8 * farthest <= ways[-1] <= most
    assert len(set(places)) > min(most, 30)


@pytest.mark.parametrize("open_ahead", [False, True])
def test_s8_no_letter_comes_behind_a_wall_or_behind_a_lone_head(game, open_ahead):
    head = at(15, 20)
    game.put_snake([head], RIGHT)
    game.fill(but=[head + LEFT, head + 2 * UP, *[head + RIGHT] * open_ahead])
    game["letter_clock"] = 1
    game.wait(50)
    assert game.find(LETTERS) == [head + RIGHT] * open_ahead
    assert open_ahead or game["letter_clock"] > 19_900 * MS


def test_s8_the_next_wait_starts_when_a_letter_is_eaten(game):
    game.circle(15_000)
    game.press("l" if game["direction"] % COLUMNS == 0 else "k")
    game.step(3)
    game.eat("X")
    ((ms, _),) = time_letters(game, 1)
    assert 19_900 <= ms <= 30_100


def test_s8_the_wait_runs_on_across_levels_and_stands_still_in_pauses(game):
    game["letter_clock"] = 1150 * MS
    game.eat("9")
    game.next_level()
    game.press("p")
    game.wait(10_000)
    game.press("p")
    assert game.wait_for(lambda: game.find(LETTERS), 2000, 10) == pytest.approx(1000, abs=40)


@pytest.mark.parametrize(
    ("letters", "step_ms", "label"),
    [("I", 100, "FAST"), ("D", 300, "SLOW"), ("ID", 300, "SLOW"), ("DII", 100, "FAST")],
)
def test_s9_i_and_d_change_the_speed_and_the_later_wins(game, letters, step_ms, label):
    for letter in letters:
        game.eat(letter)
    assert game.step_ms() == pytest.approx(step_ms, abs=0.3)
    assert label in game.m.screen.lines[0]
    assert game.length == 3


@pytest.mark.parametrize("seed", range(8))
def test_s9_w_warps_the_head_and_the_body_follows(seed):
    game = Game(seed=seed, start_level=LEVELS)
    before = game.head
    game.eat("W")
    head = game.head
    assert head != before + RIGHT
    assert game.field[head : head + 13] == "S" + " " * 12
    assert find(game.field, "s") == [before - 1, before]
    game.step()
    assert set(find(game.field, "s")) == {before, head}
    game.step()
    assert game.field[head : head + 3] == "ssS" and game.length == 3


@pytest.mark.parametrize(("gap", "warps"), [(4, True), (3, False)])
def test_s9_w_needs_three_free_cells_ahead(game, gap, warps):
    game.fill(but=[at(3 + row, 30) for row in range(gap)])
    game.put_snake([at(15, 20)], DOWN)
    game.eat("W")
    assert game.head == (at(3, 30) if warps else at(16, 20))


def test_s9_x_shortens_the_snake_but_leaves_the_head(game):
    for length in (2, 1, 1):
        game.eat("X")
        assert game.length == length
    assert game.moves(2) == [RIGHT, RIGHT]
    game.eat("1")
    assert "sS" in game.field and game.length == 2


def test_s9_effects_and_letters_end_with_the_level(game):
    game.eat("D")
    game.put_letter(at(3, 3), "W")
    game.eat("9")
    game.next_level()
    assert not find(game.field, LETTERS) and "SLOW" not in game.m.screen.text
    assert game["letter_clock"] > 19_900 * MS
    assert game.step_ms() == pytest.approx(150 / 1.1, abs=0.3)


def test_s10_digits_and_letters_score(game):
    for thing, score in (("1", 10), ("2", 30), ("X", 80), ("I", 130), ("D", 180), ("W", 230)):
        game.eat(thing)
        assert game["score"] == score
        assert f"SCORE {score:05}" in game.m.screen.lines[0]


def test_s10_the_bonus_is_larger_for_a_faster_win():
    bonuses = []
    for steps in (1, 5, 20):
        game = Game()
        game.hide_digit()
        game.step(steps)
        game.eat("9")
        bonuses.append(game["score"] - 90)
        assert f"BONUS {bonuses[-1]} " in game.m.screen.text
    assert bonuses[0] > bonuses[1] > bonuses[2] > 0


def test_s10_the_best_score_outlives_a_game(game):
    game.eat("5")
    game.wait(10_000)
    game.press("space")
    game.eat("1")
    assert re.search("SCORE 00010 .* BEST 00050", game.m.screen.lines[0])


@pytest.mark.parametrize("row", range(2, 23, 2))
@pytest.mark.parametrize("upright", [False, True])
def test_s11_the_last_screen_shows_the_snake_where_it_died(game, row, upright):
    behind = (DOWN if row <= 12 else UP) if upright else LEFT
    snake = [at(row, 38) + behind * index for index in range(11)]
    game.put_snake(snake, RIGHT)
    game.step()
    game.wait(5000)
    assert game["state"] == LOST
    assert "".join(game.field[position] for position in snake) == "S" + "s" * 10
    assert "GAME OVER: YOU HIT A WALL" in game.field and "SPACE: PLAY AGAIN" in game.field
    assert game.field[at(1, 0) : at(2, 0)] == game.field[at(23, 0) :] == "*" * COLUMNS
