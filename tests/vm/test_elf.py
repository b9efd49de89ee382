import re
from itertools import pairwise

import pytest
from elftools.elf.elffile import ELFFile

from host.base.programs import assemble, load_rom
from tests.vm.gnu import BARE, build_text, on_qemu, on_tick32, run
from tick32 import Machine, MachineFault
from vm.base.errors import RomError
from vm.elf.reader import read_elf
from vm.explain.faults import describe_place

SMALL = assemble("main: li a0, 7\nret\n.data\nv: .word 1\n.bss\n.space 8").file_contents()


def test_round_trip():
    rom = load_rom("snake.rom")
    back = read_elf(rom.file_contents(), "snake.rom")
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
    assert on_qemu(path) == (7, "")


def test_gnu_tools_take_a_game(tmp_path):
    load_rom("snake.rom").save(tmp_path / "a.rom")
    for tool, flags in (("readelf", "-aw"), ("objdump", "-dl")):
        result = run(f"riscv64-unknown-elf-{tool}", flags, tmp_path / "a.rom")
        assert (result.returncode, result.stderr) == (0, "")


def test_damage_is_refused_by_name():
    for at in range(0, len(SMALL), 3):
        for data in (SMALL[:at], SMALL[:at] + bytes([SMALL[at] ^ 0x10]) + SMALL[at + 1 :]):
            with pytest.raises(RomError, match=r"^a\.rom "):
                read_elf(data, "a.rom")


def test_a_newer_format_is_refused():
    with pytest.raises(RomError, match="format version 3"):
        read_elf(SMALL.replace(b"TICK32\0\0\1", b"TICK32\0\0\3"), "a.rom")


EXITS = """volatile long long g = 21;
void _start(void) {
    asm volatile("csrw mscratch, zero");
    *(volatile int *)0x100000 = g / (g - 18) << 16 | 0x3333;
}"""
MISALIGNED = """int g[2] = {0x700}, i = 1;
void _start(void) { SET_UP;
    int value = *(volatile int *)((char *)g + i);
    *(volatile int *)0x100000 = value << 16 | 0x3333;
}
void panic(void) { for (;;) asm("IDLE"); }"""
USUAL = f"{BARE} -Wl,--no-relax -lgcc"  # nothing sets gp


@pytest.mark.parametrize(
    ("text", "ram", "top"),
    [
        (".globl top; top = 0x88000000", None, 0x88000000),
        (".globl top; top = 0x88000000", 0x200000, 0x80200000),
        (".section .bss; .balign 0x100000; .space 0x200000", None, 0x80400000),
    ],
)
def test_ram_fits_what_the_linker_counts_on(tmp_path, text, ram, top):
    path = build_text(tmp_path, f".globl _start\n_start: nop\n{text}\n", BARE, "a.s")
    assert Machine(load_rom(path), ram=ram).regs["sp"] == top


def test_an_executable_from_gcc(tmp_path):
    rom = load_rom(build_text(tmp_path, EXITS, f"{USUAL} -g"))
    assert not rom.services
    assert rom.segments[0].address == rom.entry == 0x80000000
    assert rom.find_symbol("g").kind == "data"
    assert rom.line_at(rom.entry).line == 2
    assert Machine(rom).regs["sp"] == 0x80100000


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-march=rv64im -mabi=lp64 -mcmodel=medany", "64-bit"),
        ("-c", "object file"),
        ("-mbig-endian -c", "big-endian"),
        ("-Wl,-Ttext=0x10000", "linked at 0x00010000"),
        ("-Wl,-Ttext=0x20400000", "linked at 0x20400000"),
        ("-Wl,-Ttext=0xc0000000", "past the limit"),
    ],
)
def test_a_wrong_executable_is_told_flags_that_work(tmp_path, flags, expected):
    with pytest.raises(RomError, match=expected) as refusal:
        load_rom(build_text(tmp_path, EXITS, f"{USUAL} {flags}"))
    advice = str(refusal.value)
    if "leave out" in advice:
        assert f"leave out `{flags.split()[0]}`" in advice
        flags = ""
    added = " ".join(re.findall(r"it with `(.*?)`", advice))
    assert on_tick32(build_text(tmp_path, EXITS, f"{USUAL} {flags} {added}")) == (7, "")


@pytest.mark.parametrize("flags", ["-gdwarf-2", "-gdwarf-4", "-gdwarf-5", "-g -gz -O2"])
def test_a_misaligned_access_in_c(tmp_path, flags):
    path = build_text(tmp_path, MISALIGNED.replace("IDLE", ""), f"{USUAL} {flags} -DSET_UP=")
    with pytest.raises(MachineFault, match=r"(?s)^a\.c:3: .*memcpy.*`--misaligned allow`"):
        on_tick32(path)
    assert on_tick32(path, misaligned="allow") == (7, "")


@pytest.mark.parametrize("idle", ["nop", "wfi"])
def test_a_misaligned_access_that_the_program_s_handler_hides(tmp_path, idle):
    text = MISALIGNED.replace("IDLE", idle).replace("SET_UP", 'asm("la t0, panic; csrw mtvec, t0")')
    machine = Machine(load_rom(build_text(tmp_path, text, f"{USUAL} -g")))
    machine.run(cycles=1000)
    assert re.match(r"(?s)a\.c:3: fault: .*`--misaligned allow`", describe_place(machine.board))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("amoswap.w a0, a0, (sp)", "an atomic instruction"),
        ("fadd.s f0, f0, f0", "a floating-point instruction"),
        ("csrw pmpaddr0, a0", "no CSR `pmpaddr0`"),
        ("li sp, 0x88000000; sw ra, -4(sp)", "`--ram 128M`"),
    ],
)
def test_what_only_qemu_has_is_named(tmp_path, code, expected):
    flags = f"{BARE} -march=rv32g"
    with pytest.raises(MachineFault, match=expected):
        on_tick32(build_text(tmp_path, f".globl _start\n_start: {code}\n", flags, "a.s"))


@pytest.mark.parametrize("flags", ["-gdwarf-4 -O0", "-gdwarf-5 -O2"])
def test_line_tables_read_as_pyelftools_reads_them(tmp_path, flags):
    path = build_text(tmp_path, EXITS, f"{USUAL} {flags}")  # libgcc has long tables
    expected = []
    with path.open("rb") as stream:
        dwarf = ELFFile(stream).get_dwarf_info()
        for program in map(dwarf.line_program_for_CU, dwarf.iter_CUs()):
            rows = [entry.state for entry in program.get_entries() if entry.state]
            expected += [
                (row.address, after.address - row.address, row.line)
                for row, after in pairwise(rows)
                if not row.end_sequence and after.address > row.address
            ]
    lines = [(line.address, line.size, line.line) for line in load_rom(path).lines]
    assert lines == sorted(expected) != []
