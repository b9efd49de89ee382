"""Programs, recordings and a lab of the first release, with the results that it gave for them.

Each `NAME.rom` has a recording in `NAME.keys`, its result in `NAME.json`, and its last screen in
`NAME.txt` unless that was blank. Never write these files again: a difference is a broken promise.
"""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

from host.cli import vmlab, vmrun
from host.golden.expect import difference
from roms import RELEASED
from tick32 import Machine, load_keys, load_rom

FOLDER = Path(__file__).parent / "format1"


def roms(*folders):
    paths = [path for folder in folders for path in sorted((FOLDER / folder).glob("*.rom"))]
    assert paths
    return pytest.mark.parametrize("rom", paths, ids=lambda path: path.stem)


def released_result(rom):
    return json.loads(rom.with_suffix(".json").read_bytes())


def played(rom, program):
    machine = Machine(load_rom(program), keys=load_keys(rom.with_suffix(".keys")))
    return machine, machine.run(check=False)


def assert_same_screen(rom, machine):
    if rom.with_suffix(".txt").exists():
        assert difference(rom.with_suffix(".txt"), machine.screen) is None
    else:
        assert not machine.screen.text.strip()


@roms("programs", "library", "c", "games")
def test_a_rom_and_its_recording_give_the_same_run(rom, tmp_path, capsysbinary):
    report, keys = tmp_path / "report.json", rom.with_suffix(".keys")
    status = vmrun.main([str(rom), "--headless", "--keys", str(keys), "--report", str(report)])
    printed = capsysbinary.readouterr()
    result = json.loads(report.read_bytes()) | {"status": status, "output": printed.out.decode()}
    expected = released_result(rom)
    assert {key: result[key] for key in expected} == expected
    assert b"is for the ROM" not in printed.err
    assert_same_screen(rom, played(rom, rom)[0])


@roms("programs")
def test_either_core_counts_the_same_cycles(rom, either_core):
    machine, _ = played(rom, rom)
    expected = released_result(rom)
    assert (machine.cycles, machine.console) == (expected["cycles"], expected["output"])


@roms("programs")
def test_a_source_assembles_to_the_same_program(rom):
    (source,) = [path for path in rom.parent.glob(f"{rom.stem}.*") if path.suffix in (".s", ".asm")]
    today, released = load_rom(source), load_rom(rom)
    assert (today.identity, today.symbols) == (released.identity, released.symbols)


@roms("library", "games")
def test_a_source_still_works_on_todays_library(rom, tmp_path):
    """The library's cycle counts and random numbers may change, so a game need only start."""
    sources = load_rom(rom).sources
    for name, text in sources.items():
        if not name.startswith("lib/"):
            (tmp_path / name).write_text(text, encoding="utf-8")
    source = tmp_path / f"{rom.stem}.s"
    if rom.parent.name == "games":
        machine = Machine(load_rom(source))
        machine.run(seconds=0.2)
        assert "SPACE" in machine.screen.text
    else:
        machine, stop = played(rom, source)
        expected = released_result(rom)
        assert (machine.console, stop.exit_code) == (expected["output"], expected["exit_code"])
        assert_same_screen(rom, machine)


def test_a_lab_gives_its_class_the_same_points(tmp_path):
    def points(path):
        rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
        return [row | {"notes": bool(row["notes"])} for row in rows]  # wording may change

    folders = [str(FOLDER / "lab"), str(FOLDER / "class")]
    assert vmlab.main(["grade", *folders, "-o", str(tmp_path), "-j", "1"]) == 0
    assert points(tmp_path / "grades.csv") == points(FOLDER / "grades.csv")


@roms("programs")
def test_a_rom_that_needs_nothing_new_is_written_as_it_was(rom):
    assert replace(load_rom(rom), file_bytes=None).file_contents() == rom.read_bytes()


@roms("games")
def test_a_recording_of_a_bundled_game_picks_its_release(rom, tmp_path, capsys, monkeypatch, boot):
    monkeypatch.chdir(tmp_path)
    keys = rom.with_suffix(".keys")
    assert load_rom(rom.name).identity != load_keys(keys).rom
    expect = ["--expect", str(rom.with_suffix(".txt"))]
    assert vmrun.main([rom.name, "--headless", "--keys", str(keys), *expect]) == 0
    assert capsys.readouterr().err == ""
    machine, _ = played(rom, rom.name)
    assert machine.cycles == released_result(rom)["cycles"]
    assert_same_screen(rom, machine)
    assert boot(rom.name, keys=keys).rom.identity == machine.rom.identity == load_keys(keys).rom


def test_the_released_games_are_named_by_their_identities():
    paths = sorted(RELEASED.iterdir())
    assert [path.stem.partition("-")[2] for path in paths] == [load_rom(p).identity for p in paths]
