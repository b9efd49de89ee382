"""Semihosting: picolibc's programs against QEMU, and what QEMU cannot judge."""

import struct
from pathlib import Path

import pytest

from tests.vm.gnu import build, build_text, require_picolibc, run
from tick32 import Machine, assemble, load_rom
from vm.isa import WORD

SOURCES = Path(__file__).parent
PLACES = ["__flash=0x80000000", "__flash_size=0x200000", "__ram=0x80200000", "__ram_size=0x200000"]
IMAC, IMAFDC = "-march=rv32imac -mabi=ilp32", "-march=rv32imafdc -mabi=ilp32d"
OPEN, WRITEC, WRITE0, WRITE, READ, READC = 1, 3, 4, 5, 6, 7
CLOCK, TIME, SYSTEM, ERRNO, HEAPINFO, EXIT, EXIT_EXTENDED, ELAPSED = 16, 17, 18, 19, 22, 24, 32, 48
NORMALLY = 0x20026


@pytest.fixture(scope="module")
def picolibc():
    """The flags that build with it."""
    require_picolibc()
    places = " ".join(f"-Wl,--defsym={place}" for place in PLACES)
    return f"--specs=picolibc.specs --oslib=semihost -O2 -Wall -Werror {places}"


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def compare_with_qemu(path, files):
    """Both run it, with these files. The exit code, the console and the files must agree."""
    folder = path.parent / "files"
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    board = "-M virt -bios none -display none -nic none -monitor none -serial none"
    board += " -chardev stdio,id=console -semihosting-config enable=on,chardev=console,arg="
    theirs = run("qemu-system-riscv32", *board.split(), "-kernel", path, cwd=folder)
    m = Machine(load_rom(path, machine="virt"), stdin="", files=files)
    assert m.run(seconds=10).exit_code == theirs.returncode
    assert m.console.splitlines() == theirs.stdout.splitlines()
    kept = {name: files[name] for name in files.keys() - m.board.services.files.removed}
    assert kept | m.files == files_in(folder)
    return m


@pytest.mark.parametrize("flags", [f"{IMAC} --crt0=hosted", f"{IMAFDC} --crt0=semihost"])
def test_a_picolibc_program_does_what_it_does_on_qemu(tmp_path, picolibc, flags):
    path = build(tmp_path, f"{picolibc} {flags}", SOURCES / "report.c")
    m = compare_with_qemu(path, {"numbers.txt": b"3 1.5\n-2e10 1e-310 0.1\n"})
    assert m.run().exit_code == 5
    assert m.files["report.txt"].endswith(b"\n5 numbers\n")


def test_each_call_gives_what_it_gives_on_qemu(tmp_path, picolibc):
    path = build(tmp_path, f"{picolibc} {IMAC} --crt0=semihost", SOURCES / "calls.c")
    m = compare_with_qemu(path, {"given.txt": b"given\n", "folder/inner.txt": b"inner\n"})
    assert m.console.count("\n") > 200


def test_scanf_waits_for_input_and_a_loop_that_misses_the_end_is_stopped(tmp_path, picolibc):
    """QEMU 7.2 cannot judge this: its SYS_READC loses the character."""
    text = """#include <stdio.h>
    int main(void) {
        double x, sum = 0;
        while (scanf("%lf", &x) == 1) printf("%g ", sum += x);
        while (getchar() != EOF) {}
    }"""
    path = build_text(tmp_path, text, f"{picolibc} {IMAFDC} --crt0=semihost")
    m = Machine(load_rom(path, machine="virt"))
    m.feed("1.5 2\n")
    assert (m.run(seconds=1).reason, m.console) == ("input", "1.5 3.5 ")
    m.feed("-0.25")
    m.close_input()
    stop = m.run(seconds=1, check=False)
    assert m.console == "1.5 3.5 3.25 "
    assert "(SYS_READC): the program keeps reading, but the input has ended" in stop.message


def calling(*calls, data="", **options):
    """A machine that makes calls, each a number and a1, and keeps the results from s2 on."""
    steps = (
        f"li a0, {number}; {'la' if isinstance(a1, str) else 'li'} a1, {a1}\n"
        f"slli zero, zero, 31; ebreak; srai zero, zero, 7; mv s{2 + n}, a0\n"
        for n, (number, a1) in enumerate(calls)
    )
    source = f"_start: {''.join(steps)}\nend: wfi\n.data\n{data}"
    return Machine(assemble(source, machine="virt"), **options)


@pytest.mark.parametrize(
    ("call", "block", "code"),
    [
        ((EXIT, NORMALLY), "0", 0),
        ((EXIT, 0x20023), "0", 1),
        ((EXIT_EXTENDED, "block"), f"{NORMALLY}, 42", 42),
        ((EXIT_EXTENDED, "block"), f"{NORMALLY}, -1", -1),
        ((EXIT_EXTENDED, "block"), "0x20023, 42", 1),
    ],
)
def test_exit(call, block, code):
    assert calling(call, data=f"block: .word {block}").run().exit_code == code


def test_time_is_the_machine_s():
    m = calling((ELAPSED, "ticks"), (CLOCK, 0), (TIME, 0), data="ticks: .space 8")
    m.board.state.clock = start = 123_456_789
    m.run()
    assert 0 < int.from_bytes(m.read_bytes("ticks", 8), "little") - start * 100 < 1000
    assert (m.regs["s3"], m.regs["s4"]) == (1234, 12)


def test_a_command_is_not_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = 'block: .word command, 9\ncommand: .string "echo >ran"'
    m = calling((SYSTEM, "block"), (ERRNO, 0), data=data)
    m.run()
    assert (m.regs["s2"], m.regs["s3"], files_in(tmp_path), m.files) == (WORD, 13, {}, {})


def test_the_heap_is_the_ram_after_the_program():
    m = calling((HEAPINFO, "block"), data="block: .word info\ninfo: .space 16", ram=1 << 21)
    m.run()
    base, limit, stack, stack_limit = struct.unpack("<4I", m.read_bytes("info", 16))
    assert m.rom.end <= base == stack_limit < m.rom.end + 16
    assert limit == stack == 0x80200000


def test_the_console_by_name():
    data = """input: .word name, 0, 3; error: .word name, 8, 3
    read: .word 1, line, 8; write: .word 2, line, 3; name: .string ":tt"; line: .space 8"""
    m = calling((OPEN, "input"), (OPEN, "error"), (READ, "read"), (WRITE, "write"), data=data)
    printed = []
    m.board.on_output = lambda *piece: printed.append(piece)
    assert m.run().reason == "input"
    m.feed("hi\nthere\n")
    m.run()
    assert (printed, m.regs["s4"], m.regs["s5"]) == ([(2, b"hi\n")], 5, 0)


def test_going_back_undoes_a_write():
    data = 'open: .word name, 8, 3; write: .word 1, name, 2; name: .string "log"'
    m = calling((OPEN, "open"), (WRITE, "write"), (WRITE, "write"), data=data, files={"log": "a"})
    while not m.files:
        m.step()
    saved = m.snapshot()
    for _ in range(2):
        assert m.files == {"log": b"alo"}
        m.run()
        assert m.files == {"log": b"alolo"}
        m.restore(saved)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ((0x99, 0), "semihosting: a0 holds 0x99, which is not the number of a call"),
        ((WRITEC, 65), "0x03 (SYS_WRITEC): a1 should hold the address of the character"),
        ((WRITE0, 0), "(SYS_WRITE0): a1 should hold the address of the string"),
        ((OPEN, 4), "a1 should hold the address of the parameter block, but 0x00000004"),
        ((OPEN, "bad"), "the parameter block should hold the address of the file's name"),
        ((WRITE, "long"), "is 4294967295 bytes long, and passes the end of RAM"),
    ],
)
def test_a_wrong_call_is_a_fault_that_changes_nothing(call, words):
    m = calling(call, data="bad: .word 0, 0, 3; long: .word 1, bad, -1")
    before = m.board.services
    stop = m.run(check=False)
    assert stop.reason == "fault" and words in stop.message
    assert (m.board.services, m.regs["a0"], m.console) == (before, call[0], "")
