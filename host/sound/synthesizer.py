"""From notes to samples. Here a note's `start` and `end` count samples, and not cycles."""

import random
from collections import deque
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from vm.memory_map import VOICES
from vm.sound import LOUDEST, SAMPLE_RATE, SoundNote

Samples = NDArray[np.float64]

_PEAK = 0.22 * 2**15  # of one voice, so that four cannot clip
_RAMP = SAMPLE_RATE // 500  # samples from silence to the loudest. A sudden change would click
_NOISE_STEPS = 8  # levels in one period of the pitch
_NOISE = np.frombuffer(random.Random(0).randbytes(1 << 16), np.int8) / 128
_PERIODS = len(_NOISE) // _NOISE_STEPS  # after which every wave repeats


class Synthesizer:
    def __init__(self) -> None:
        self.position = 0  # the next sample
        self._voices = [_Voice() for _ in range(VOICES)]

    def add(self, changes: Iterable[SoundNote]) -> None:
        """Each takes the place of all that its voice was to play from then on."""
        for change in changes:
            coming = self._voices[change.voice].coming
            while coming and coming[-1].start >= change.start:
                coming.pop()
            coming.append(change)

    def render(self, count: int) -> bytes:
        """The next samples, as 16 bits each, low byte first."""
        mix = np.zeros(count)
        for voice in self._voices:
            voice.add_to(mix, self.position)
        self.position += count
        return np.rint(mix * _PEAK).astype("<i2").tobytes()


class _Voice:
    def __init__(self) -> None:
        self.coming: deque[SoundNote] = deque()
        self._note = SoundNote(0, 0, 0, "square", 0, 0)  # the last audible one, which has to fade
        self._gain = 0.0
        self._phase = 0.0  # in periods. It runs on from note to note, so the wave has no break

    def add_to(self, mix: Samples, position: int) -> None:
        now, last = position, position + len(mix)
        while now < last:
            while self.coming and self.coming[0].start <= now:
                change = self.coming.popleft()
                self._note = change if change.is_audible else self._note._replace(end=now)
            until = min(self.coming[0].start, last) if self.coming else last
            is_on = now < self._note.end
            until = min(until, self._note.end) if is_on else until
            if is_on or self._gain:
                gain = self._note.volume / LOUDEST if is_on else 0.0
                mix[now - position : until - position] += self._next(until - now, gain)
            now = until

    def _next(self, count: int, gain: float) -> Samples:
        steps, step = np.arange(1, count + 1), self._note.hertz / SAMPLE_RATE
        gains: Samples = np.clip(gain, self._gain - steps / _RAMP, self._gain + steps / _RAMP)
        phases = (self._phase + steps * step) % _PERIODS
        self._gain, self._phase = gains[-1], phases[-1]
        return gains * _wave(self._note.wave, phases, step)


def _wave(name: str, phases: Samples, step: float) -> Samples:
    if name == "noise":
        return _NOISE[(phases * _NOISE_STEPS).astype(np.intp)]
    if name == "triangle":
        return np.abs((phases - 0.25) % 1 * 4 - 2) - 1
    if name == "saw":
        return _saw(phases, step)
    return _saw(phases + 0.5, step) - _saw(phases, step)


def _saw(phases: Samples, step: float) -> Samples:
    """Its drop is rounded over two samples. A sharp one would add pitches that are out of tune."""
    part = phases % 1
    after, before = (np.maximum(1 - distance / step, 0) ** 2 for distance in (part, 1 - part))
    wave: Samples = 2 * part - 1 + after - before
    return wave
