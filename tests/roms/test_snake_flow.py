"""Rules A1 to A6, which all games share, in Snake. docs/games/snake.md has them in order."""

import random
import shutil

import pytest

from roms import FOLDER
from tests.roms.rig import LOST, MS, PAUSED, PLAYING, TITLE, WON
from tests.roms.snake_player import (
    ARROWS,
    DIGITS,
    KEYS,
    LETTERS,
    LEVELS,
    RIGHT,
    Bot,
    Game,
    at,
    find,
)
from tick32 import AssemblyError, Machine, assemble, load_rom

SCENES = {
    "title": TITLE,
    "play": PLAYING,
    "pause": PAUSED,
    "rest": PAUSED,
    "lost": LOST,
    "won": WON,
}


def reach(scene):
    game = Game(start=scene != "title", start_level=LEVELS if scene == "won" else 1)
    if scene == "pause":
        game.press("p")
    elif scene == "lost":
        game.press("j")
        game.step()
    elif scene in ("rest", "won"):
        game.eat("9")
    return game


def test_a1_the_cpu_sleeps_most_of_the_time():
    game = Game(start_level=LEVELS)
    Bot(game.m).play_until("YOU WIN")
    assert game.m.idle_cycles / game.m.cycles > 0.98


@pytest.mark.parametrize(("bit", "moves", "pauses"), [(7, False, True), (11, True, False)])
def test_a1_the_pace_and_the_keys_come_from_interrupts(bit, moves, pauses):
    game = Game()
    head = game.head
    game.m.csrs["mie"] &= ~(1 << bit)
    game.wait(500)
    game.press("p")
    assert (game.head != head, game["state"] == PAUSED) == (moves, pauses)


def test_a1_the_pace_does_not_drift_or_break_when_the_clock_passes_32_bits():
    game = Game(start=False)
    game.m.run(until=2**32 - 30_000 * MS)
    game.press("space")
    game.set_off()
    game.hide_digit()
    first = game.step()
    game.circle(60_000)
    last = game.step()
    assert first < 2**32 < last and game["state"] == PLAYING
    assert (last - first) / MS == pytest.approx(401 * 150, abs=1)


def test_a1_the_rest_between_levels_spans_the_32_bit_wrap():
    game = Game(start=False)
    game.m.run(until=2**32 - 1000 * MS)
    game.press("space")
    game.set_off()
    game.eat("9")
    assert game.wait_for(lambda: game["level"] == 2, 3000, 10) == pytest.approx(2000, abs=30)


def test_a2_the_title_shows_the_keys_and_waits_for_space():
    game = Game(start=False)
    title = game.m.screen
    for words in ("SNAKE", "I UP", "K DOWN", "J LEFT", "L RIGHT", "P PAUSE", "Q QUIT", "SPACE"):
        assert words in title.text
    game.press("p", "i", "enter", "x")
    game.wait(3000)
    assert (game["state"], game.m.screen) == (TITLE, title)
    game.press("space")
    assert game["state"] == PLAYING


@pytest.mark.parametrize("key", "pP")
def test_a2_p_pauses_and_resumes(key):
    game = Game(start_level=3)
    game.step(2)
    playing, head = game.m.screen, game.head
    game.press(key)
    game.press("j", "space")
    game.wait(60_000)
    assert (game["state"], game.head) == (PAUSED, head) and "PAUSED" in game.m.screen.text
    game.press(key)
    assert (game["state"], game.m.screen) == (PLAYING, playing)
    game.step()
    assert game.head == head + RIGHT


def test_a2_pausing_again_and_again_gains_no_time():
    game = Game()
    head = game.head
    for _ in range(10):
        game.wait(100)
        game.press("p")
        game.wait(333)
        game.press("p")
    assert game.head - head in (6, 7)


def test_a2_p_holds_back_the_next_level():
    game = reach("rest")
    game.press("p", "p")
    assert game["state"] == PAUSED and "CLEAR" in game.m.screen.text
    game.press("p")
    game.wait(10_000)
    assert game["level"] == 1 and "PAUSED" in game.m.screen.text
    game.press("p")
    assert (game["state"], game["level"]) == (PLAYING, 2)


@pytest.mark.parametrize("key", "qQ")
@pytest.mark.parametrize("scene", SCENES)
def test_a2_q_always_exits_with_0(scene, key):
    game = reach(scene)
    game.m.press(key)
    stop = game.wait(20)
    assert (stop.reason, stop.exit_code) == ("exit", 0)


@pytest.mark.parametrize("scene", ["lost", "won"])
def test_a2_space_plays_again_from_one_second_after_the_end(scene):
    game = reach(scene)
    game.wait(970)
    game.press("space", "p")
    game.wait(30)
    assert game["state"] == SCENES[scene]
    game.press("space")
    assert (game["state"], game["score"], game.length) == (PLAYING, 0, 3)
    assert game["level"] == game["start_level"]


@pytest.mark.parametrize("scene", SCENES)
def test_a3_state_tells_the_scene(scene):
    assert reach(scene)["state"] == SCENES[scene]


def test_a4_the_seed_decides_the_game_and_0_is_a_seed():
    def digit_places(seed):
        game, places = Game(seed=seed), []
        for digit in "1234":
            places += game.find(DIGITS)
            game.eat(digit)
        return places

    assert digit_places(0) == digit_places(0) != digit_places(1)
    assert len(set(digit_places(0))) == 4


@pytest.mark.parametrize("last_free", [at(2, 1), at(22, 38)])
def test_a4_the_last_free_cell_is_found(last_free):
    game = Game()
    game.hide_digit()
    game.put_digit(game.head + RIGHT)
    game.fill(but=[last_free])
    game.step()
    assert find(game.field, "2") == [last_free]


def test_a4_on_a_full_board_the_digit_waits_for_room():
    game = Game()
    head = game.head
    game.put_digit(head + RIGHT)
    game.fill()
    game["letter_clock"] = 1
    game.step()
    assert game["state"] == PLAYING and not find(game.field, DIGITS + LETTERS)
    game.put(head + 2 * RIGHT, " ")
    game.step()
    assert "2sssS" in game.field


@pytest.mark.parametrize(
    ("name", "value", "limits"),
    [
        ("step_ms", 39, "40 to 2000"),
        ("step_ms", 2001, "40 to 2000"),
        ("step_ms", -1, "40 to 2000"),
        ("start_level", 0, f"1 to {LEVELS}"),
        ("start_level", LEVELS + 1, f"1 to {LEVELS}"),
    ],
)
def test_a5_a_setting_out_of_range_is_refused(boot, name, value, limits):
    m = boot("snake.rom", settings={name: value})
    assert m.run(seconds=1).exit_code == 1
    assert m.console == f"{name} must be from {limits}, not {value}\n"


def test_a6_no_moment_shows_a_half_drawn_scene(boot):
    m = boot("snake.rom", settings={"step_ms": 40})
    for ms, key in ((20, "space"), (1570, "p"), (1590, "p"), (1610, "j")):
        m.press(key, at=ms * MS)
    screens = [m.screen]
    while m.cycles < 1670 * MS:
        m.run(cycles=10 * MS if 40 * MS < m.cycles < 1500 * MS else 200)
        if m.screen != screens[-1]:
            screens.append(m.screen)
    # Blank, title, ready, play, one step, pause, play, the end.
    assert len(screens) == 8 and "GAME OVER" in screens[-1].text


def test_a6_play_has_colour_and_its_own_glyphs():
    game = Game()
    screen, reset_font = game.m.screen, Machine(assemble("nop")).screen.font
    assert len({screen.attrs.flat[game.field.index(thing)] for thing in "*Ss1"}) == 4
    for code in b"*s":
        assert screen.font[8 * code : 8 * code + 8] != reset_font[8 * code : 8 * code + 8]


@pytest.mark.parametrize("seed", [1, 2])
def test_a6_whatever_is_typed_the_screen_shows_the_field_and_no_message(seed):
    game, typist = Game(seed=seed, step_ms=40, start_level=4), random.Random(seed)
    walls, moving = game.find("*"), 0
    for _ in range(1500):
        game.press(*typist.choices([*KEYS.values(), *" pP\t~", "up"], k=typist.choice([0, 1, 40])))
        game.wait(typist.randrange(1, 200))
        game.settle()
        if game["state"] == PLAYING:
            field = game.field
            arrows = ARROWS.values() if "READY" in game.status else ()
            assert set(field) <= {*" *Ss", *DIGITS, *LETTERS, *arrows}
            moving += not arrows
            assert find(field, "*") == walls and find(field, "S") == [game.head]
            assert game.length == game["snake_length"] and len(find(field, DIGITS)) == 1
    assert moving > 20


@pytest.mark.parametrize(
    ("row", "complaint"), [('    map_row "**"\n', "40 characters"), ("", "23 rows")]
)
def test_a_map_of_the_wrong_size_does_not_assemble(tmp_path, row, complaint):
    levels = shutil.copytree(FOLDER / "snake", tmp_path / "snake") / "levels.s"
    levels.write_text(levels.read_text().replace(f'    map_row "{"*" * 40}"\n', row, 1))
    with pytest.raises(AssemblyError, match=complaint):
        load_rom(levels.with_name("snake.s"))
