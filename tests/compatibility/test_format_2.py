"""Files of format version 2, which every later Tick32 must read. Never write them again."""

from pathlib import Path

from tick32 import Machine, load_rom

FOLDER = Path(__file__).parent / "format2"


def test_a_rom_remembers_its_machine():
    m = Machine(load_rom(FOLDER / "programs/board.rom"))
    assert (m.rom.machine.name, m.run().exit_code, m.console) == ("virt", 5, "hello, virt\n")
