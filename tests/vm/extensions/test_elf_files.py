"""The extensions in an ELF file, as GNU's tools write them and read them."""

import pytest

from tests.vm.gnu import BARE, build_text, on_qemu, run
from tick32 import assemble, load_rom
from vm.elf.architecture import foreign_extensions
from vm.elf.reader import read_elf

FLOAT = "fadd.s f0, f0, f0"


@pytest.mark.parametrize(
    ("flags", "code", "expected"),
    [
        ("-march=rv32imc", "nop", "C"),
        ("-march=rv32imac", "nop", "AC"),
        ("-march=rv32imafc", "nop", "ACF"),
        ("-march=rv32gc -mabi=ilp32d", "nop", "ACDF"),
        ("-march=rv32imf -mabi=ilp32f", FLOAT, "F"),
        ("-march=rv32g -mabi=ilp32d", "csrwi fcsr, 0", "ADF"),
        ("-march=rv32im", ".option rvc; nop", "C"),
        # The first release ran these as RV32IM.
        ("-march=rv32ima", "amoswap.w a0, a0, (sp)", ""),
        ("-march=rv32g", FLOAT, ""),
        ("-march=rv32g -mabi=ilp32d", f"nop; .data; {FLOAT}", ""),
    ],
)
def test_what_a_foreign_file_gets(tmp_path, flags, code, expected):
    path = build_text(tmp_path, f".globl _start\n_start: {code}\n", f"{BARE} {flags}", "a.s")
    assert load_rom(path).extensions == expected
    assert load_rom(path, machine="virt").hardware.extensions == "ACDFU"


@pytest.mark.parametrize(
    ("architecture", "expected"),
    [
        ("imac", "AC"),
        ("i2p1_m2p0_c2p0_zicsr2p0_zfinx1p0_zba1p0_xtheadfmv1p0_svadu1p0", "C"),
        ("i2p1_zaamo1p0_zalrsc1p0_zca1p0", "AC"),
        ("i2p1_c2p0_zve32f1p0_zvl32b1p0", "C"),
        ("gc", "ACDF"),
    ],
)
def test_letters_inside_a_long_name_are_no_extensions(architecture, expected):
    assert foreign_extensions(1, f"A\5rv32{architecture}\0".encode(), []) == expected


@pytest.mark.parametrize(
    ("line", "extensions", "flags"),
    [
        ("amoadd.w\ta1,a1,(sp)", "A", "0x0"),
        ("c.addi\ta1,1", "C", "0x1, RVC, soft-float ABI"),
        ("fsgnj.s\tft0,ft1,ft2", "F", "0x2, single-float ABI"),
        ("fsgnj.d\tft0,ft1,ft2", "DF", "0x4, double-float ABI"),
    ],
)
def test_gnu_tools_and_qemu_read_our_extensions(tmp_path, line, extensions, flags):
    path = tmp_path / "a.rom"
    turn_floats_on = "li t0, 0x2000\ncsrs mstatus, t0"
    assemble(f"main: addi sp, sp, -16\n{turn_floats_on}\n{line}\nli a0, 7\nret").save(path)
    assert load_rom(path).extensions == extensions
    readelf = run("riscv64-unknown-elf-readelf", "-aw", path)
    assert (readelf.stderr, f" {flags}\n" in readelf.stdout) == ("", True)
    assert line in run("riscv64-unknown-elf-objdump", "-d", "-Mno-aliases", path).stdout
    assert on_qemu(path) == (7, "")


def test_a_rom_that_is_moved_to_another_machine_remembers_it(tmp_path):
    assemble("nop").save(tmp_path / "a.rom")
    moved = load_rom(tmp_path / "a.rom", machine="virt").file_contents()
    assert read_elf(moved, "a.rom").machine.name == "virt"
    assert b"TICK32\0\0\2" in moved and b"TICK32\0\0\1" in (tmp_path / "a.rom").read_bytes()
