"""What Centipede plays, as `machine.notes` lists it."""

from itertools import pairwise

import pytest

from tests.roms.centipede.scenes import VISITORS, Game, still_game, straight, symbol
from tests.roms.rig import MS

TUNE, BASS, SHOT, HIT = range(4)


def heard(game, action, ticks=30):
    """The notes that begin from an action on."""
    start = game.m.cycles
    action()
    game.tick(ticks)
    return [note for note in game.m.notes if note.start >= start]


def pitches(notes, voice):
    return [note.hertz for note in notes if note.voice == voice]


def score(game, name):
    """The pitches of a score in the ROM, without its rests."""
    found, entry = [], symbol(name) + 4
    while (note := game.m.read_bytes(entry, 4))[2:] != bytes(2):
        assert int.from_bytes(note[2:], "little") % 20 == 0
        found.append(int.from_bytes(note[:2], "little"))
        entry += 4
    return [hertz for hertz in found if hertz]


def test_the_title_plays_the_tune_once_with_its_bass_in_time():
    game = Game(start=False)
    game.tick(500)
    notes = game.m.notes
    assert pitches(notes, TUNE) == score(game, "tune")
    assert pitches(notes, BASS) == score(game, "tune_bass")
    assert all((note.start + MS) % (120 * MS) < 2 * MS for note in notes)
    ends = [max(note.end for note in notes if note.voice == voice) for voice in (TUNE, BASS)]
    assert abs(ends[0] - ends[1]) < MS and ends[0] < 4000 * MS


def test_starting_ends_the_tune_and_play_is_quiet_between_events():
    game = Game(start=False, arcade=0)
    notes = heard(game, lambda: game.press("space"), ticks=500)
    assert [note.hertz for note in notes] == score(game, "ready_sound")
    assert max(note.end for note in game.m.notes) < 1040 * MS


def test_a_shot_sounds_only_if_a_bullet_leaves():
    game = still_game()
    notes = heard(game, lambda: [game.press("space") for _ in range(9)])
    assert pitches(notes, SHOT) == score(game, "shot_sound")
    assert all(b.start - a.end < 2 * MS for a, b in pairwise(notes))


def test_each_kind_of_hit_has_its_sound():
    game = still_game()
    game.put_mushroom((5, 5))
    game.put_visitor("flea", (7, 7))
    game.put_centipede(straight((10, 20), 2), armored=[1])
    hits = [((5, 5), "mushroom"), ((7, 7), "prize"), ((9, 20), "armor"), ((9, 20), "segment")]
    for cell, name in hits:
        notes = heard(game, lambda cell=cell: (game.shoot(cell), game.freeze_centipedes()))
        assert pitches(notes, HIT) == score(game, f"{name}_sound")


@pytest.mark.parametrize("name", VISITORS)
def test_a_visitor_is_heard_once_as_it_enters(name):
    game = still_game()
    notes = heard(game, lambda: game.put_visitor(name, None, clock=1), ticks=60)
    assert [note.hertz for note in notes] == score(game, f"{name}_sound")


@pytest.mark.parametrize(
    ("event", "level", "lives", "voice", "name"),
    [
        ("get_caught", 1, 3, HIT, "crash_sound"),
        ("get_caught", 1, 1, TUNE, "lost_sound"),
        ("clear_level", 1, 3, TUNE, "clear_sound"),
        ("clear_level", 5, 3, TUNE, "tune"),
    ],
)
def test_each_ending_has_its_sound(event, level, lives, voice, name):
    game = still_game(start_level=level)
    game["lives"] = lives
    notes = heard(game, getattr(game, event), ticks=200 if name in ("tune", "lost_sound") else 70)
    assert pitches(notes, voice) == score(game, name)
    assert max(note.volume for note in game.m.notes) <= 8


def test_changing_the_mode_is_heard():
    game = Game(start=False)
    assert pitches(heard(game, lambda: game.press("a")), SHOT) == score(game, "mode_sound")


def test_a_pause_silences_every_voice_at_once():
    game = Game(start=False)
    game.press("space")
    game["ready_ticks"] = 0
    game.put_visitor("flea", None, clock=1)
    game.put_visitor("spider", (12, 1))
    game.press("space")
    paused = game.m.cycles
    assert {note.voice for note in game.m.notes if note.end > paused} == {TUNE, BASS, SHOT, HIT}
    game.press("p")
    game.tick(100)
    assert max(note.end for note in game.m.notes) < paused + MS
