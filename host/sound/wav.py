"""All that a machine has played, as a WAV file in machine time."""

import io
import wave

from host.sound.synthesizer import Synthesizer
from vm.base.units import CLOCK_HZ
from vm.board import Board
from vm.console import KEPT_OUTPUT
from vm.sound import SAMPLE_RATE, changes_in, heard_until

_MOST_MINUTES = 30
_MOST_CYCLES = _MOST_MINUTES * 60 * CLOCK_HZ
_FADE = CLOCK_HZ // 200  # cycles after the end, in which the last notes die away


def to_wav(board: Board) -> bytes:
    end = min(heard_until(board.state), _MOST_CYCLES)
    synthesizer, file = Synthesizer(), io.BytesIO()
    synthesizer.add(
        change._replace(start=_sample(change.start), end=_sample(min(change.end, end)))
        for change in changes_in(board.tones.kept())
    )
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        while left := _sample(end + _FADE) - synthesizer.position:
            writer.writeframesraw(synthesizer.render(min(left, SAMPLE_RATE)))
    return file.getvalue()


def missing_from_wav(board: Board) -> str:
    """What it cannot hold of this run, if anything."""
    if board.tones.total > KEPT_OUTPUT:
        return "is silent at first, since the program changed its sound too often to keep all"
    return f"holds only the first {_MOST_MINUTES} minutes" * (board.state.clock > _MOST_CYCLES)


def _sample(cycle: int) -> int:
    return cycle * SAMPLE_RATE // CLOCK_HZ
