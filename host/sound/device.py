"""The computer's audio device, through pyglet."""

import atexit
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from host.base.streams import STDERR
from host.display import load_pyglet
from vm.sound import SAMPLE_RATE

_DRIVERS = ("xaudio2", "directsound", "pulse", "openal", "silent")  # OpenAL adds the most lag
_SAMPLE_BYTES = 2
_BUFFER_MS, _REFILL_BELOW_MS = 50, 42
_REFILL_SECONDS = 0.004
_PATIENCE_SECONDS = 2.0
_TURN_SECONDS = 0.0005  # that Python gives a busy thread, while the one for audio waits


def open_device(render: Callable[[int], bytes]) -> Callable[[], None] | None:
    """It calls `render` for so many samples. Gives a way to close it, or None if there is none."""
    closers: list[Callable[[], None] | None] = []  # stays empty if opening fails, or takes too long
    _quietly(load_pyglet)
    _patiently(lambda: closers.append(_open(render)))
    return partial(_patiently, closers[0]) if closers and closers[0] else None


def _open(render: Callable[[int], bytes]) -> Callable[[], None] | None:
    import pyglet

    pyglet.options.audio = _DRIVERS
    from pyglet import media
    from pyglet.media.codecs import AudioData, AudioFormat
    from pyglet.media.drivers.base import AbstractAudioPlayer
    from pyglet.media.drivers.silent.adaptation import SilentDriver

    driver = media.get_audio_driver()
    if driver is None or isinstance(driver, SilentDriver):
        return None
    atexit.unregister(media.drivers._delete_audio_driver)  # it would wait for ever for a stuck one
    # pyglet keeps at least a third of a second in hand, and has no option for less.
    AbstractAudioPlayer._buffered_data_ideal_size = _fixed_size(_BUFFER_MS)
    AbstractAudioPlayer._buffered_data_comfortable_limit = _fixed_size(_REFILL_BELOW_MS)
    driver.worker._nap_time = _REFILL_SECONDS
    sys.setswitchinterval(_TURN_SECONDS)

    source = media.StreamingSource()
    source.audio_format = AudioFormat(1, 8 * _SAMPLE_BYTES, SAMPLE_RATE)
    source.is_precise = lambda: True
    source.get_audio_data = lambda size, *_: AudioData(render(size // _SAMPLE_BYTES), size)
    player = media.Player()
    player.queue(source)
    player.play()
    feeder = player._audio_player
    feeder.work = partial(_quietly, feeder.work)  # the device may go away

    def close() -> None:
        _quietly(player.delete)
        media.drivers._delete_audio_driver()

    return close


def _quietly(action: Callable[[], object]) -> None:
    with suppress(Exception):  # pyglet's have no common base, and a missing library raises others
        action()


def _patiently(action: Callable[[], object]) -> None:
    """On Linux the device is a server, which may never answer."""
    with _no_complaints():
        if sys.platform == "linux":
            thread = threading.Thread(target=_quietly, args=[action], daemon=True)
            thread.start()
            thread.join(_PATIENCE_SECONDS)
        else:
            _quietly(action)


def _fixed_size(milliseconds: int) -> Any:
    size = SAMPLE_RATE * milliseconds // 1000 * _SAMPLE_BYTES
    return property(lambda player: size, lambda player, ignored: None)


@contextmanager
def _no_complaints() -> Iterator[None]:
    """Where there is no device, the system's libraries say so at length."""
    kept = os.dup(STDERR)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), STDERR)
        yield
    finally:
        os.dup2(kept, STDERR)
        os.close(kept)
