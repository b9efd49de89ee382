"""What `gcc -S` writes assembles unchanged, and runs as it does when GCC links it."""

from pathlib import Path

import pytest

from tests.assembler.gnu import build, run_tool
from tick32 import AssemblyError, Machine, load_rom

SOURCES = Path(__file__).parent / "c"
TARGET = ["-march=rv32im", "-misa-spec=2.2", "-mabi=ilp32"]
START = """.globl _start
_start: call main; slli a0, a0, 16; li t0, 0x3333; or a0, a0, t0; li t0, 0x100000; sw a0, (t0)
"""
FLAGS = [
    "-O0",
    "-O2",
    "-Os",
    "-O0 -g -mcmodel=medany",
    "-O2 -g3 -fPIC",
    "-Os -mcmodel=medany -mexplicit-relocs -fverbose-asm",
    "-O3 -ffunction-sections -fdata-sections -funwind-tables",
]


def outcome(rom):
    machine = Machine(rom)
    return machine.run(cycles=1_000_000).exit_code, machine.console


@pytest.mark.parametrize("flags", FLAGS)
@pytest.mark.parametrize("name", ["control", "data"])
def test_it_runs_as_when_gcc_links_it(tmp_path, name, flags):
    sources = [SOURCES / f"{name}.c", SOURCES / "support.c"]
    run_tool(tmp_path, "gcc", "-S", *TARGET, *flags.split(), *sources)
    outputs = [tmp_path / f"{source.stem}.s" for source in sources]
    (tmp_path / "start.s").write_text(START)
    link = ["-nostdlib", "-Wl,-Ttext=0x80000000,--no-relax,--nmagic", "-o", "gcc.elf"]
    run_tool(tmp_path, "gcc", *TARGET, *link, "start.s", *outputs)
    expected = outcome(load_rom(tmp_path / "gcc.elf"))
    assert expected[0] == 42

    assembly = build(*(output.read_text(encoding="utf-8") for output in outputs))
    assert outcome(assembly.rom) == expected
    assert not assembly.warnings


@pytest.mark.parametrize(
    ("function", "name", "advice"),
    [
        ("long long f(long long a, long long b) { return a / b; }", "__divdi3", "64-bit"),
        ("int f(int a) { return __builtin_popcount(a); }", "__popcountsi2", "libgcc"),
        ("float f(float a) { return a * a; }", "__mulsf3", "floating point"),
        ("int f(double a) { return a; }", "__fixdfsi", "floating point"),
        ("double f(float a) { return a; }", "__extendsfdf2", "floating point"),
        ("struct s { char a[999]; } a, b; void f(void) { a = b; }", "memcpy", "by itself"),
        ('int printf(const char *, ...); void f(void) { printf("%d", 1); }', "printf", "C library"),
    ],
)
def test_a_missing_library_is_named(tmp_path, function, name, advice):
    (tmp_path / "f.c").write_text(function)
    run_tool(tmp_path, "gcc", "-S", "-Os", *TARGET, "f.c")
    with pytest.raises(AssemblyError) as caught:
        build((tmp_path / "f.s").read_text())
    (error,) = caught.value.diagnostics
    assert f"`{name}`" in error.message
    assert advice in error.help
