"""The checker on floats, atomics, compressed code and virt: sound programs, and slips in them."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import roms
import tick32
from host.scripts.reading import parse_keys
from tests.vm.gnu import run
from tick32 import Machine, assemble, load_keys, load_rom

HERE = Path(__file__).parent / "extended"
ROMS = Path(roms.__file__).parent
SOLUTIONS = Path(__file__).parents[2] / "course" / "solutions"

PROGRAMS = {  # the source, its machine, and seconds
    "doubles": (HERE / "doubles.s", "tick32", 0.0005),
    "kernel": (HERE / "kernel.s", "virt", 0.001),
    "spinlock": (ROMS / "examples" / "spinlock.s", "tick32", 0.002),
    "echo": (ROMS / "examples" / "virt" / "echo.s", "virt", 0.3),
    "sandbox": (ROMS / "examples" / "virt" / "sandbox.s", "virt", 0.001),
    "syscalls": (SOLUTIONS / "10-syscalls" / "kernel.s", "virt", 0.001),
    "floats": (SOLUTIONS / "11-floats" / "floats.s", "tick32", 0.001),
}
TYPED = {"kernel": "100us press a\n200us press b"}

# Each has a program, a pattern, what replaces it, a kind, a part of the line to blame, and words.
SLIPS = {
    "a float is not restored": (
        *("doubles", r"fld +ft1, 8\(sp\)", ""),
        *("clobbered-register", "fdiv.d", "leaves inf in ft1"),
    ),
    "a double is saved as a single": (
        *("doubles", r"f([sl])d +ft1, 8", r"f\1w ft1, 8"),
        *("clobbered-register", "flw", "use `fsd` and `fld`"),
    ),
    "only the flags are restored": (
        *("doubles", r"fscsr +t0", "fsflags t0"),
        *("clobbered-register", "fsrmi", "frm from rdn to rne"),
    ),
    "only the rounding mode is restored": (
        *("doubles", r"fscsr +t0", "fsrmi 2"),
        *("clobbered-register", "fdiv.d", "fflags from 0 to DZ"),
    ),
    "a routine keeps fs0": (
        *("doubles", r"fld +fs0, 0\(sp\)", ""),
        *("calling-convention", "ret", "fs0 changed from 0.5 to 1.0"),
    ),
    "a double is added to with interrupts on": (
        *("doubles", r"csrci.*(?=\n +fld +ft0)", ""),
        *("lost-update", "fsd", "it should have stored 2.0"),
    ),
    "a task adds with no atomic": (
        *("kernel", r"amoadd.w.*", "lw t2, (t0); add t2, t2, t1; sw t2, (t0)"),
        *("lost-update", "sw t2", "`amoadd.w`, or load and store it in one system call"),
    ),
    "a plain store follows lr": (
        *("kernel", r"sc.w.*", "sw t2, (t0); li t3, 0"),
        *("lost-update", "sw t2", "user mode cannot turn interrupts off"),
    ),
    "only a key would spoil a register": (
        *("kernel", r"add_to +keys, 1", "add_to keys, 1; sw zero, 8(tp)"),
        *("clobbered-register", "lw      t1", "external interrupt handler"),
    ),
    "a call is not stepped over": (
        *("syscalls", r"addi +t0, t0, 4", ""),
        *("wrong-return", "mret", "goes back to the `ecall` itself"),
    ),
    "a lock is tested and then taken": (
        *("spinlock", r"amoswap.w.aq.*\n.*", "lw s1, (s4); bnez s1, acquire\nsw s5, (s4)"),
        *("lost-update", "sw s5", "both now hold the lock"),
    ),
    "the UART is off": (
        *("echo", r"sb +t1, UART_IER.*", ""),
        *("never-enabled", "wfi", "UART + UART_IER"),
    ),
    "the PLIC is shut": (
        *("echo", r"sw +zero, 0\(t0\)", "sw t1, 0(t0)"),
        *("never-enabled", "wfi", "write 0 to PLIC_THRESHOLD"),
    ),
    "no claim": (
        *("echo", r"lw +t1, 0\(t0\)", ""),
        *("unacknowledged", "mret", "load from PLIC_CLAIM"),
    ),
    "no completion": (
        *("echo", r"(complete:\n).*", r"\1"),
        *("unacknowledged", "mret", "without completing its claim"),
    ),
    "the byte is left": (
        *("kernel", r"lbu +t0, UART_DATA.*", ""),
        *("unacknowledged", "mret", "load the byte from UART + UART_DATA"),
    ),
}


def check(name, folder, pattern=None, replacement=""):
    path, machine, seconds = PROGRAMS[name]
    text = path.read_text("utf-8")
    if pattern:
        text, count = re.subn(pattern, replacement, text)
        assert count
    rom = assemble(text, include=[path.parent], machine=machine)
    keys = parse_keys(TYPED[name]) if name in TYPED else None
    return text, rom, tick32.check(rom, seconds=seconds, keys=keys, witness_dir=folder)


def replayed(rom, finding):
    machine = Machine(rom, keys=replace(load_keys(finding.witness), end=None))
    return machine, machine.run(seconds=0.01, check=False)


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_sound_program_is_silent(name, tmp_path):
    assert [str(finding) for finding in check(name, tmp_path)[2]] == []


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_found_at_its_line(slip, tmp_path):
    name, pattern, replacement, kind, blamed, words = SLIPS[slip]
    text, rom, findings = check(name, tmp_path, pattern, replacement)
    assert [finding.kind for finding in findings] == [kind], [*map(str, findings)]
    (finding,) = findings
    assert blamed in text.split("\n")[finding.line - 1]
    report = " ".join(str(finding).split())
    assert words in report
    assert "KEY_" not in report
    if kind in ("lost-update", "clobbered-register") and name != "spinlock":
        assert replayed(rom, finding)[1].exit_code == 1


def test_the_witness_of_a_broken_lock_mixes_two_lines(tmp_path):
    _, rom, (finding,) = check("spinlock", tmp_path, *SLIPS["a lock is tested and then taken"][1:3])
    lines = replayed(rom, finding)[0].console.splitlines()
    assert any("i" in line and "O" in line for line in lines)


def test_a_key_that_was_never_typed_shows_a_race_on_virt(tmp_path):
    text = (HERE / "kernel.s").read_text("utf-8")
    text = re.sub(r"amoadd.w.*", "lw t2, (t0); add t2, t2, t1; sw t2, (t0)", text)
    text = text.replace("timer_in 400", "timer_off").replace("li      t1, 2\n", "li t1, 1\n")
    rom = assemble(text.replace("-4 * ROUNDS", "-2 * ROUNDS"), include=[HERE], machine="virt")
    assert Machine(rom).run(seconds=0.01).exit_code == 0
    (finding,) = tick32.check(rom, seconds=0.001, keys=parse_keys(""), witness_dir=tmp_path)
    assert "the external interrupt handler made it" in finding.message
    assert [event.action for event in load_keys(finding.witness).events] == ["press"]
    assert replayed(rom, finding)[1].exit_code == 1


def test_a_sweep_types_at_the_uart():
    def adds_up(machine):
        return (machine.read_word("keys"), machine.read_word("total")) == (1, 241)

    options = {"key": "escape", "machine": "virt", "seconds": 0.01}
    assert tick32.sweep(HERE / "kernel.s", "round", "retry", adds_up, **options) == 5


def test_a_wait_that_ends_in_a_handler_is_not_taken_for_interrupts_being_off():
    rom = assemble(
        '.include "machine.inc"\n la t0, tick; csrw mtvec, t0; li t0, MIE_TIMER; csrs mie, t0\n'
        "csrsi mstatus, 8\n 1: lw s0, flag; beqz s0, 1b\n"
        "tick: .rept 60; nop; .endr\n"
        "csrr t1, time; addi t1, t1, 20; li t0, MTIMECMP; sw t1, (t0); mret\n .data\n flag: .word 0"
    )
    assert tick32.check(rom, seconds=0.0002) == []


def compiled(folder, text, flags):
    kit, source, output = ROMS / "c", folder / "meter.c", folder / "meter.elf"
    source.write_text(text, "utf-8")
    options = f"{flags} -misa-spec=2.2 -g -Wall -Werror -ffreestanding -nostdlib".split()
    files = ["-I", kit, "-T", kit / "tick32.ld", kit / "start.s", source, "-o", output]
    result = run("riscv64-unknown-elf-gcc", *options, *files, "-lgcc")
    assert result.returncode == 0, result.stderr
    return load_rom(output, machine="virt")


SOFT, HARD = "-march=rv32imac -mabi=ilp32", "-march=rv32imafdc -mabi=ilp32d"


@pytest.mark.parametrize("flags", [f"{SOFT} -Os -msave-restore", f"{HARD} -O0", f"{HARD} -O2"])
def test_compiled_code_is_silent(flags, tmp_path):
    rom = compiled(tmp_path, (HERE / "meter.c").read_text("utf-8"), flags)
    assert Machine(rom).run(seconds=0.01).exit_code == 0
    assert [str(finding) for finding in tick32.check(rom, seconds=0.01)] == []


def test_a_race_in_compressed_code(tmp_path):
    atomic = "        __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);"
    text = (HERE / "meter.c").read_text("utf-8").replace(atomic, "++*(volatile unsigned *)&total;")
    rom = compiled(tmp_path, text, f"{HARD} -O2")
    (finding,) = tick32.check(rom, seconds=0.01, witness_dir=tmp_path)
    assert (finding.kind, text.split("\n")[finding.line - 1][:2]) == ("lost-update", "++")
    assert replayed(rom, finding)[1].exit_code == 1


def test_a_system_call_that_sleeps_is_not_told_to_turn_interrupts_on(tmp_path):
    source = """.include "virt.inc"
        la t0, handler; csrw mtvec, t0; li t0, MIE_EXTERNAL; csrw mie, t0
        li t0, UART; li t1, UART_IER_RECEIVE; sb t1, UART_IER(t0); ecall
        handler: wfi; lbu t1, UART_LSR(t0); andi t1, t1, 1; beqz t1, handler; mret"""
    (finding,) = tick32.check(assemble(source, machine="virt"), seconds=0.01, witness_dir=tmp_path)
    assert "PLIC_ENABLE" in str(finding) and "mstatus" not in str(finding)
