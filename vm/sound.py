"""What a machine has played, read from the tones that its sound device has listed."""

import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vm.base.units import CLOCK_HZ
from vm.console import Output
from vm.core.state import State

WAVES = ("square", "triangle", "saw", "noise")
LOUDEST = 15
SAMPLE_RATE = 44_100
RING_SECONDS = 2  # for which notes may go on after an exit

_AUDIBLE = range(20, 20_001)  # hertz
_MOST_LIVE = 256  # changes in one frame. No ear could follow more
_TONE = struct.Struct("=qqIIII")  # as in vm/core/state.py
TONE_BYTES = _TONE.size


class SoundNote(NamedTuple):
    """One voice's sound from cycle `start` to cycle `end`, unless a later note cuts it short."""

    voice: int
    hertz: int
    volume: int
    wave: str
    start: int
    end: int

    @property
    def is_audible(self) -> bool:
        return self.hertz in _AUDIBLE and self.volume > 0 and self.end > self.start


def changes_in(tones: bytes) -> Iterator[SoundNote]:
    """Each replaces what its voice was playing, perhaps with silence."""
    for start, end, voice, hertz, volume, wave in _TONE.iter_unpack(tones):
        yield SoundNote(voice, hertz, volume, WAVES[wave], start, end)


def playing_now(state: State) -> list[SoundNote]:
    """What is left of each voice's note, as changes that a listener can start from."""
    return [
        SoundNote(number, voice.hertz, voice.volume, WAVES[voice.wave], state.clock, voice.end)
        for number, voice in enumerate(state.voices)
    ]


def played_since(state: State, tones: Output, cycle: int) -> list[SoundNote]:
    """What each voice had at a cycle not long ago, and then the changes up to now."""
    recent = list(changes_in(tones.kept(_MOST_LIVE * TONE_BYTES)))
    later = [change for change in recent if change.start >= cycle]
    changed = {change.voice for change in later}
    before = {change.voice: change for change in recent if change.start < cycle}
    before |= {note.voice: note for note in playing_now(state) if note.voice not in changed}
    return [note._replace(start=cycle) for note in before.values()] + later


def heard_until(state: State) -> int:
    """Now; but after an exit, the notes that still sound may finish."""
    last = max(voice.end for voice in state.voices) if state.exited else 0
    return min(max(last, state.clock), state.clock + RING_SECONDS * CLOCK_HZ)


def notes_heard(changes: Iterable[SoundNote]) -> list[SoundNote]:
    """With their true ends. What lasts less than a sample is only a step in setting a voice up."""
    notes: list[SoundNote] = []
    latest: dict[int, int] = {}  # each voice's place in `notes`
    for change in changes:
        if (place := latest.get(change.voice)) is not None and notes[place].end > change.start:
            notes[place] = notes[place]._replace(end=change.start)
        latest[change.voice] = len(notes)
        notes.append(change)
    return [n for n in notes if n.is_audible and (n.end - n.start) * SAMPLE_RATE >= CLOCK_HZ]
