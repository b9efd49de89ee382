import subprocess

import pytest

from host.programs import assemble, load_rom
from tests.tools import require
from vm.elf.reader import read_elf
from vm.elf.writer import write_elf
from vm.errors import RomError

SMALL = write_elf(assemble("main: li a0, 7\nret\n.data\nv: .word 1\n.bss\n.space 8"))


def run(tool, *args):
    return subprocess.run([require(tool), *args], capture_output=True, text=True, timeout=60)


def test_round_trip():
    rom = load_rom("snake.rom")
    back = read_elf(write_elf(rom), "snake.rom")
    for part in ("entry", "segments", "sections", "lines", "sources", "services"):
        assert getattr(back, part) == getattr(rom, part)
    assert sorted(back.symbol_table) == sorted(rom.symbol_table)


def test_gnu_tools_and_qemu_take_a_rom(tmp_path):
    path = tmp_path / "a.rom"
    path.write_bytes(SMALL)
    readelf = run("riscv64-unknown-elf-readelf", "-aw", path)
    objdump = run("riscv64-unknown-elf-objdump", "-dl", path)
    assert (readelf.returncode, readelf.stderr, objdump.stderr) == (0, "", "")
    assert "program.s:2" in objdump.stdout
    board = ["-M", "virt", "-bios", "none", "-display", "none", "-nic", "none"]
    qemu = run("qemu-system-riscv32", *board, "-device", f"loader,file={path},cpu-num=0")
    assert qemu.returncode == 7


def test_damage_is_refused_by_name():
    for at in range(0, len(SMALL), 3):
        for data in (SMALL[:at], SMALL[:at] + bytes([SMALL[at] ^ 0x10]) + SMALL[at + 1 :]):
            with pytest.raises(RomError, match=r"^a\.rom "):
                read_elf(data, "a.rom")


def test_a_newer_format_is_refused():
    with pytest.raises(RomError, match="format version 2"):
        read_elf(SMALL.replace(b"TICK32\0\0\1", b"TICK32\0\0\2"), "a.rom")


def compile_c(folder, flags):
    (folder / "c.c").write_text("int g = 1;\nvoid _start(void) { g++; }")
    usual = ["-g", "-nostdlib", "-march=rv32im", "-mabi=ilp32", "-Wl,-Ttext=0x80000000"]
    run("riscv64-unknown-elf-gcc", *usual, *flags.split(), folder / "c.c", "-o", folder / "c")
    return load_rom(folder / "c")


def test_an_executable_from_gcc(tmp_path):
    rom = compile_c(tmp_path, "")
    assert not rom.services
    assert rom.segments[0].address == rom.entry == 0x80000000
    assert rom.find_symbol("g").kind == "data"
    assert rom.line_at(rom.entry).line == 2


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-march=rv64im -mabi=lp64 -mcmodel=medany", "64-bit"),
        ("-march=rv32imc", "compressed"),
        ("-c", "object file"),
        ("-Wl,-Ttext=0x10000", "RAM starts at"),
    ],
)
def test_a_wrong_executable_is_explained(tmp_path, flags, expected):
    with pytest.raises(RomError, match=expected):
        compile_c(tmp_path, flags)
