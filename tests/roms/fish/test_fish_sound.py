"""What Fish World plays, from the notes that the machine lists."""

import pytest

from tests.roms.fish.player import LARGE, SIZES, TICK, Game, alone, still
from tests.roms.rig import MS


def heard(game, action, ms=2000):
    """The notes that begin with an action, or soon after it."""
    start = game.m.cycles
    action()
    game.wait(ms)
    notes = [note for note in game.m.notes if note.start >= start]
    assert all(note.volume <= 8 for note in notes)
    return tuple((note.voice, note.hertz) for note in notes)


def test_the_title_plays_a_tune_in_two_voices_once_and_on_the_beat():
    game = Game(start=False)
    game.wait(20_000)
    notes = game.m.notes
    assert {note.voice for note in notes} == {0, 1} and len(notes) > 25
    assert 5000 * MS < max(note.end for note in notes) < 7000 * MS
    for note in notes:
        assert abs((note.start - notes[0].start + MS) % (10 * TICK) - MS) < MS


def test_the_tune_stops_at_the_start_and_play_is_quiet_until_something_happens():
    game = still()
    assert max(note.end for note in game.m.notes if note.voice < 2) < 200 * MS
    assert any(note.voice == 3 for note in game.m.notes)
    assert heard(game, lambda: game.press("left", "up"), 10_000) == ()


def test_every_event_has_a_sound_of_its_own():
    sounds = []
    game = still(2, 1, 1)
    sounds.append(heard(game, lambda: game.grow(LARGE)))
    for size in SIZES:
        sounds.append(heard(game, lambda size=size: game.feed(game.enemies[1 + size])))
    for size, arcade in ((0, 0), (0, 1), (LARGE, 0), (LARGE, 1)):  # won, cleared, lost, caught
        game = alone(size, arcade=arcade)
        sounds.append(heard(game, lambda game=game: game.feed(game.enemies[0]), 1400))
    game = Game(start=False)
    game.wait(10_000)
    sounds.append(heard(game, lambda: game.press("a")))
    assert all(sounds) and len(set(sounds)) == len(sounds)
    assert {voice for sound in sounds for voice, _ in sound} == {2, 3}


@pytest.mark.parametrize("size", [0, LARGE])
def test_nothing_sounds_in_a_pause(size):
    game = still(2, 0, 1, arcade=1, threshold_1=0)
    game.feed(game.enemies[size])
    game.wait(70)
    assert max(note.end for note in game.m.notes) > game.m.cycles
    game.press("p")
    paused = game.m.cycles
    game.wait(3000)
    assert max(note.end for note in game.m.notes) <= paused
