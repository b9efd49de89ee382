"""What a machine has played, read from the tones that its sound device has listed."""

import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vm.base.units import CLOCK_HZ
from vm.core.state import State

WAVES = ("square", "triangle", "saw", "noise")
LOUDEST = 15
SAMPLE_RATE = 44_100

_AUDIBLE = range(20, 20_001)  # hertz
_TONE = struct.Struct("=qqIIII")  # as in vm/core/state.py


class Note(NamedTuple):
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


def changes_in(tones: bytes) -> Iterator[Note]:
    """Each replaces what its voice was playing, perhaps with silence."""
    for start, end, voice, hertz, volume, wave in _TONE.iter_unpack(tones):
        yield Note(voice, hertz, volume, WAVES[wave], start, end)


def playing_now(state: State) -> list[Note]:
    """What is left of each voice's note, as changes that a listener can start from."""
    return [
        Note(number, voice.hertz, voice.volume, WAVES[voice.wave], state.clock, voice.end)
        for number, voice in enumerate(state.voices)
    ]


def notes_heard(changes: Iterable[Note]) -> list[Note]:
    """With their true ends. What lasts less than a sample is only a step in setting a voice up."""
    notes: list[Note] = []
    latest: dict[int, int] = {}  # each voice's place in `notes`
    for change in changes:
        if (place := latest.get(change.voice)) is not None and notes[place].end > change.start:
            notes[place] = notes[place]._replace(end=change.start)
        latest[change.voice] = len(notes)
        notes.append(change)
    return [n for n in notes if n.is_audible and (n.end - n.start) * SAMPLE_RATE >= CLOCK_HZ]
