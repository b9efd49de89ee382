"""The notes that the page is to play. page/src/state/sound.ts turns them into sound."""

from typing import Literal

from host.web.service.reports import Json
from vm.base.units import CLOCK_HZ
from vm.board import Board
from vm.sound import LOUDEST, RING_SECONDS, TONE_BYTES, SoundNote, changes_in, playing_now

# A machine is "ringing" if it has stopped by itself, so that its last notes may end.
Playback = Literal["silent", "playing", "ringing"]

SLOTS = 32  # in a stretch; a voice changes once in each at most
_HOLD_SECONDS = 0.2  # for which a note goes on if the next stretch is late
_SAMPLE_BYTES = 8 * TONE_BYTES  # enough changes in a row to hold one of each busy voice
_SILENCE: Json = {"follows": False, "seconds": 0, "notes": [], "held": []}


class Stretches:
    """Cuts a run into stretches. Each is complete, so the page may skip any of them."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self.restart()

    def restart(self) -> None:
        """The next stretch begins here, and replaces all that the page still has to play."""
        self._sent: Playback | None = None
        self._rung: set[SoundNote] = set()  # heard to their end already, and with `start` at 0
        self._mark()

    def take(self, playback: Playback, speed: float) -> Json | None:
        """What has been played since the last call, if that is news. Speed 0 is unlimited."""
        board, start, before, total = self._board, self._clock, self._held, self._total
        if not board.tones.total:
            playback = "silent"
        if playback == self._sent != "silent" and board.state.clock == start:
            return None
        self._mark()
        sent, self._sent = self._sent, playback
        if playback == "silent":
            return None if sent == "silent" else _SILENCE
        cycles, rate = self._clock - start, CLOCK_HZ * (speed or 1)
        changes = [*before, *changes_in(_thinned(board.tones.since(total)))]
        return {
            "follows": sent in ("playing", "ringing"),
            "seconds": cycles / rate if speed else None,
            "notes": _in_slots(changes, start, cycles) if cycles else [],
            "held": self._ring(rate)
            if playback == "ringing"
            else [_json(note, 0, _HOLD_SECONDS) for note in self._held],
        }

    def _ring(self, rate: float) -> list[Json]:
        """A beep before a prompt must not come again after the answer."""
        left = {note: (note.end - note.start) / rate for note in self._held}
        self._rung |= {note._replace(start=0) for note in left if left[note] <= RING_SECONDS}
        self._mark()
        return [_json(note, 0, min(seconds, RING_SECONDS)) for note, seconds in left.items()]

    def _mark(self) -> None:
        board = self._board
        self._clock, self._total = board.state.clock, board.tones.total
        audible = (note for note in playing_now(board.state) if note.is_audible)
        self._held = [note for note in audible if note._replace(start=0) not in self._rung]


def _thinned(tones: bytes) -> bytes:
    """Of a flood of changes, only a few from each part are read."""
    step = max(len(tones) // (2 * SLOTS * _SAMPLE_BYTES), 1) * _SAMPLE_BYTES
    return b"".join(tones[at : at + _SAMPLE_BYTES] for at in range(0, len(tones), step))


def _in_slots(changes: list[SoundNote], start: int, cycles: int) -> list[Json]:
    """A voice's last change in a slot stands for the whole slot."""
    last = {
        (min(max(change.start - start, 0) * SLOTS // cycles, SLOTS - 1), change.voice): change
        for change in changes
    }
    notes: list[Json] = []
    next_starts: dict[int, float] = {}
    for (slot, voice), change in sorted(last.items(), reverse=True):
        begins, ends = slot / SLOTS, min((change.end - start) / cycles, next_starts.get(voice, 1))
        next_starts[voice] = begins
        if change.is_audible and ends > begins:
            notes.append(_json(change, begins, ends))
    return notes[::-1]


def _json(note: SoundNote, start: float, end: float) -> Json:
    return {
        "voice": note.voice,
        "wave": note.wave,
        "hertz": note.hertz,
        "volume": round(note.volume / LOUDEST, 3),
        "start": round(start, 5),
        "end": round(end, 5),
    }
