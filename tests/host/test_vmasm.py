from pathlib import Path

import pytest

from host.cli.vmasm import main
from host.programs import load_rom


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.s").write_text("main: li a0, 5\nret\n")


def test_the_same_bytes_wherever_it_is_built(tmp_path):
    assert main(["a.s"]) == main([str(tmp_path / "a.s"), "-o", "b.rom"]) == 0
    assert Path("a.rom").read_bytes() == Path("b.rom").read_bytes()


def test_strip_keeps_lines_and_drops_text():
    assert main(["a.s", "--strip"]) == 0
    rom = load_rom("a.rom")
    assert (rom.sources, len(rom.lines)) == ({}, 2)


def test_listing_and_disassembly(capsys):
    for arguments in (["a.s", "--listing", "-"], ["--disassemble", "a.rom"]):
        assert main(arguments) == 0
        assert "80000000  00500513  li a0, 5" in capsys.readouterr().out


def test_a_failure_keeps_the_old_output(capsys):
    Path("a.rom").write_text("old")
    Path("b.s").write_text("j main")
    assert main(["a.s", "b.s"]) == 1
    assert "add `.globl main` to a.s" in capsys.readouterr().err
    assert Path("a.rom").read_text() == "old"


def test_a_source_is_never_overwritten():
    assert main(["a.s", "-o", "a.s"]) == 1
    assert Path("a.s").read_text().startswith("main:")


def test_wrong_use():
    with pytest.raises(SystemExit, match="2"):
        main([])
