"""The samples that the page makes. They are rendered offline, so no test waits for a clock."""

import numpy as np
import pytest
from playwright.sync_api import expect

RATE = 16_000
OFFLINE = f"""window.AudioContext = function () {{
    return (window.offline = new OfflineAudioContext(1, {RATE}, {RATE}));
}}"""
RENDER = "async () => [...(await offline.startRendering()).getChannelData(0)]"
TRIANGLE = """
main:   li t0, 0xFFFF0040
        li t1, 250
        sw t1, 0(t0)
        li t1, 15
        sw t1, 4(t0)
        li t1, 1
        sw t1, 8(t0)
        li t1, 501
        sw t1, 12(t0)
        li a7, 10
        ecall
"""


def test_a_note_has_its_pitch_and_length_and_mute_is_remembered(tab):
    tab.page.evaluate(f"void ({OFFLINE})")
    tab.program(TRIANGLE).keyboard.press("F7")
    expect(tab.button("Mute")).to_have_attribute("aria-pressed", "true")
    assert tab.page.evaluate("Object.keys(localStorage).some((key) => key.endsWith('/muted'))")
    tab.press("Run")
    tab.says("exited")
    assert tab.page.evaluate("window.offline") is None

    tab.press("Mute", "Reset")
    tab.says("Ready").press("Run")
    tab.says("exited")
    samples = np.array(tab.page.evaluate(RENDER))
    heard = np.flatnonzero(abs(samples) > 0.01) / RATE
    assert heard[0] < 0.1
    assert heard[-1] - heard[0] == pytest.approx(0.5, abs=0.01)
    assert abs(np.fft.rfft(samples)).argmax() == 250
    assert samples.max() == pytest.approx(0.22, abs=0.01)
    assert abs(np.diff(samples)).max() < 0.03  # no click
