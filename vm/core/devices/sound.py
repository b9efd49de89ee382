"""Four voices. Voice v has these words, from SOUND + 16 * v:

    + 0   SOUND_HERTZ    the pitch; outside 20 to 20,000 it is silent
    + 4   SOUND_VOLUME   the low four bits
    + 8   SOUND_WAVE     the low two bits: square, triangle, saw or noise
    + 12  SOUND_TIME     writing starts a note of that many milliseconds; reads what is left

The machine only lists what changed, and when. The host makes the samples, so sound never changes
a run.
"""

from ctypes import sizeof

from vm.base.units import CYCLES_PER_MS
from vm.core.basics import core
from vm.core.state import PAUSED, TONES, State, Tone, bytes_of

_HERTZ, _VOLUME, _WAVE, _TIME = 0, 4, 8, 12
_VOICE_BITS = 4


@core
def read(state: State, offset: int) -> int:
    voice = state.voices[offset >> _VOICE_BITS]
    register = offset & _TIME
    if register == _HERTZ:
        return voice.hertz
    if register == _VOLUME:
        return voice.volume
    if register == _WAVE:
        return voice.wave
    return (max(voice.end - state.clock, 0) + CYCLES_PER_MS - 1) // CYCLES_PER_MS


@core
def write(state: State, offset: int, value: int) -> None:
    voice = state.voices[offset >> _VOICE_BITS]
    register = offset & _TIME
    was_playing = voice.end > state.clock
    if register == _TIME:
        voice.end = state.clock + value * CYCLES_PER_MS
    elif register == _HERTZ and voice.hertz != value:
        voice.hertz = value
    elif register == _VOLUME and voice.volume != value & 15:
        voice.volume = value & 15
    elif register == _WAVE and voice.wave != value & 3:
        voice.wave = value & 3
    else:
        return
    if was_playing or voice.end > state.clock:
        _list_tone(state, offset >> _VOICE_BITS)


@core
def _list_tone(state: State, number: int) -> None:
    voice = state.voices[number]
    tone = state.tones[state.tone_count]
    tone.start = state.clock
    tone.end = voice.end
    tone.voice = number
    tone.hertz = voice.hertz
    tone.volume = voice.volume
    tone.wave = voice.wave
    state.tone_count += 1
    if state.tone_count == TONES:
        state.stop = PAUSED


def take_tones(state: State) -> bytes:
    """Empty the list. It is wiped too, so that how a run was sliced leaves no trace."""
    listed = bytes_of(state.tones)[: state.tone_count * sizeof(Tone)]
    tones = bytes(listed)
    listed[:] = bytes(len(tones))
    state.tone_count = 0
    return tones
