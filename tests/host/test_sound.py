"""Sound as people get it: the samples of `--wav`, and live play on a pretended audio device."""

import ctypes.util
import os
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

from host.display.interface import Control
from host.sound import speaker, wav
from tests.host.samples import DRAW, exit_with, sleep_ms
from tests.tools import missing, posix_only
from tick32 import Machine, assemble
from vm.base.units import CLOCK_HZ

RATE = 44_100
SQUARE, TRIANGLE, SAW, NOISE = range(4)


def note(hertz, ms, form=TRIANGLE, volume=15, voice=0):
    stores = (f"li t0, {n}; sw t0, {4 * at}(s9)" for at, n in enumerate((hertz, volume, form, ms)))
    return f"li s9, {0xFFFF0040 + 16 * voice}\n" + "\n".join(stores) + "\n"


def samples_of(data):
    return np.frombuffer(data, "<i2").astype(float)


def sounds(samples):
    """The start and the length in milliseconds, and the pitch, of each stretch of sound."""
    loud = np.flatnonzero(np.abs(samples) > 20)
    found = []
    for run in np.split(loud, np.flatnonzero(np.diff(loud) > RATE // 200) + 1) if len(loud) else ():
        spectrum = np.abs(np.fft.rfft(samples[run[0] : run[-1]], 2 * RATE))
        found.append(
            (run[0] * 1000 / RATE, (run[-1] - run[0]) * 1000 / RATE, spectrum.argmax() / 2)
        )
    return found


def assert_sounds(samples, expected, within_ms=3):
    found = sounds(samples)
    assert [hertz for _, _, hertz in found] == pytest.approx([e[2] for e in expected], abs=1)
    assert [f[:2] for f in found] == [pytest.approx(e[:2], abs=within_ms) for e in expected]


def assert_no_click(samples, hertz):
    """No step is steeper than the loudest triangle's own slope, and that of its fading."""
    assert np.abs(np.diff(samples, prepend=0, append=0)).max() < 7300 * (4 * hertz / RATE + 1 / 88)


@pytest.fixture
def saved(vmrun):
    def run(source, options=""):
        result = vmrun(f"--headless --wav a.wav {options}", source)
        assert (result.status, result.err) == (0, "")
        with wave.open("a.wav") as file:
            assert file.getparams()[:3] == (1, 2, RATE)
            return samples_of(file.readframes(file.getnframes()))

    return run


@pytest.mark.parametrize("form", [SQUARE, TRIANGLE, SAW])
def test_pitches_and_lengths(saved, form):
    pitches = (55, 440, 3001, 19_000)
    samples = saved("".join(note(hz, 200, form) + sleep_ms(250) for hz in pitches) + exit_with(0))
    assert_sounds(samples, [(250 * n, 200, hertz) for n, hertz in enumerate(pitches)])


@pytest.mark.parametrize(
    ("form", "overtones"), [(SQUARE, [0, 1 / 3]), (TRIANGLE, [0, 1 / 9]), (SAW, [1 / 2, 1 / 3])]
)
def test_each_wave_has_its_own_overtones(saved, form, overtones):
    spectrum = np.abs(np.fft.rfft(saved(note(200, 1000, form) + exit_with(0))[:RATE]))
    assert spectrum[[400, 600]] / spectrum[200] == pytest.approx(overtones, abs=0.01)


def test_noise_has_no_pitch_and_is_the_same_each_time(saved):
    first, second = (saved(note(1000, 500, NOISE) + exit_with(0)) for _ in range(2))
    power = np.abs(np.fft.rfft(first)) ** 2
    assert power.max() < power.sum() / 100 and (first == second).all()


def test_volume_is_linear_and_four_voices_do_not_clip(saved):
    peaks = [np.abs(saved(note(100, 99, SQUARE, n) + exit_with(0))).max() for n in (5, 15)]
    together = saved("".join(note(100, 99, SQUARE, voice=n) for n in range(4)) + exit_with(0))
    assert peaks[0] * 3 == pytest.approx(peaks[1], abs=3)
    assert np.abs(together).max() == pytest.approx(4 * peaks[1], abs=4) and 4 * peaks[1] < 32_000


def test_nothing_clicks_at_a_start_a_change_or_the_end_of_the_run(saved):
    steps = ((333, 7, 15), (251, 50, 2), (0, 5, 15), (199, 999, 15))
    source = "".join(note(hz, ms, volume=volume) + sleep_ms(13) for hz, ms, volume in steps)
    assert_no_click(saved(source + "1: j 1b", "--for 61ms"), 333)


def test_a_note_rings_out_after_an_exit_but_not_for_ever(saved):
    assert_sounds(saved(note(500, 0xFFFFFFFF) + exit_with(0)), [(0, 2000, 500)])


def test_a_long_run_says_what_is_left_out(vmrun, monkeypatch):
    monkeypatch.setattr(wav, "_MOST_CYCLES", CLOCK_HZ)
    assert (
        "holds only the first" in vmrun("--headless --wav a.wav", sleep_ms(3000) + exit_with(0)).err
    )
    assert Path("a.wav").stat().st_size < 2.1 * RATE


def test_wrong_uses_are_refused(vmrun):
    assert "would overwrite the program" in vmrun("--wav p.s", exit_with(0)).err
    assert "needs a sound device" in vmrun("p.s --machine virt --wav a.wav").err


class Device:
    """It asks for samples as the stage's time passes."""

    def __init__(self, stage):
        self.stage, self.data, self.opened, self.closed = stage, b"", 0, 0
        self.pass_time = stage.sleep

    def open(self, render):
        self.render, self.opened = render, self.opened + 1
        self.data = bytes(2 * int(self.stage.now * RATE))
        return self.close

    def close(self):
        self.closed += 1

    def sleep(self, seconds):
        self.pass_time(seconds)
        if self.opened > self.closed:
            self.data += self.render(int(self.stage.now * RATE) - len(self.data) // 2)

    def hear(self, source, *cues, **plan):
        self.stage.run(source, *cues, **plan)
        assert self.opened == self.closed
        return samples_of(self.data)


@pytest.fixture
def device(stage, monkeypatch):
    device = Device(stage)
    clock = type("Clock", (), {"monotonic": lambda: stage.now, "sleep": device.sleep})
    monkeypatch.setattr(stage, "sleep", device.sleep)
    monkeypatch.setattr(speaker, "open_device", device.open)
    for module in ("sound.speaker", "run.loop"):
        monkeypatch.setattr(f"host.{module}.time", clock)
    return device


TWO_NOTES = note(300, 205) + sleep_ms(413) + note(400, 300) + sleep_ms(500)
IDLE = "1:" + sleep_ms(1000) + "j 1b"


@pytest.mark.parametrize("speed", [1 / 8, 1, 3])
def test_live_sound_keeps_its_pitch_at_any_speed(device, speed):
    samples = device.hear(DRAW + TWO_NOTES + IDLE, stop_at=CLOCK_HZ, speed=speed)
    assert_sounds(samples, [(0, 205 / speed, 300), (413 / speed, 300 / speed, 400)])
    assert_no_click(samples, 400)


def test_with_no_screen_a_busy_program_plays_in_time_and_rings_out(device):
    wait = "1: lw t0, 12(s9); bnez t0, 1b\n"
    samples = device.hear(note(300, 20) + wait + sleep_ms(100) + note(600, 400) + exit_with(0))
    assert sounds(samples)[1] == pytest.approx((120, 400, 600), abs=3)


@pytest.mark.parametrize(("key", "rest"), [(Control.PAUSE, 700), (Control.MUTE, 300)])
def test_pause_holds_a_note_and_mute_only_hides_it(device, key, rest):
    samples = device.hear(DRAW + note(300, 1000) + IDLE, (0.3, key), (0.7, key), stop_at=12_000_000)
    assert_sounds(samples, [(0, 360, 300), (700, rest, 300)], within_ms=25)
    assert_no_click(samples, 300)


def test_a_reset_drops_the_old_note(device):
    cues = (0.5, Control.RESET), (0.75, Control.CLOSE)
    samples = device.hear(DRAW + sleep_ms(400) + note(300, 9000) + IDLE, *cues)
    assert_sounds(samples, [(400, 100, 300)], within_ms=25)


@pytest.mark.parametrize(("source", "is_muted"), [(TWO_NOTES, True), ("", False)])
def test_no_device_is_opened_for_nothing(device, source, is_muted):
    device.hear(DRAW + source + IDLE, stop_at=CLOCK_HZ, is_muted=is_muted)
    assert device.opened == 0


def test_after_going_back_the_note_of_that_moment_is_heard(device):
    machine, playing = Machine(assemble(TWO_NOTES + IDLE)), speaker.Speaker()
    machine.run(seconds=0.1)
    earlier = machine.snapshot()
    for start in (lambda: machine.run(seconds=0.4), lambda: machine.restore(earlier)):
        start()
        for _ in range(10):
            machine.run(seconds=0.02)
            playing.play(machine.board, CLOCK_HZ // 50, 1)
            device.sleep(0.02)
        device.sleep(0.2)
    assert_sounds(samples_of(device.data), [(0, 213, 400), (400, 105, 300)])


def run_alone(tmp_path, **environment):
    (tmp_path / "a.s").write_text(note(700, 300) + exit_with(0))
    command = [sys.executable, "-m", "host.cli.vmrun", tmp_path / "a.s"]
    no_server = {"PULSE_SERVER": f"unix:{tmp_path / 'none'}"}
    done = subprocess.run(command, env=os.environ | no_server | environment, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@posix_only
@pytest.mark.skipif(sys.platform != "linux", reason="needs OpenAL Soft")
def test_pyglet_plays_it_and_without_a_device_says_nothing(tmp_path):
    if not ctypes.util.find_library("openal"):
        missing("libopenal1 is not installed")
    heard, settings = tmp_path / "heard.wav", tmp_path / "alsoft.conf"
    options = f"frequency={RATE}\nchannels=mono\nsample-type=int16\n[wave]\nfile={heard}\n"
    settings.write_text(f"[general]\ndrivers=wave\n{options}")
    run_alone(tmp_path, ALSOFT_CONF=str(settings))
    longest = max(sounds(samples_of(heard.read_bytes()[100:])), key=lambda sound: sound[1])
    assert longest[2] == pytest.approx(700, abs=10)
    run_alone(tmp_path, ALSOFT_DRIVERS="none")
