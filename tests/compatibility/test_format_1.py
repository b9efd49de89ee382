"""Files of format version 1, which every later Tick32 must read. Never write them again."""

from pathlib import Path

from host.golden.expect import difference
from tick32 import Machine, assemble, load_keys, load_rom

FOLDER = Path(__file__).parent / "format1"


def played(rom):
    machine = Machine(rom, keys=load_keys(FOLDER / "sample.keys"))
    assert machine.run().reason == "time"
    return machine


def test_the_rom_is_read_whole():
    rom = load_rom(FOLDER / "sample.rom")
    assert rom.identity == load_keys(FOLDER / "sample.keys").rom == "477c40ace2f990b6"
    assert rom.text_of(rom.line_at(rom.symbols["wait"])) == "    call    trap_wait"


def test_the_key_script_gives_the_same_run_and_the_golden_screen():
    m = played(load_rom(FOLDER / "sample.rom"))
    assert (m.cycles, m.idle_cycles, m.instructions) == (30_000_000, 29_972_547, 16_179)
    assert difference(FOLDER / "sample.txt", m.screen) is None


def test_the_golden_pins_colours_too():
    m = played(load_rom(FOLDER / "sample.rom"))
    m.write_bytes(0xB8001, b"\x01")
    assert "row 0, column 0" in difference(FOLDER / "sample.txt", m.screen)


def test_its_source_still_works_on_todays_library():
    source = load_rom(FOLDER / "sample.rom").sources["sample.s"]
    assert difference(FOLDER / "sample.txt", played(assemble(source)).screen) is None
