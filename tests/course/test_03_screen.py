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

WARNED_OF = {
    "stores a word": ([("sh      a2", "sw a2")], "put_cell", "use `sh`"),
    "takes SCREEN_COLUMNS for the width": (
        [("    lw      t1, 0(t1)\n", "")],
        "put_cell",
        "is not the width",
    ),
    "runs on into the next row": ([(COLUMN_TEST, "bgtu a1, t1,")], "off_the_screen", "end to end"),
    "does not restore an s register": (
        [("    lw      s5, 20(sp)\n", "")],
        "fill_box",
        "changed s5",
    ),
    "trusts an a register across a call": (
        [("    lw      a3, 12(sp)\n", "")],
        "draw_panel",
        "uses a3, which the call of `fill_box`",
    ),
}

HONEST = {
    "no frames, and a private helper with rules of its own": [
        (
            LAB.between("put_cell:\n", "# The rest is given"),
            """
            plot:   li t0, SCREEN_ROWS; lw t0, 0(t0); bgeu t3, t0, 1f   # t5 at (t3, t4)
                    li t0, SCREEN_COLUMNS; lw t0, 0(t0); bgeu t4, t0, 1f
                    mul t0, t0, t3; add t0, t0, t4; add t0, t0, t0; li t1, SCREEN; add t0, t0, t1
                    sh t5, 0(t0)
            1:      ret
            put_cell: mv t3, a0; mv t4, a1; mv t5, a2; j plot
            put_text: mv t6, ra; mv t3, a0; mv t4, a1
            1:      lbu t5, 0(a2); beqz t5, done; or t5, t5, a3; jal plot
                    addi t4, t4, 1; addi a2, a2, 1; j 1b
            done:   mv ra, t6; ret
            draw_panel: ori a5, a4, ' '; ori a4, a4, '#'; j box
            fill_box: mv a5, a4
            box:    mv t6, ra; mul a6, a2, a3; addi a2, a2, -1; addi a7, a3, -1
            1:      beqz a6, done; addi a6, a6, -1; div t3, a6, a3; rem t4, a6, a3; mv t5, a4
                    beqz t3, 2f; beqz t4, 2f; beq t3, a2, 2f; beq t4, a7, 2f; mv t5, a5
            2:      add t3, t3, a0; add t4, t4, a1; jal plot; j 1b
            """,
        )
    ],
    "saves t registers that it need not, and works in gp": [
        ("put_cell:\n", ".data\n.balign 4\nk: .word 0\n.text\nput_cell: sw t0, k, gp; mv t5, t1\n"),
        ("put_cell_done:\n", "put_cell_done: lw t0, k; mv t1, t5\n"),
    ],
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


@pytest.mark.parametrize("name", WARNED_OF)
def test_a_mistake_that_the_handout_warns_of_is_named(name, tmp_path):
    changes, checks, feedback = WARNED_OF[name]
    LAB.assert_caught(LAB.changed(tmp_path, *changes), checks, feedback)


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
