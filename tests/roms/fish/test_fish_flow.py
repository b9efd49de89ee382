"""The rules that all games share, A1 to A7, as Fish World keeps them; bots; and key-mashing."""

import random
import shutil

import numpy as np
import pytest

from roms import FOLDER
from tests.roms.fish.player import (
    ARROWS,
    BITE_COLORS,
    COLUMNS,
    ENEMY_INKS,
    FINE,
    LARGE,
    MARK_INK,
    PLAYER_CELLS,
    PLAYER_INK,
    READY_MS,
    SEA_ROWS,
    SIZES,
    SMALL,
    TICK,
    Bot,
    Game,
    alone,
    fish_rom,
    still,
)
from tests.roms.rig import LOST, MS, PAUSED, PLAYING, TITLE, WON
from tick32 import AssemblyError, Machine, load_rom

SCENES = {"title": TITLE, "play": PLAYING, "pause": PAUSED, "lost": LOST, "won": WON}
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))]
RANGES = {
    "small": (0, 32),
    "medium": (0, 32),
    "large": (0, 32),
    "safe_distance": (0, 20),
    "change_frequency": (0, 1000),
    "speed_bound": (0, 256),
    "step_size": (1, 8),
    "points_small": (0, 1000),
    "points_medium": (0, 1000),
    "points_large": (0, 1000),
    "threshold_1": (0, 1000000),
    "threshold_2": (0, 1000000),
    "arcade": (0, 1),
    "start_level": (1, 5),
}


def reach(scene):
    if scene == "title":
        return Game(start=False)
    game = alone(LARGE if scene == "lost" else SMALL)
    if scene == "pause":
        game.press("p")
    elif scene != "play":
        game.enemies[0].put(*game.player.cell)
        game.tick()
    return game


def test_a1_the_cpu_is_idle_in_the_busiest_default_scene():
    """The largest player with two keys held, and all sixteen at full speed just beside it."""
    game = Game()
    game.grow(LARGE)
    game.m.hold("up")
    game.m.hold("right")
    game.wait(10)
    cycles, idle = game.m.cycles, game.m.idle_cycles
    enemies = game.enemies
    for _ in range(200):
        game.player.put(20, 24)
        for index, enemy in enumerate(enemies):
            enemy["x"] = 34 * FINE + (enemy["x"] + index) % (2 * FINE)
            enemy["y"] = (14 + index) * FINE + enemy["y"] % FINE
            enemy["vx"] = enemy["vy"] = 40
        game.m.run(cycles=TICK)
    assert game["state"] == PLAYING and all(enemy["picture"] for enemy in enemies)
    assert (game.m.idle_cycles - idle) / (game.m.cycles - cycles) > 0.9


@pytest.mark.parametrize(("bit", "swims", "pauses"), [(7, False, True), (11, True, False)])
def test_a1_the_pace_and_the_keys_come_from_interrupts(bit, swims, pauses):
    game = Game()
    before = game.cells(*ENEMY_INKS)
    game.m.csrs["mie"] &= ~(1 << bit)
    game.wait(500)
    after = game.cells(*ENEMY_INKS)
    game.press("p")
    assert (after != before, game["state"] == PAUSED) == (swims, pauses)


def test_a1_a7_a_tick_is_20_ms_with_no_drift_when_the_clock_passes_32_bits():
    game = Game(start=False, speed_bound=0)
    game.m.run(until=2**32 - 10_000 * MS)
    game.press("space")
    game.sit_out(READY_MS)
    before = game["play_ticks"]
    game.wait(30_000)
    assert game["play_ticks"] - before == 1500


def test_a2_the_title_shows_the_keys_and_waits_for_space():
    game = Game(start=False)
    title = game.m.screen
    for words in ("FISH WORLD", "ARROWS", "P PAUSE", "Q QUIT", "SPACE", "SCORE", "A: ARCADE"):
        assert words in title.text
    game.press("p", "up", "enter")
    game.wait(3000)
    assert (game["state"], game.m.screen) == (TITLE, title)


@pytest.mark.parametrize("key", "pP")
def test_a2_p_pauses_with_the_sea_in_view_and_resumes(key):
    game = Game()
    game.tick(30)
    playing = game.m.screen
    game.press(key, "left", "space")
    game.tick(50)
    assert game["state"] == PAUSED and "PAUSED" in game.m.screen.lines[0]
    assert game.m.screen.lines[1:] == playing.lines[1:]
    game.press(key)
    assert (game["state"], game.m.screen) == (PLAYING, playing)


@pytest.mark.parametrize("key", "qQ")
@pytest.mark.parametrize("scene", SCENES)
def test_a2_a3_state_tells_the_scene_and_q_always_exits_with_0(scene, key):
    game = reach(scene)
    assert game["state"] == SCENES[scene]
    game.m.press(key)
    stop = game.wait(20)
    assert (stop.reason, stop.exit_code) == ("exit", 0)


@pytest.mark.parametrize("scene", ["lost", "won"])
def test_a2_space_plays_again_from_one_second_after_the_end(scene):
    game = reach(scene)
    game.wait(970)
    game.press("space")
    game.wait(30)
    assert game["state"] == SCENES[scene]
    game.press("space")
    game.sit_out(READY_MS)
    assert (game["state"], game["score"], game.player["size"]) == (PLAYING, 0, SMALL)
    assert game.cells(*ENEMY_INKS) and "You" not in game.m.screen.text


@pytest.mark.parametrize("seed", range(4))
def test_a_game_shows_the_sea_and_points_out_the_player_before_anything_moves(seed):
    game = Game(seed, start=False)
    game.press("space")
    first = game.m.screen
    column, row = game.player.cell
    assert first.lines[1 + row - 7][column - 1 : column + 2] == "YOU" and "GET READY" in first.text
    assert len(game.cells(PLAYER_INK)) == PLAYER_CELLS[SMALL] and game.cells(*ENEMY_INKS)
    game.m.hold("left")
    game.wait(READY_MS - 40)
    assert (game["state"], game.m.screen) == (PAUSED, first)
    game.wait(120)
    assert game["state"] == PLAYING and not game.cells(MARK_INK)
    assert game.player.cell[0] < column


def test_a4_the_seed_decides_the_game_and_0_is_a_seed():
    assert Game(0).m.screen == Game(0).m.screen != Game(1).m.screen


def test_a4_placing_ends_even_if_every_guess_misses():
    game = Game(start=False)
    game["safe_distance"] = 1000
    game.press("space")
    far_side = (game.player.cell[0] + COLUMNS // 2) % COLUMNS
    assert all(abs(enemy.cell[0] - far_side) <= 1 for enemy in game.enemies)


def refusal(**settings):
    m = Machine(fish_rom(), settings=settings)
    assert m.run(seconds=1).exit_code == 1
    return m.console


@pytest.mark.parametrize("name", RANGES)
def test_a5_a_setting_out_of_range_is_refused(name):
    lowest, highest = RANGES[name]
    for value in (lowest - 1, highest + 1):
        assert (
            refusal(**{name: value}) == f"{name} must be from {lowest} to {highest}, not {value}\n"
        )


def test_a5_settings_that_do_not_go_together_are_refused():
    total = "small + medium + large must be from 1 to 32, not "
    assert refusal(small=0, medium=0, large=0) == total + "0\n"
    assert refusal(small=25) == total + "33\n"
    assert refusal(threshold_2=3) == "threshold_2 must be from threshold_1 to 1000000, not 3\n"


def test_a6_no_half_drawn_scene_shows():
    game = Game(speed_bound=256)
    for key in ("left", "p", "p"):
        game.tick()
        seen = [game.m.screen]
        game.m.press(key)
        for _ in range(100):
            game.m.run(cycles=1000)
            if game.m.screen != seen[-1]:
                seen.append(game.m.screen)
        assert len(seen) == 2


def test_a6_the_sea_moves_and_never_uses_the_inks_of_fish():
    game, texts = still(), set()
    fish = game.cells(PLAYER_INK, *ENEMY_INKS)
    for _ in range(50):
        game.wait(160)
        texts.add(game.m.screen.text)
        assert game.cells(PLAYER_INK, *ENEMY_INKS) == fish
    assert len(fish) == 11 + 3 and len(texts) > 40


def test_a7_a_held_arrow_repeats_after_150_ms_and_then_every_60():
    game, moves = still(), []
    game.m.hold("down")
    for ms in range(1, 690):
        row = game.player.cell[1]
        game.wait(1)
        moves += [ms] * (game.player.cell[1] - row)
    assert moves[0] == 1 and 150 <= moves[1] <= 171
    assert np.diff(moves[1:]) == pytest.approx([60] * 8, abs=1)
    game.m.release("down")
    game.wait(500)
    assert game.player.cell == (20, 34)


def test_a7_a_held_arrow_goes_on_while_another_is_pressed():
    game = still()
    game.m.hold("down")
    game.wait(300)
    game.press("left")
    game.wait(100)
    game.m.hold("space")
    game.wait(280)
    assert game.player.cell == (19, 34)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bot_wins_within_two_minutes(seed):
    game = Game(seed)
    assert "You Win" in Bot(game.m).play(seconds=120).lines[0]
    assert (game["state"], game["score"]) == (WON, 27)
    assert game.m.idle_cycles / game.m.cycles > 0.95


@pytest.mark.parametrize("seed", range(5))
def test_a_reckless_bot_loses(seed):
    assert "You Lose" in Bot(Game(seed).m, reckless=True).play().lines[0]


def check_invariants(game):
    alive = [enemy for enemy in game.enemies if enemy["picture"]]
    left = [sum(enemy["size"] == size for enemy in alive) for size in SIZES]
    score = game["score"]
    assert score == np.dot(np.subtract((8, 5, 3), left), (1, 2, 3))
    assert game.player["size"] == (score > 4) + (score > 12)
    assert (game["state"] == WON) == (not alive)
    for fish in [game.player, *alive]:
        assert 0 <= fish["x"] < COLUMNS * FINE and 0 <= fish["y"] < SEA_ROWS * FINE
    assert all(max(map(abs, enemy.velocity)) <= 40 for enemy in alive)
    mine = set(map(tuple, game.player.cells))
    assert len(mine) == PLAYER_CELLS[game.player["size"]]
    assert game.cells(PLAYER_INK) == mine - game.cells(BITE_COLORS)
    check_drawing(game)


def check_drawing(game):
    mended, saved = game.m.screen, game.m.snapshot()
    game.m.call("request_scene")
    game.m.call("draw")
    assert game.m.screen == mended, "drawing only the changes differs from drawing it all"
    game.m.restore(saved)


@pytest.mark.parametrize("speed", [5, 40, 256])
def test_a6_a_crowded_sea_is_mended_without_a_trace(speed):
    game = Game(small=12, medium=10, large=10, speed_bound=speed)
    game.grow(LARGE)
    for _ in range(200):
        game.tick(2)
        check_drawing(game)


@pytest.mark.parametrize("seconds", [60, pytest.param(600, marks=pytest.mark.slow)])
def test_key_mashing(seconds):
    game, chance, states = Game(3), random.Random(3), set()
    others = ["space", "space", "p", "P", "enter", "x", "7"]
    while game.m.cycles < seconds * 50 * TICK:
        for _ in range(20):
            action = chance.choice([game.m.press, game.m.press, game.m.hold, game.m.release])
            action(chance.choice(list(ARROWS)))
            if chance.random() < 0.1:
                game.m.press(chance.choice(others))
            assert game.wait(chance.uniform(0, 80)).reason == "time"
        game.settle()
        check_invariants(game)
        states.add(game["state"])
    assert states >= {PLAYING, PAUSED, LOST} and game.m.console == ""


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('">◘►"', '">█◘►"', "not as wide"),
        ("WATER, 3, 1,", "WATER, 3, 2,", "not as high"),
        ("WATER, 3, 1,", "WATER, 16, 1,", "at most 15 by 15"),
    ],
)
def test_a_misdrawn_shape_does_not_assemble(tmp_path, old, new, complaint):
    shapes = shutil.copytree(FOLDER / "fish", tmp_path / "fish") / "shapes.s"
    shapes.write_text(shapes.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(AssemblyError, match=complaint):
        load_rom(shapes.with_name("fish.s"))
