"""The rules that all games share, A1 to A7, as Centipede keeps them; and whole games."""

import random
from itertools import pairwise

import pytest

from tests.roms.centipede.bot import Bot
from tests.roms.centipede.scenes import (
    HEIGHT,
    MUSHROOMS,
    TOP,
    VISITORS,
    WIDTH,
    Game,
    cell_at,
    centipede_rom,
    still_game,
    symbol,
)
from tests.roms.rig import LOST, MS, PAUSED, PLAYING, TITLE, WON
from tests.tools import slow_after
from tick32 import Machine

SCENES = {
    "title": TITLE,
    "play": PLAYING,
    "pause": PAUSED,
    "hurt": PAUSED,
    "clear": PAUSED,
    "lost": LOST,
    "won": WON,
}


def reach(scene):
    game = Game(start=scene != "title", arcade=int(scene not in ("lost", "won")))
    if scene == "pause":
        game.press("p")
    elif scene in ("hurt", "lost"):
        game.put_centipede([(11, 0)])
        game.step()
    elif scene in ("clear", "won"):
        game.clear_level()
    return game


def test_a1_the_cpu_sleeps_in_every_tick_of_the_busiest_level():
    game = Game(start_level=5)
    game.m.hold("space")
    idle = []
    for tick in range(1500):
        game["lives"] = 3
        state, before = game["state"], game.m.idle_cycles
        game.press("left" if tick % 20 < 10 else "right")
        if state == game["state"] == PLAYING:
            idle.append((game.m.idle_cycles - before) / (20 * MS))
    assert len(idle) > 1000 and min(idle) > 0.9
    assert game.m.idle_cycles / game.m.cycles > 0.97


@pytest.mark.parametrize(("bit", "moves", "pauses"), [(7, False, True), (11, True, False)])
def test_a1_the_pace_and_the_keys_come_from_interrupts(bit, moves, pauses):
    game = Game()
    start = game.centipedes()
    game.m.csrs["mie"] &= ~(1 << bit)
    game.tick(25)
    game.press("p")
    assert (game.centipedes() != start, game["state"] == PAUSED) == (moves, pauses)


def test_a1_a7_a_tick_stays_20_ms_when_the_clock_passes_32_bits():
    game = Game(start=False, arcade=0, mushrooms=0, length=1)
    game.tick(2**32 // (20 * MS) - 1000)
    game.press("space")
    game.get_ready()
    game.tick(20 * WIDTH * 4 - 2)
    assert game.m.cycles > 2**32 and game.find("◄") == [(0, TOP - 19)]
    game.tick()
    assert game.find("►") == [(0, TOP - 20)]


def test_a2_the_title_shows_the_keys_and_space_starts_without_firing():
    game = Game(start=False)
    title = game.m.screen
    for words in ("CENTIPEDE", "ARROWS MOVE", "SPACE FIRE", "P PAUSE", "Q QUIT", "A ARCADE"):
        assert words in title.text
    game.press("p", "left", "enter", "x")
    game.tick(100)
    assert (game["state"], game.m.screen) == (TITLE, title)
    game.m.hold("space")
    for _ in range(70):
        game.tick()
        assert (game["state"], game["bullet"]) == (PLAYING, 0)


def test_a2_a_switches_arcade_mode_on_the_title_but_not_in_a_game():
    game = Game(start=False)
    for key, words in [("a", "MODE: OFF"), ("A", "MODE: ON"), ("a", "MODE: OFF")]:
        game.press(key)
        assert words in game.m.screen.text
    game.press("space", "a", "p", "a")
    assert (game["arcade"], game["lives"]) == (0, 1)


@pytest.mark.parametrize("key", "pP")
def test_a2_p_pauses_and_the_game_goes_on_as_if_it_had_not(key):
    game, twin = Game(), Game()
    game.tick(300)
    game.press(key, "left", "space")
    game.tick(1000)
    assert game["state"] == PAUSED and "PAUSED" in game.m.screen.text
    game.press(key)
    twin.tick(301)
    assert game.m.screen == twin.m.screen


@pytest.mark.parametrize("key", "qQ")
@pytest.mark.parametrize("scene", SCENES)
def test_a2_a3_each_scene_has_its_state_and_q_exits_with_0(scene, key):
    game = reach(scene)
    assert (game["state"], game["level"]) == (SCENES[scene], 1)
    stop = game.press(key)
    assert (stop.reason, stop.exit_code) == ("exit", 0)


@pytest.mark.parametrize("scene", ["lost", "won"])
def test_a2_space_plays_again_from_one_second_after_the_end(scene):
    game = reach(scene)
    game.tick(47)
    game.press("space")
    assert game["state"] == SCENES[scene]
    game.tick(2)
    game.press("space")
    assert (game["state"], game["bullet"], game["lives"]) == (PLAYING, 0, 1)
    assert len(game.find(MUSHROOMS)) == 40 and len(game.find("○►")) == 15


@pytest.mark.parametrize("scene", ["lost", "won"])
def test_a2_the_last_screen_offers_the_other_mode_and_keeps_its_figures(scene):
    game = reach(scene)
    before = game.m.screen.lines
    assert "SPACE: PLAY CLASSIC   A: CHANGE MODE" in game.m.screen.text
    game.press("a")
    (changed,) = (line for line in game.m.screen.lines if line not in before)
    assert "SPACE: PLAY ARCADE" in changed and game["state"] == SCENES[scene]
    game.tick(50)
    game.press("space")
    assert (game["arcade"], game["lives"]) == (1, 3) and "SCORE 00000" in game.m.screen.text


@pytest.mark.parametrize("scene", ["play", "hurt", "clear"])
def test_a2_a_pause_shows_the_whole_field(scene):
    game = reach(scene)
    before = game.m.screen
    game.press("p")
    assert game.notice == "PAUSED" and "═" not in game.m.screen.text
    assert set(game.mushrooms()) | {game.player} <= set(game.things)
    game.press("a", "p")
    assert game.m.screen == before and game["arcade"] == 1


@pytest.mark.parametrize(("scene", "word"), [("lost", "LOSER"), ("won", "WINNER")])
def test_c10_the_plain_word_stands_beside_the_field_and_not_in_the_banner(scene, word):
    game = reach(scene)
    assert game.notice == word and game.m.screen.text.count(word) == 1


def test_a3_a_new_game_keeps_only_the_best_score():
    game = Game(start_level=5)
    game.clear_level()
    score = game["score"]
    game.tick(51)
    game.press("space")
    assert score > 0 and game["score"] == 0 and f"BEST  {score:05}" in game.m.screen.text


def test_a4_the_seed_decides_the_field():
    fields = [tuple(Game(seed).find("♠")) for seed in (0, 0, 1, 2**32 - 1)]
    assert fields[0] == fields[1] and len(set(fields)) == 3


@pytest.mark.parametrize(
    ("name", "lowest", "highest"),
    [("arcade", 0, 1), ("length", 1, 25), ("mushrooms", 0, 950), ("start_level", 1, 5)],
)
def test_a5_a_setting_out_of_range_is_named(name, lowest, highest):
    for value in (lowest - 1, highest + 1):
        m = Machine(centipede_rom(), settings={name: value})
        assert m.run(seconds=1).exit_code == 1
        assert m.console == f"{name} must be from {lowest} to {highest}, not {value}\n"


def test_a6_no_moment_shows_a_half_drawn_scene():
    game = Game(start=False, start_level=5)
    game.m.press("space")
    for frame in range(9):
        if frame == 2:
            game.tick(game["ready_ticks"] - 1)
        before, saved = game.m.screen, game.m.snapshot()
        game.tick()
        after = game.m.screen
        game.m.restore(saved)
        for _ in range(400):
            game.m.run(cycles=20 * MS // 400)
            assert game.m.screen in (before, after)
        game.m.press("space")


def test_a7_a_held_key_repeats_also_while_another_is_pressed():
    game = still_game()
    game.m.hold("left")
    moves = []
    for tick in range(1, 22):
        before = game.player
        if tick == 10:
            game.m.hold("space")
        game.tick()
        if game.player != before:
            moves.append(tick)
    assert moves == [1, 9, 12, 15, 18, 21] and game["bullet"]
    game.m.release("left")
    game.tick(20)
    assert game.player == (6, 0)


def test_a7_held_space_keeps_firing():
    game = still_game()
    game.put_mushroom((12, 2))
    game.m.hold("space")
    game.tick(17)
    assert game.mushrooms() == {}


@pytest.mark.parametrize("seed", slow_after(1, range(3)))
@pytest.mark.parametrize("arcade", [0, 1])
@pytest.mark.parametrize(("reckless", "ending"), [(False, "WINNER"), (True, "LOSER")])
def test_a_bot_that_reads_only_the_screen_wins_and_loses(reckless, ending, arcade, seed):
    screen = Bot(Game(seed, arcade=arcade).m, reckless).play_until("WINNER", "LOSER")
    assert ending in screen.text


def test_drawing_only_the_changes_leaves_nothing_behind():
    game = Game(start_level=5)
    bot = Bot(game.m)
    for _ in range(20):
        for _ in range(10):
            screen = bot.turn()
        game.m.call("draw_scene")
        assert game.m.screen == screen


def check_invariants(game):
    """The game's data is sound, and the screen, drawn change by change, shows just that data."""
    centipedes, mushrooms = game.centipedes(), game.mushrooms()
    assert sum(map(len, centipedes)) == game["segments_left"] > 0
    assert all(y > 0 and health <= 4 for (_, y), health in mushrooms.items())
    expected = {cell: MUSHROOMS[health - 1] for cell, health in mushrooms.items()}
    for cells in centipedes:
        assert game.player not in cells
        for ahead, behind in pairwise(cells):
            assert abs(ahead[0] - behind[0]) + abs(ahead[1] - behind[1]) == 1
        expected |= dict.fromkeys(cells, "○◙")
    expected |= {cells[0]: "◄►" for cells in centipedes}
    for name, thing in [*reversed(VISITORS.items()), ("bullet", "↑"), ("player", "▲")]:
        if game[name]:
            expected[cell_at(game[name])] = thing
    assert all(0 <= x < WIDTH and 0 <= y < HEIGHT for x, y in expected)
    assert game.player[1] < (6 if game["arcade"] else 1) and 1 <= game["lives"] <= 3
    shown = game.things
    assert shown.keys() == expected.keys()
    assert all(thing in expected[cell] for cell, thing in shown.items())
    assert f"TO GO {game['segments_left']:02}" in game.m.screen.text


@pytest.mark.parametrize(
    ("seed", "minutes", "settings"),
    [
        (1, 3, {}),
        (2, 3, {"arcade": 0}),
        (3, 2, {"start_level": 5, "length": 25, "mushrooms": 950}),
        pytest.param(1, 10, {}, marks=pytest.mark.slow),
        pytest.param(2, 10, {"arcade": 0}, marks=pytest.mark.slow),
    ],
    ids=["arcade", "classic", "crowded", "long arcade", "long classic"],
)
def test_key_mashing_breaks_nothing(seed, minutes, settings):
    game, chance = Game(seed, **settings), random.Random(seed)
    keys = ["left", "right", "up", "down", "space"] * 6 + ["space", "p", "a", "enter", "Z"]
    states = set()
    while game.m.cycles < minutes * 60_000 * MS:
        for key in chance.choices(keys, k=chance.choice([1, 2, 3, 20])):
            act = chance.choice([game.m.press, game.m.hold, game.m.release])
            act(key, at=game.m.cycles + chance.randrange(60 * MS))
        assert game.tick(chance.randint(5, 12)).reason == "time"
        states.add(game["state"])
        if game["state"] == PLAYING and not game[symbol("SCREEN_HOLD")]:
            check_invariants(game)
    assert states >= {PLAYING, PAUSED, LOST}
