"""Files of versions 3 and 4, and a tick32.toml. Never write them again."""

from pathlib import Path

from PIL import Image

from host.cli import vmrun
from host.course.grading import grade_submission
from host.course.lab import load_lab
from tick32 import Machine, load_keys, load_rom

FOLDER = Path(__file__).parent


def test_a_lab_with_no_python_gives_the_same_points():
    lab, earned = load_lab(FOLDER / "format3/lab"), {}
    for work in (FOLDER / "format3/class").iterdir():
        earned[work.name] = [r.earned for r in grade_submission(lab, work, hidden=True).results]
    assert earned == {"right": [3, 2, 1, 1, 1], "careless": [0, 0, 0, 1, 0]}


def test_a_key_script_carries_arguments_a_file_and_a_bitmap():
    keys = load_keys(FOLDER / "format3/pixels.keys")
    m = Machine(load_rom(FOLDER / "format3/pixels.rom"), keys=keys)
    assert m.run().exit_code == 5
    assert m.bitmap.tolist() == [[[1, 2, 3], [0, 0, 255]]]


def test_every_key_of_a_project_file_still_counts(tmp_path):
    program, picture = FOLDER / "format3/project/main.s", tmp_path / "bitmap.png"
    assert vmrun.main([str(program), "--headless", "--screenshot", str(picture)]) == 7
    with Image.open(picture) as image:
        assert image.convert("RGB").getpixel((0, 0)) == tuple(b"cba")


def test_a_key_script_calls_a_routine():
    m = Machine(load_rom(FOLDER / "format4/call.rom"), keys=load_keys(FOLDER / "format4/call.keys"))
    m.run()
    assert (m.cycles, m.regs["a0"], m.regs["s1"], m.regs["s2"]) == (24, 9, 10, 0x5EED0012)
    assert m.run(seconds=1).exit_code == 0
