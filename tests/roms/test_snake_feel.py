"""What a player of Snake sees and hears: the wait before a level, each gulp, the crash, sound."""

import pytest

from tests.roms.rig import LOST, MS, PLAYING, WON
from tests.roms.snake_player import (
    ARROWS,
    DOWN,
    LEFT,
    LEVELS,
    READY_MS,
    RIGHT,
    UP,
    Game,
    at,
    find,
)

TUNE_VOICES = {0, 1}
SPARKS = "\\|/-"


@pytest.fixture
def game():
    game = Game()
    game.hide_digit()
    return game


def waiting(when="start"):
    """A game at the first moment of the wait before a level."""
    game = Game(start=when != "start")
    if when == "level":
        game.eat("9")
        game.wait_for(lambda: game["level"] == 2, 3000, 20)
    elif when == "again":
        game.press("j")
        game.wait(1200)
        game.press("i")
    game.press("space")
    return game


def colors(game, position):
    return game.m.screen.attrs.flat[position]


def heard(game, since):
    return [note for note in game.m.notes if note.end > since]


@pytest.mark.parametrize("when", ["start", "level", "again"])
def test_a_level_is_shown_before_anything_moves(when):
    game = waiting(when)
    shown, head, letter_clock = game.m.screen, game.head, game["letter_clock"]
    assert "ssS→→→" in game.field and "READY" in game.status
    game.wait(READY_MS - 50)
    assert (game.m.screen, game["level_ms"], game["letter_clock"]) == (shown, 0, letter_clock)
    game.wait(100)
    assert "ssS   " in game.field and "READY" not in game.status and game.head == head
    assert game.moves(1) == [RIGHT]


def test_a_pause_holds_the_wait():
    game = waiting()
    game.wait(500)
    game.press("p")
    game.wait(5000)
    game.press("p")
    assert game.wait_for(lambda: "READY" not in game.status, 2000, 20) == pytest.approx(
        1000, abs=40
    )


@pytest.mark.parametrize(
    ("keys", "way"),
    [
        ("i", [UP, UP, UP]),
        ("kjk", [DOWN, LEFT, DOWN]),
        ("j", [RIGHT, RIGHT, RIGHT]),
        ("ik", [DOWN, DOWN, DOWN]),
        ("ijl", [UP, RIGHT, RIGHT]),
        ("ilik", [UP, RIGHT, DOWN]),
    ],
)
@pytest.mark.parametrize("between_levels", [False, True])
def test_early_turns_are_shown_and_taken_and_none_reverses(between_levels, keys, way):
    if between_levels:
        game = Game()
        game.eat("9")
        game.press(*keys)
        game.wait(2100)
    else:
        game = waiting()
        game.press(*keys)
    path = [game.head + sum(way[: count + 1]) for count in range(3)]
    assert find(game.field, ARROWS.values()) == sorted(path)
    assert [game.field[position] for position in path] == [ARROWS[step] for step in way]
    game.set_off()
    assert game.moves(3) == way and game["state"] == PLAYING


def test_arrows_hide_nothing():
    game = Game(start=False, start_level=LEVELS)
    game.press("space")
    game.put_digit(game.head + UP)
    game.wait(30)
    before = game.field
    game.press("i")
    assert game.field == before.replace("→", " ") and "*" not in game.status


@pytest.mark.parametrize(("thing", "points"), [("3", "+30"), ("I", "+50")])
def test_a_gulp_goes_down_the_snake_and_its_points_show(game, thing, points):
    head, body = colors(game, game.head), colors(game, game.head + LEFT)
    game.eat(thing)
    place = game.head
    assert game.field[place] == "S" and colors(game, place) != head
    for _ in range(game.length - 1):
        game.step()
        assert [cell for cell in game.find("s") if colors(game, cell) != body] == [place]
        assert colors(game, game.head) == head and points in game.status
    game.step()
    game.put_snake([place + LEFT, place + 2 * LEFT], RIGHT)
    game.step()
    assert (game.head, colors(game, place)) == (place, head)
    game.wait(1500)
    assert "+" not in game.status


@pytest.mark.parametrize(("thing", "end"), [("9", WON), ("W", LOST)])
def test_the_last_screen_keeps_neither_the_points_nor_the_name_of_a_gulp(thing, end):
    game = Game(start_level=LEVELS)
    game.hide_digit()
    game.eat(thing)
    game.press("j")
    game.wait(1500)
    assert game["state"] == end and "+" not in game.status and "WARP" not in game.status


def test_a_new_gulp_takes_the_place_of_the_last(game):
    game.eat("1")
    game.eat("2")
    assert len({colors(game, cell) for cell in game.find("s")}) == 1 and "+20" in game.status


@pytest.mark.parametrize(
    ("letters", "at_once", "later"),
    [("I", "FAST", "FAST"), ("DX", "SHORT", "SLOW"), ("W", "WARP", ""), ("XD", "SLOW", "SLOW")],
)
def test_the_badge_names_each_letter_and_keeps_what_lasts(game, letters, at_once, later):
    for letter in letters:
        game.eat(letter)
    assert game.status[35:].strip() == at_once
    game.circle(2000)
    assert (game["state"], game.status[35:].strip()) == (PLAYING, later)


def test_a_warped_head_lights_up_where_it_lands(game):
    plain = colors(game, game.head)
    game.eat("W")
    assert colors(game, game.head) != plain


@pytest.mark.parametrize(
    ("snake", "direction", "sparks"),
    [
        ([at(12, 38), at(12, 37)], RIGHT, 2),
        ([at(2, 1), at(3, 1)], UP, 1),
        ([at(22, 38), at(21, 38)], DOWN, 1),
        ([at(11, 20), at(11, 21), at(12, 21), at(12, 20), at(12, 19)], DOWN, 4),
    ],
)
def test_the_place_of_a_crash_is_marked_and_nothing_is_hidden(snake, direction, sparks):
    game = Game()
    game.put_snake(snake, direction)
    hit, before = snake[0] + direction, game.field
    game.step()
    attrs = list(game.m.screen.attrs.flat)
    assert game["state"] == LOST and attrs.count(attrs[hit]) == 1
    assert all(game.field[cell] == "*Ss"[min(index, 2)] for index, cell in enumerate(snake, 1))
    assert game.field[hit] == ("s" if hit in snake else "*")
    marks = find(game.field, SPARKS)
    assert len(marks) == sparks and all(before[cell] == " " for cell in marks)
    assert all(abs(cell - hit) in (1, 39, 40, 41) for cell in marks)


def test_pause_leaves_the_whole_field_and_the_effect_in_sight(game):
    game.eat("D")
    field = game.field
    game.press("p")
    assert game.field == field
    assert all(word in game.status for word in ("LEVEL 1", "SCORE 00050", "PAUSED", "SLOW"))


def test_on_the_title_a_snake_is_about_to_eat_each_letter():
    title = Game(start=False).m.screen.text
    assert all(f"ssS {words}" in title for words in ("I FAST", "D SLOW", "W WARP", "X SHORT"))


def test_the_title_plays_its_tune_once_in_two_voices_that_end_together():
    game = Game(start=False)
    game.wait(20_000)
    ends = {note.voice: note.end / MS for note in game.m.notes}
    assert ends == pytest.approx({0: 5100, 1: 5100}, abs=10) and len(game.m.notes) > 30


def test_space_ends_the_tune_and_after_the_countdown_play_is_quiet():
    game = waiting()
    start = game.m.cycles
    game.wait(READY_MS + 2000)
    beeps = [(note.start - start) / MS for note in heard(game, start)]
    assert beeps == pytest.approx([0, 500, 1000, READY_MS], abs=5)


def test_each_event_has_a_short_sound_of_its_own():
    sounds = set()
    for thing in "1IDWX ":
        game = Game()
        game.hide_digit()
        game.step()
        start = game.m.cycles
        if thing == " ":
            game["letter_clock"] = 1
        else:
            game.eat(thing)
        game.wait(1000)
        notes = heard(game, start)
        assert notes and notes[-1].end - notes[0].start <= 500 * MS
        assert all(note.voice not in TUNE_VOICES and note.volume <= 8 for note in notes)
        assert all(note.end - note.start >= 55 * MS for note in notes)
        sounds.add(tuple(note.hertz for note in notes))
    assert len(sounds) == 6


def test_each_ending_has_its_own_tune_which_keeps_time_at_any_pace():
    def jingle(level, step_ms, lose):
        game = Game(start_level=level, step_ms=step_ms)
        if lose:
            game.press("j")
        else:
            game.put_digit(game.head + RIGHT, "9")
        game.wait_for(lambda: game["state"] != PLAYING, 2000, 20)
        start = game.m.cycles
        game.wait(1900)
        notes = [note for note in heard(game, start) if note.voice in TUNE_VOICES]
        assert any(note.wave == "noise" for note in game.m.notes) == lose
        return tuple((note.hertz, round((note.start - notes[0].start) / MS)) for note in notes)

    endings = [(1, True), (1, False), (LEVELS, False)]
    tunes = [jingle(level, 150, lose) for level, lose in endings]
    assert len(set(tunes)) == 3 and all(len(tune) >= 5 for tune in tunes)
    assert tunes == [jingle(level, 2000, lose) for level, lose in endings]


@pytest.mark.parametrize("thing", "D9")
def test_nothing_sounds_in_a_pause(game, thing):
    game.eat(thing)
    game.wait(200)
    assert heard(game, game.m.cycles)
    game.press("p")
    start = game.m.cycles
    game.wait(3000)
    assert heard(game, start) == []
