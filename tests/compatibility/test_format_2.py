"""Files of format version 2, which every later Tick32 must read. Never write them again."""

import csv
from pathlib import Path

from host.cli import vmlab
from tick32 import Machine, load_rom

FOLDER = Path(__file__).parent / "format2"


def test_a_rom_remembers_its_machine():
    m = Machine(load_rom(FOLDER / "programs/board.rom"))
    assert (m.rom.machine.name, m.run().exit_code, m.console) == ("virt", 5, "hello, virt\n")


def test_a_lab_remembers_its_machine(tmp_path):
    folders = [str(FOLDER / "lab"), str(FOLDER / "class")]
    assert vmlab.main(["grade", *folders, "-o", str(tmp_path), "-j", "1"]) == 0
    rows = csv.DictReader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines())
    assert {row["student"]: row["score"] for row in rows} == {"right": "5", "starter": "2"}
