import numpy as np
import pytest
from PIL import Image

from host.cli import vmrun
from tests.course.labs import LabFiles
from tick32 import Machine, load_rom

LAB = LabFiles("screen")

ALL = "put_cell off_the_screen put_text fill_box draw_panel any_size"
ROW_TEST = "bgeu    a0, t0,"
COLUMN_TEST = "bgeu    a1, t1,"

WRONG = {
    "one byte for each cell": ([("    slli    t0, t0, 1\n", "")], ALL, "put_cell(0, 5,"),
    "stores only the character": (
        [("sh      a2", "sb      a2")],
        ALL,
        "with ink 8, paper 0",
    ),
    "stores a word": ([("sh      a2", "sw      a2")], ALL, "column 1: expected no change"),
    "lets negative columns through": (
        [(COLUMN_TEST, "bge     a1, t1,")],
        "off_the_screen any_size",
        "at row 2, column 39: expected no change",
    ),
    "lets one row too many through": (
        [(ROW_TEST, "bgtu    a0, t0,")],
        "off_the_screen any_size",
        "row 25, column 3, below the screen",
    ),
    "loads signed characters": ([("lbu ", "lb  ")], "put_text", "use `lbu`"),
    "fills a row too many": (
        [("bge     s0, s2,", "bgt     s0, s2,")],
        "fill_box draw_panel any_size",
        "at row 3, column 3: expected no change",
    ),
    "leaves the inside of the panel without its colours": (
        [("addi    a4, a4, ' '", "li      a4, ' '")],
        "draw_panel any_size",
        "got a space with ink 0, paper 0",
    ),
    "takes the width for 40": (
        [("lw      t1, 0(t1)", "li      t1, 40")],
        "any_size",
        "on a screen of",
    ),
}

HONEST = {
    "signed comparisons": [
        (ROW_TEST, "bltz a0, put_cell_done; bltz a1, put_cell_done; bge a0, t0,"),
        (COLUMN_TEST, "bge     a1, t1,"),
    ],
    "two bytes for a cell": [("sh      a2, 0(t0)", "sb a2, 0(t0); srli a2, a2, 8; sb a2, 1(t0)")],
}


def test_the_reference_earns_the_points_of_the_handout():
    LAB.assert_points_as_in_handout()


def test_the_starter_runs_and_earns_nothing():
    assert Machine(load_rom(LAB.starter)).run().reason == "exit"
    LAB.assert_loses(LAB.starter, ALL, "nothing was drawn")


@pytest.mark.parametrize("name", WRONG)
def test_a_mistake_loses_its_points(name, tmp_path):
    changes, checks, feedback = WRONG[name]
    LAB.assert_loses(LAB.changed(tmp_path, *changes), checks, feedback)


@pytest.mark.parametrize("name", HONEST)
def test_another_honest_solution_loses_nothing(name, tmp_path):
    LAB.assert_loses(LAB.changed(tmp_path, *HONEST[name]), "")


def test_the_example_draws_a_diagonal():
    m = LAB.example()
    m.run()
    assert np.argwhere(m.screen.chars == ord("*")).tolist() == [[n, n] for n in range(10)]


def test_the_picture_is_what_the_reference_draws(tmp_path):
    made = tmp_path / "finished.png"
    vmrun.main([str(LAB.reference), "--headless", "--scale", "2", "--screenshot", str(made)])
    with Image.open(made) as actual, Image.open(LAB.lab.folder / made.name) as shown:
        assert np.array_equal(actual.convert("RGB"), shown.convert("RGB"))
