"""The real command in a real window."""

import json
import signal

import numpy as np
import pytest

from host.display.overlays import help_panel
from host.display.pixels import to_rgb
from tests.host.desktop import PATIENCE, SIZE, Desktop, wait_for
from tests.host.samples import DRAW, ECHO_INPUT, ECHO_KEYS, EXIT, SPIN, UNCOMPILED, exit_with
from tick32 import Machine, assemble
from vm.font import default_font

BORDER = (20, 20, 24)
# Prints KEY_HELD whenever it changes.
WATCH_HELD = """
        li s0, 0xFFFF0010
same:   li a0, 5
        li a7, 32
        ecall
        lw a0, 0(s0)
        beq a0, s1, same
        mv s1, a0
        li a7, 1
        ecall
        li a0, 10
        li a7, 11
        ecall
        j same
"""


@pytest.fixture(scope="module")
def desktop():
    with Desktop() as desktop:
        yield desktop


@pytest.fixture
def show(desktop, launch):
    """Starts `vmrun`, and gives the process and its window. --limit ends it if a test is stuck."""
    wait_for(lambda: not desktop.windows(), "the last test's window to go")

    def start(*arguments, env=None, **options):
        limit = ("--limit", f"{PATIENCE}s")
        process = launch(*arguments, *limit, env=desktop.env | (env or {}), **options)
        return process, desktop.wait_for_window(process)

    return start


def picture_of(source):
    machine = Machine(assemble(source))
    machine.run(cycles=100)
    return to_rgb(machine.screen)


def framed(picture, scale, width, height):
    """A window of this size, with the picture enlarged in its middle."""
    picture = picture.repeat(scale, 0).repeat(scale, 1)
    window = np.full((height, width, 3), BORDER, np.uint8)
    top, left = (height - picture.shape[0]) // 2, (width - picture.shape[1]) // 2
    window[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
    return window


def cells_showing(character, pixels):
    """The row and column of each cell that has the shape of `character`, in any colours."""
    rows, columns = pixels.shape[0] // 8, pixels.shape[1] // 8
    cells = pixels.reshape(rows, 8, columns, 8, 3).transpose(0, 2, 1, 3, 4)
    inked = (cells != cells[:, :, 7:, 7:]).any(axis=4)
    glyph = np.unpackbits(np.frombuffer(default_font(), np.uint8)).reshape(256, 8, 8)
    return np.argwhere((inked == glyph[ord(character)]).all(axis=(2, 3))).tolist()


def test_the_snake_turns_when_keys_are_pressed(desktop, show):
    options = ("--scale", 2, "--seed", 7, "--set", "step_ms=300")
    process, _ = show("snake.rom", *options)

    def head():
        found = [cell for cell in cells_showing("S", desktop.pixels(640, 384)[::2, ::2]) if cell[0]]
        return found[0] if len(found) == 1 else None

    def wait_for_step(way, what):
        last = wait_for(head, "the snake's head")

        def stepped():
            nonlocal last
            before, last = last, head() or last
            return tuple(np.sign(np.subtract(last, before))) == way

        wait_for(stepped, what)

    desktop.xdotool("key space")
    wait_for_step((0, 1), "the snake to go right")
    desktop.xdotool("key i")
    wait_for_step((-1, 0), "the snake to go up")
    desktop.xdotool("key Left")
    wait_for_step((0, -1), "the snake to go left")
    desktop.xdotool("key q")
    assert process.wait(PATIENCE) == 0


def test_each_physical_press_is_one_key(desktop, show):
    process, _ = show(source=ECHO_KEYS, env=UNCOMPILED)
    desktop.xdotool("key a A exclam Up Down Left Right space Return Tab BackSpace ctrl+b F9")
    desktop.xdotool("keydown z sleep 0.9 keyup z")  # long enough for the server to repeat it
    desktop.xdotool("keydown Shift_L keydown 1 keyup Shift_L keyup 1 key exclam q")
    out, _ = process.communicate(timeout=PATIENCE)
    assert bytes(map(int, out.split())) == b"aA!\x80\x81\x82\x83 \n\t\bz!!q"
    assert process.returncode == 7


def test_losing_the_focus_releases_held_keys(desktop, show):
    process, window = show(source=WATCH_HELD, env=UNCOMPILED)
    root = desktop.xdotool("search --maxdepth 0 --name .*").split()[0]
    desktop.xdotool("keydown Left")
    assert process.stdout.readline() == b"4\n"
    desktop.xdotool(f"mousemove {SIZE[0] - 1} {SIZE[1] - 1} windowfocus {root}")
    assert process.stdout.readline() == b"0\n"
    desktop.xdotool(f"keyup Left windowfocus --sync {window} keydown Left")
    assert process.stdout.readline() == b"4\n"
    desktop.xdotool("keyup Left")
    assert process.stdout.readline() == b"0\n"


def test_the_picture_is_crisp_at_any_size(desktop, show, tmp_path):
    source = DRAW + ECHO_KEYS
    picture = picture_of(source)
    process, window = show("--scale", 2, "--report", "r.json", source=source, env=UNCOMPILED)
    desktop.wait_for_picture(framed(picture, 2, 640, 400), "twice the size")
    desktop.xdotool(f"windowsize {window} 1100 700")
    desktop.wait_for_picture(framed(picture, 3, 1100, 700), "three times the size, with a border")
    desktop.xdotool("key F11")
    desktop.wait_for_picture(framed(picture, 4, *SIZE), "the full screen")
    desktop.xdotool("key F11")
    desktop.wait_for_picture(framed(picture, 3, 1100, 700), "the window again")

    desktop.xdotool("key F1")
    panel = framed(to_rgb(help_panel()), 3, 1100, 700)
    inside = (panel != BORDER).any(axis=2)
    wait_for(lambda: (desktop.pixels(1100, 700) == panel)[inside].all(), "the help")
    desktop.xdotool("key Escape Escape")
    assert process.communicate(timeout=PATIENCE) == (b"", b"")  # no hot key reached the program
    assert process.returncode == 0
    assert json.loads((tmp_path / "r.json").read_text())["reason"] == "closed"


def test_the_last_screen_stays_until_escape(desktop, show):
    source = DRAW + exit_with(3)
    process, _ = show("--scale", 1, source=source, env=UNCOMPILED)
    desktop.wait_for_picture(picture_of(source)[:100], "the last screen")
    assert process.poll() is None
    desktop.xdotool("key Escape")
    assert process.wait(PATIENCE) == 3


def test_waiting_for_console_input_does_not_freeze_the_window(desktop, show):
    process, _ = show(source=DRAW + ECHO_INPUT + EXIT, bufsize=0)
    process.stdin.write(b"hello\n")
    assert process.stdout.readline() == b"hello\n"
    desktop.xdotool("key Escape")
    assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def test_ctrl_c_closes_the_window(show):
    process, _ = show(source=ECHO_KEYS)
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == 130
    assert b"Traceback" not in process.stderr.read()


def test_no_opengl_names_the_ways_out(launch):
    with Desktop("-extension", "GLX") as desktop:
        process = launch(source=DRAW + SPIN, env=desktop.env)
        message = process.communicate(timeout=PATIENCE)[1].decode()
    assert process.returncode == 2
    assert message.startswith("error: cannot open a window: OpenGL")
    assert "--headless" in message


def test_f6_shows_the_timeline_under_the_screen_and_hides_it_again(desktop, show):
    process, window = show("--scale", "2", source="li t0, 0xB8000\nsb t0, 0(t0)\nx: j x")

    def has_height(height):
        return f"640x{height}" in desktop.xdotool(f"getwindowgeometry {window}")

    def busy_pixels():
        return (desktop.pixels(640, 450)[400:] == (0x55, 0x55, 0xFF)).all(axis=2).sum()

    desktop.xdotool("key F6")
    wait_for(lambda: has_height(450) and busy_pixels() >= 400 * 6, "a second of main code")
    desktop.xdotool("key F6")
    wait_for(lambda: has_height(400), "the window to shrink")
    desktop.xdotool("key Escape")
    assert process.wait(PATIENCE) == 0


def test_a_bitmap_stays_whole_after_the_exit(show, desktop):
    source = f".data\nart: .word 0xFF0000, 0x7F010203\n.space 6392\n.text\n{exit_with(0)}"
    process, _ = show("--bitmap", "40x40@art", "--scale", "9", source=source, env=UNCOMPILED)
    picture = np.zeros((40, 40, 3), np.uint8)
    picture[0, :2] = (255, 0, 0), (1, 2, 3)
    wait_for(lambda: (desktop.pixels(360, 408)[360:] == (0, 0, 170)).all(2).any(), "the banner")
    desktop.wait_for_picture(framed(picture, 9, 360, 360), "the bitmap")
    desktop.xdotool("key Escape")
    assert process.wait() == 0
