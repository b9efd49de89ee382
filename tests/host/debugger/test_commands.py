import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from host.debugger.console.commands.table import TABLE
from roms import FOLDER
from tests.host.debugger.programs import CALLS, COUNTDOWN, SQUARES
from tests.tools import require
from tick32 import load_rom
from vm.isa import GCC_FLAGS


def lines_stopped_at(result):
    assert result.status == 0, result.err
    return [int(number) for number in re.findall(r":(\d+), cycle", result.out)]


@pytest.mark.parametrize(
    ("commands", "lines"),
    [
        ("s; s; s; s; s", [9, 10, 17, 18, 11]),
        ("n 2; n; rn; n; rs", [10, 11, 10, 11, 18]),
        ("si 3; ni; rni; si; rsi", [10, 11, 10, 17, 10]),
        ("tb double; c; fin; rs; rf", [17, 11, 18, 10]),
        ("u 13; u", [13, 14]),
        ("b 8; r", [9]),
        ("b _start; r", [7]),
        ("b p.s:12; c; c; rc; rc", [12, 12, 12, 7]),
        ("b *double+4; cont", [18]),
        ("b +3; c", [10]),
        ("tb double; c; rc", [17, 7]),
        ("b double; b 14; dis 1; c; en 1; rc; d 1-2; rc", [14, 17, 7]),
        ("b double; b 14; clear double; c", [14]),
        ("watch total; c; rc", [12, 11]),
        ("awatch total; c", [12]),
        ("rwatch $s0; c", [10]),
        ("n 3; start", [11, 7]),
        ("goto 2; goto +2; goto start; goto end; goto $cycle - 2", [10, 17, 7, 17, 10]),
    ],
)
def test_where_the_moves_stop(vmdbg, commands, lines):
    assert lines_stopped_at(vmdbg(CALLS, *commands.split("; "))) == lines


@pytest.mark.parametrize(
    ("commands", "ending"),
    [
        ("b double if $a0 == 2; c; p $s0", "$s0 = 2"),
        ("b double; cond 1 $a0 == 1; c; p $s0", "$s0 = 1"),
        ("b double if 0; cond 1; c; p $s0", "$s0 = 3"),
        ("b double; c 3; i b", "1   break   y    3     double at p.s:17"),
        ("p/x -1", "-1 = 0xffffffff"),
        ("p/t 10", "10 = 1010"),
        ("p/c 65", "65 = 65 'A'"),
        ("p/u table[3]", "table[3] = 4294967292"),
        ("p table[3]  # a comment", "table[3] = -4"),
        ("p '#'", "'#' = 35"),
        ("p double", "double = 0x80000028 <double>"),
        ("set var total = 7; p total += 1; p total", "total = 8"),
        ("set screen[1][2] = 'S'", "screen[1][2] = 83 'S'"),
        ("x/4dw table", "<table>:           1           2           3          -4"),
        ("x/2xw table; x", "<table+8>:  0x00000003  0xfffffffc"),
        ("x/2xb &table[3]", "<table+12>:  0xfc  0xff"),
        ("x/s text", '<text>:  "hi\\n"'),
        ("x/i double", "add a0, a0, a0"),
        ("disp/x $s0; n", "1: $s0 = 0x3"),
        ("disp $s0; disp total; undisp 1; i display", "2: total"),
        ("l 1,3; l", "  13 |     bnez    s0, again"),
        ("l table,3", "   3 | table:  .word 1, 2, 3, -4, 5, 6, 7, 8"),
        ("disas/r double", "00008067 ret"),
        ("b double; c; bt", "#0  double at p.s:17\n#1  again at p.s:10"),
        ("n; i r s0 $pc", "s0       0x00000003 3\npc       0x80000004 <again>"),
        ("n 2; cycles; n; cycles", "6 cycles (0.6 us), 0 of them asleep; 4 instructions"),
        ("press a; x KEY_DATA; p/c *KEY_DATA", "97 'a'"),
        ("hold left; hold up; release up; p *KEY_HELD", "= 4"),
    ],
)
def test_what_the_commands_show(vmdbg, commands, ending):
    result = vmdbg(CALLS + '.include "machine.inc"\n', *commands.split("; "))
    assert result.err == ""
    assert result.out.endswith(ending + "\n")


def test_a_stop_shows_why_where_when_and_what_changed(vmdbg):
    assert vmdbg(CALLS, "n", "b 11", "c").out.endswith(
        "Breakpoint 1\n"
        "again at p.s:11, cycle 8 (+7)\n"
        "     9 |     mv      a0, s0\n"
        "    10 |     call    double\n"
        "=>  11 |     sw      a0, total, t0\n"
        "    12 |     addi    s0, s0, -1\n"
        "    13 |     bnez    s0, again\n"
        "changed: ra 0 -> 0x80000010, a0 0 -> 6\n"
    )


def test_only_stepi_enters_a_handler(vmdbg):
    assert "Entered the handler: timer interrupt" in vmdbg(SQUARES, "goto 2001", "si").out
    assert lines_stopped_at(vmdbg(SQUARES, "goto 2001", "s")) == [32, 34]


def test_going_forwards_again_prints_nothing_twice(vmdbg):
    out = vmdbg(COUNTDOWN, "run-for 2.5s", "goto 1ms", "c").out
    assert re.findall(r"^\d$", out, re.MULTILINE) == list("543210")


def test_only_a_change_in_the_past_starts_a_new_future(vmdbg):
    assert "new future" not in vmdbg(CALLS, "n", "set $s0 = 1", "press a").out
    assert "new future at cycle 0" in vmdbg(CALLS, "n", "rn", "press a").out


def test_typed_keys_reach_the_screen(vmdbg):
    commands = "run-for 10ms", 'type "a # b"', "type cd", "run-for 1s", "screen"
    assert "ac d# b" in vmdbg(FOLDER / "examples" / "typewriter.s", *commands).out


def test_a_fault_can_be_walked_back_from(vmdbg):
    result = vmdbg("li t0, 4\nlw t1, 0(t0)\n", "c", "rsi")
    assert result.out.startswith("p.s:2: fault: ")
    assert lines_stopped_at(result)[-2:] == [2, 1]


def test_a_lost_game_is_walked_back_to_the_crash(vmdbg):
    Path("lost.keys").write_text("seed 3\n100ms press space\n8s end\n")
    commands = "c", "screen", "watch crash_text", "rc", "bt"
    out = vmdbg("snake.rom", *commands, options=["--keys", "lost.keys"]).out
    assert "The key script ends here." in out and "YOU HIT A WALL" in out
    assert "called from main_loop at snake.s" in out
    assert re.search(r"#0  \w+ at move.s:\d+, in step_snake\n", out)


def test_a_rom_needs_no_source_files(vmdbg):
    load_rom(SQUARES).save("alone.rom")
    assert "=>  31 |     mul     t1, s0, s0" in vmdbg("alone.rom", "b squares.s:31", "c").out


def test_c_sources_are_found_beside_the_elf_file(vmdbg):
    folder = shutil.copytree(FOLDER / "c", "c")
    flags = f"{GCC_FLAGS} -O2 -g -ffreestanding -nostdlib -T tick32.ld start.s ticks.c -lgcc -o t"
    subprocess.run([require("riscv64-unknown-elf-gcc"), *flags.split()], cwd=folder, check=True)
    out = vmdbg("c/t", "l main", "catch timer", "c", "n", "bt").out
    assert "| int main(void)" in out
    assert re.search(r"=> +\d+ \| +deadline \+= PERIOD", out)
    assert re.search(r"#0  on_timer .*\n +<timer interrupt.*\n#1  main at ticks.c", out)
    Path("c/ticks.c").unlink()
    result = vmdbg("c/t", "b on_timer", "c", "l")
    assert "<on_timer>:" in result.out and "the text of ticks.c is not" in result.err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("contineu", "did you mean `continue`?"),
        ("re", "could be release, reload, reverse-continue"),
        ("info", "needs a subject"),
        ("b dubble", "did you mean `double`?"),
        ("b total", "`watch total`"),
        ("b q.s:1", "no source file `q.s`"),
        ("b 99", "no code at line 99"),
        ("b double if", "needs a condition"),
        ("watch total + 1", "a value, not a place"),
        ("catch fish", "timer, keyboard"),
        ("d 7", "no breakpoint number 7"),
        ("run-for 5", "needs a unit"),
        ("goto -1", "never -1"),
        ("x/4q $sp", "not a format"),
        ("x 0", "no memory or device at 0x00000000"),
        ("s 0", "1 or more"),
        ("fin", "outermost"),
        ("run fast", "takes nothing"),
        ("p", "print [/F] EXPR"),
        ("press lefty", "did you mean `left`?"),
        ("source nothing", "cannot read"),
    ],
)
def test_a_mistake_is_explained_and_fails_the_batch(vmdbg, command, message):
    result = vmdbg(CALLS, command, "p 1")
    assert (result.status, result.out) == (1, "1 = 1\n")
    assert message in result.err


def test_no_argument_breaks_a_command(vmdbg):
    odd = ["", ",", "/", "-", ":", "*", "0", "-1", "9" * 30, "0,", ",5", "/0x 0", "$", "é", "if 1"]
    odd += ["*0xffffffff", "p.s:", ":3", "+", '"', "/s 0xb9fff", "0xfffffffc,+64", "1 1", "²"]
    names = [command.name for command in TABLE.commands if command.name != "quit"]
    result = vmdbg(CALLS, *(f"{name} {text}" for name in names for text in odd))
    assert result.status == 1
    assert all(line.startswith("error: ") for line in result.err.splitlines())


def test_a_command_file_stops_at_its_first_mistake(vmdbg):
    Path("a.gdb").write_bytes(b"\xef\xbb\xbfset pagination off\r\n# why\r\n\r\np 1\r\nbad\r\np 2")
    result = vmdbg(CALLS, "p 3", options=["-x", "a.gdb"])
    assert (result.status, result.out) == (1, "1 = 1\n3 = 3\n")
    assert result.err.startswith("a.gdb:5: error: there is no command `bad`")
    Path("self.gdb").write_text("source self.gdb")
    assert "nested more than" in vmdbg(CALLS, "source self.gdb").err


def test_quit_ends_the_commands_with_its_status(vmdbg):
    assert vmdbg(CALLS, "q 3", "p 1")[:2] == (3, "")


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can be without a display")
def test_a_missing_display_names_no_option_of_vmrun(vmdbg, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    result = vmdbg(CALLS, options=["--window"])
    assert result.status == 2
    assert "use `screen`" in result.err and "--terminal" not in result.err


REPEATED = """\
    li s0, 0
.rept 3
    addi s0, s0, 1; nop
    nop
.endr
    li a7, 10; ecall
"""


def test_a_breakpoint_stops_at_each_copy_of_its_line(vmdbg):
    result = vmdbg(REPEATED, "b 3", "b 6", *["c"] * 4, "rc", "clear", "rc")
    assert "p.s:3 (3 copies)" in result.out
    assert lines_stopped_at(result) == [3, 3, 3, 6, 3, 1]


INLINED = """\
volatile int total;
static inline __attribute__((always_inline)) void add(int n) {
    for (int i = 0; i < n; i++) total += i;
}
void one(void) { add(2); }
void two(void) { add(3); }
int main(void) { one(); two(); return 0; }
"""


def test_a_breakpoint_stops_once_in_each_function_that_inlines_its_line(vmdbg, tmp_path):
    shutil.copytree(FOLDER / "c", tmp_path, dirs_exist_ok=True)
    (tmp_path / "p.c").write_text(INLINED)
    flags = f"{GCC_FLAGS} -g -ffreestanding -nostdlib -T tick32.ld start.s p.c -o p"
    subprocess.run([require("riscv64-unknown-elf-gcc"), *flags.split()], cwd=tmp_path, check=True)
    assert lines_stopped_at(vmdbg("p", "b p.c:3", "b p.c:6", "c", "c", "c")) == [3, 6, 3]
