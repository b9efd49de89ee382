"""A recording repeats its run, however that ended."""

import json
import random
import signal
from functools import partial

import numpy as np
import pytest
from PIL import Image, ImageSequence

from host.display.interface import Control, Key
from host.display.pixels import to_rgb
from host.run.loop import RunLoop, RunPlan
from host.scripts.reading import load_keys, parse_keys
from tests.host.desktop import PATIENCE, Desktop
from tests.host.samples import DRAW, ECHO_INPUT, ECHO_KEYS, FAULT, PRINT_SEED, SPIN, sleep_ms
from tests.tools import posix_only, words_of
from tests.vm.programs import BUSY, NAMES, whole_state
from tick32 import Machine, assemble, load_rom

RESULTS = ("--report", "{}.json", "--screenshot", "{}.txt")


def results(name):
    return [part.format(name) for part in RESULTS]


def assert_replays(launch, folder, program):
    """Replays r.keys, and compares it with the run whose results are called `live`."""
    replay = launch(program, "--headless", "--keys", "r.keys", *results("again"))
    out, _ = replay.communicate(timeout=PATIENCE)
    live, again = (json.loads((folder / f"{n}.json").read_text()) for n in ("live", "again"))
    for key in ("cycles", "idle_cycles", "instructions", "seed", "exit_code"):
        assert again[key] == live[key]
    assert (folder / "again.txt").read_bytes() == (folder / "live.txt").read_bytes()
    return out


def record(stage, source, cues, keys=""):
    stage.cues, script, rom = cues, parse_keys(keys), assemble(source)
    boot = partial(Machine, rom, keys=script)
    loop = RunLoop(boot, RunPlan(script=script, open_display=stage.open), stage)
    loop.run()
    replay = Machine(rom, keys=parse_keys(loop.recording.text({})))
    return loop.machine, replay, replay.run(check=False)


@pytest.mark.parametrize("seed", range(4))
def test_random_live_input_on_top_of_a_script(stage, seed):
    rng = random.Random(seed)
    codes = [*b"ab #\"\\\n\t\b'", 0x80, 0x83]
    inputs = [Key(action, code) for action in ("press", "hold", "release") for code in codes]
    inputs += [Control.PAUSE, Control.FASTER, Control.SLOWER]
    cues = [(n * 0.004, rng.choice(inputs)) for n in range(50)] + [(0.25, Control.CLOSE)]
    keys = (
        'seed 0\nram 1500K\ninput "\\x00\\xff\\"#\\r\\n"\n20ms press x\n40ms stall 1ms\n9s press y'
    )
    live, replay, stop = record(stage, NAMES + BUSY, cues, keys)
    assert stop.reason == "time"
    assert whole_state(replay) == whole_state(live)


def test_a_key_after_a_fault_cannot_prevent_it_in_the_replay(stage):
    source = f"""{DRAW}
        la t0, 1f; csrw mtvec, t0; li t0, 0xFFFF0000; li t1, 2; sw t1, (t0)
        li t0, 0x800; csrw mie, t0; csrsi mstatus, 8
        li a7, 42; ecall
    1:  j 1b"""
    live, replay, stop = record(stage, source, [(0, Key("press", 65)), (1, Control.CLOSE)])
    assert (stop.reason, replay.cycles) == ("fault", live.cycles)


def test_a_reset_starts_the_recording_over(stage):
    cues = [(0.1, Key("press", 97)), (0.2, Control.RESET), (0.3, Key("press", 113))]
    live, replay, stop = record(stage, ECHO_KEYS, cues)
    assert (stop.exit_code, replay.console, replay.cycles) == (7, "113\n", live.cycles)


def test_snake_played_in_a_window_that_is_then_closed(launch, tmp_path):
    with Desktop() as desktop:
        options = ("--record", "r.keys", "--set", "start_level=2", *results("live"))
        process = launch("snake.rom", *options, env=desktop.env)
        desktop.wait_for_window(process)
        desktop.xdotool(
            "key space sleep 0.4 key Up sleep 0.2 keydown j sleep 0.4 key Escape keyup j"
        )
        assert process.wait(PATIENCE) == 0
    pressed = [event.value for event in load_keys(tmp_path / "r.keys").events]
    assert {0x20, 0x80, ord("j")} <= set(pressed)
    assert "LEVEL 2" in (tmp_path / "live.txt").read_text()
    assert_replays(launch, tmp_path, "snake.rom")


@pytest.mark.parametrize(
    "typed", [b"", b"no newline", bytes(range(256)) * 9 + "é\u2028\n".encode()]
)
def test_console_input_and_the_random_seed(launch, tmp_path, typed):
    source = PRINT_SEED + ECHO_INPUT + "li a7, 10; ecall"
    out, _ = launch("--record", "r.keys", *results("live"), source=source).communicate(typed)
    assert out.endswith(typed)
    assert assert_replays(launch, tmp_path, "p.s") == out


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("then", [SPIN, ECHO_INPUT], ids=["computing", "reading"])
def test_after_a_signal(launch, tmp_path, then, name):
    process = launch("--record", "r.keys", *results("live"), source=PRINT_SEED + then)
    process.stdout.read(1)
    process.send_signal(getattr(signal, name))
    assert process.wait(PATIENCE) == 128 + getattr(signal, name)
    assert_replays(launch, tmp_path, "p.s")


@posix_only
def test_a_closed_pipe_does_not_lose_the_recording(launch, tmp_path):
    process = launch("--record", "r.keys", source=f"1: {PRINT_SEED} j 1b")
    process.stdout.close()
    assert process.wait(PATIENCE) == 141
    assert load_keys(tmp_path / "r.keys").end > 0


def test_a_fault_in_live_play_prints_the_command_that_repeats_it(launch):
    source = f"{PRINT_SEED} li a7, 5; ecall; li a7, 1; addi a0, a0, MORE; ecall\n{FAULT}"
    process = launch("-D", "MORE=2", source=source)
    out, err = process.communicate(b"40\n")
    report, _, command = err.decode().partition("note: to repeat this run exactly: ")
    assert out.endswith(b"42")
    replay = launch(*words_of(command)[1:], "--headless")
    assert replay.communicate() == (out, report.encode())
    assert process.returncode == replay.returncode == 125


def test_a_run_that_cannot_start_keeps_the_old_recording(vmrun, tmp_path):
    (tmp_path / "r.keys").write_text("old")
    assert vmrun("--record r.keys --set nothing=1", SPIN).status == 2
    assert vmrun("--record r.keys", DRAW + SPIN).status == 2  # there is no display
    assert (tmp_path / "r.keys").read_text() == "old"


def gif_frames(path):
    with Image.open(path) as gif:
        return [
            (np.array(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]


def test_a_gif_shows_what_the_screen_showed_at_each_moment(vmrun, tmp_path):
    keys = "200ms press space\n2500ms press i"
    assert vmrun("snake.rom --headless --for 3500ms --gif s.gif --scale 2", keys=keys).status == 0
    machine = Machine(load_rom("snake.rom"), keys=parse_keys(keys))
    frames, shown_at = gif_frames(tmp_path / "s.gif"), 20
    assert len(frames) > 10
    for pixels, duration in frames:
        machine.run(until=shown_at * 10_000)
        assert np.array_equal(pixels[::2, ::2], to_rgb(machine.screen))
        shown_at += duration
    assert 3500 <= shown_at <= 4500


def test_a_gif_is_as_large_as_the_largest_screen(vmrun, tmp_path):
    def columns(count):
        return f"li t0, 0xFFFF0020; li t1, {count}; sw t1, (t0)\n{sleep_ms(100)}"

    source = DRAW + columns(10) + columns(60) + columns(5) + "li a7, 10; ecall"
    assert vmrun("--headless --gif s.gif", source).status == 0
    frames = gif_frames(tmp_path / "s.gif")
    assert [(pixels.shape[1], duration) for pixels, duration in frames] == [
        (480, 100),
        (480, 100),
        (480, 1000),
    ]


def test_expect(vmrun, tmp_path):
    golden = tmp_path / "g.txt"
    assert vmrun("--headless --for 1ms --screenshot g.txt", DRAW + SPIN).status == 0
    assert vmrun("--headless --for 1ms --expect g.txt", DRAW + SPIN) == (0, "", "")
    golden.write_text(golden.read_text().replace("A", "B"))
    status, out, err = vmrun("--headless --for 1ms --expect g.txt", DRAW + SPIN)
    assert (status, out) == (1, "")
    assert "row 0, column 0" in err
    assert vmrun("--headless --expect g.txt", DRAW + FAULT).status == 125
    status, _, err = vmrun("--headless --expect none.txt", SPIN)
    assert (status, "none.txt" in err) == (2, True)


def test_the_assemblers_warnings_are_shown(vmrun):
    assert "warning: careful" in vmrun("--headless --for 1ms", f'.warning "careful"\n{SPIN}').err
