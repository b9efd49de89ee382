"""Waits that cannot end, leaks, and findings in C: what the corpus's twins do not show."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import roms
import tick32
from host.checks.check import scenario_of
from host.checks.watch import sampler, watch
from tests.vm.gnu import run
from vm.isa import GCC_FLAGS

KIT = Path(__file__).parent / "corpus" / "kit.inc"
C_KIT = Path(roms.__file__).parent / "c"
MANUAL = Path(roms.__file__).parent.parent / "docs/reference/vmcheck.md"

START = "timer_in 2000; interrupts_on tick, MIE_TIMER"
TICK = "tick: save_t0_t3; timer_in 2000; add_to ticks, 1; restore_t0_t3; mret"
OFF, ON = "csrci mstatus, 8", "csrsi mstatus, 8"
EXIT = "li a7, 10; ecall"
RESTART = "tick: save_t0_t3; timer_in 2000; la t0, again; csrw mepc, t0; mret"

C_PROGRAM = """#include "tick32.h"
%s int done;
__attribute__((interrupt("machine"))) static void on_timer(void)
{
    done = 1;
    timer_set_deadline(UINT64_MAX);
}
int main(void)
{
    csr_write(mtvec, on_timer);
    timer_set_deadline(3000);
    csr_set(mie, MIE_TIMER);
    csr_set(mstatus, MSTATUS_MIE);
    %s
    return 0;
}
"""
WAIT = "while (!done) {}"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(rom):
    return tick32.check(rom, seconds=0.003, witness_dir="witnesses")


def assembled(*parts, **options):
    text = "\n".join(['.include "kit.inc"', ".data; ticks: .word 0; .text; _start:", *parts])
    return tick32.assemble(text.replace("; ", "\n"), include=[KIT.parent], **options)


def found(*parts, **options):
    return [(f.kind, f.diagnostic.location.text) for f in check(assembled(*parts, **options))]


def compiled(body, optimize="-O2", qualifier="", before="", output="program.elf"):
    Path("src").mkdir(exist_ok=True)
    Path("src/program.c").write_text(before + C_PROGRAM % (qualifier, body))
    flags = shlex.split(f"{GCC_FLAGS} {optimize} -g -Wall -Werror -ffreestanding -nostdlib")
    files = ["-I", C_KIT, "-T", C_KIT / "tick32.ld", C_KIT / "start.s", "src/program.c"]
    result = run("riscv64-unknown-elf-gcc", *flags, *files, "-o", output)
    assert result.returncode == 0, result.stderr
    return output


@pytest.mark.parametrize(
    "loop",
    [
        "call get; mv s0, a0; wait: beqz s0, wait; get: lw a0, ticks; ret",
        f"{OFF}; lw s0, ticks; wait: {OFF}; bnez s0, end; wfi; {ON}; j wait; end:",
        "lw s0, ticks; wait: li t4, 9; spin: addi t4, t4, -1; bnez t4, spin; beqz s0, wait",
        "csrr s0, time; addi s1, s0, 99; wait: bltu s0, s1, wait",
    ],
)
def test_a_copy_is_found_however_it_came(loop):
    ((kind, line),) = found(START, loop, EXIT, TICK)
    assert kind == "endless-wait"
    assert " s0, " in line


@pytest.mark.parametrize(
    "loop",
    [
        "lw s0, ticks; li t0, 999; add s0, s0, t0; wait: lw t0, ticks; blt t0, s0, wait",
        "lw s0, ticks; bnez s0, end; halt: j halt; end:",
        "lw s0, ticks; li s1, 999999; wait: bnez s0, end; addi s1, s1, -1; bnez s1, wait; end:",
        "idle: wfi; lw s0, ticks; sw s0, 0(sp); j idle",
        "wait: wfi; lw s0, ticks; li t0, 9; blt s0, t0, halt; halt: j halt",
    ],
)
def test_a_long_wait_or_a_halt_is_no_finding(loop):
    assert found(START, "addi sp, sp, -4", loop, EXIT, TICK) == []


THREE_TICKS = "li s1, 3; wait: lw s0, ticks; blt s0, s1, wait"


@pytest.mark.parametrize(
    "halt",
    [
        f"halt: beq s0, s0, halt; {EXIT}",
        f"halt: bgeu s0, zero, halt; {EXIT}",
        f"halt: bge s0, s1, halt; {EXIT}",
        f"halt: bnez s0, halt; {EXIT}",
        "halt: beq s0, s1, halt",  # the handler comes next
        f"halt: beq s0, s1, halt; j halt; {EXIT}",
        f"xor s0, s0, s0; halt: beqz s0, halt; {EXIT}",
        "call get; halt: bgtz a0, halt; get: lw a0, ticks; ret",
        f"halt: wfi; bge s0, s1, halt; {EXIT}",
        f"{OFF}; halt: wfi; beq zero, zero, halt; {EXIT}",
        f"{OFF}; halt: wfi; bnez s1, halt; {EXIT}",
        f"csrw mie, zero; halt: wfi; beq zero, zero, halt; {EXIT}",
        f"halt: csrw mie, zero; nop; wfi; nop; j halt; {EXIT}",
        f"csrw mie, zero; halt: wfi; jal halt; {EXIT}",
        f"csrw mie, zero; la t0, halt; halt: wfi; jr t0; {EXIT}",
        "csrw mie, zero; halt: call sleep; j halt; sleep: wfi; ret",
    ],
)
def test_a_halt_is_no_wait_however_it_is_written(halt):
    assert found(START, THREE_TICKS, halt, TICK) == []


@pytest.mark.parametrize(
    ("kind", "loop"),
    [
        ("endless-wait", "again: beq s0, s1, again"),
        ("endless-wait", "li s1, 9999; again: blt s0, s1, again"),
        ("never-enabled", "csrw mie, zero; again: wfi; lw s0, ticks; beq s0, s1, again"),
        ("never-enabled", "csrw mie, zero; again: wfi; li a0, 46; li a7, 11; ecall; j again"),
    ],
)
def test_a_second_wait_is_no_halt(kind, loop):
    assert [kind for kind, _ in found(START, THREE_TICKS, loop, EXIT, TICK)] == [kind]


def test_turning_interrupts_off_does_not_excuse_sleeping_first():
    loop = f"wait: {OFF}; wfi; {ON}; lw s0, ticks; beqz s0, wait"
    assert found(START, loop, EXIT, TICK) == [("lost-wakeup", "wfi")]


def test_a_loop_that_tests_after_its_only_open_moment_has_tested():
    loop = f"{OFF}; wait: wfi; {ON}; {OFF}; lw t0, ticks; beq t0, s0, wait; addi s0, s0, 1"
    start = "timer_in 2000; la t0, tick; csrw mtvec, t0; li t0, MIE_TIMER; csrs mie, t0"
    work = "li a0, 46; li a7, 11; ecall; bgez s0, wait"
    assert found(start, loop, work, TICK) == []


def test_a_loop_that_turns_interrupts_on_is_not_told_to():
    loop = f"wait: {OFF}; lw t0, ticks; bnez t0, end; wfi; {ON}; j wait; end: {EXIT}"
    start = "la t0, key; csrw mtvec, t0; li t0, MIE_KEYBOARD; csrs mie, t0"
    (finding,) = check(assembled(start, loop, "key: mret"))
    assert "write 2 to KEY_STATUS" in str(finding)
    assert "mstatus" not in str(finding)


def test_a_kernel_may_enable_external_interrupts_with_no_device_for_them():
    start = "timer_in 2000; interrupts_on tick, MIE_TIMER | 0x800"
    assert found(start, "idle: wfi; j idle", TICK, machine="virt") == []


def test_a_restart_that_sets_sp_leaks_nothing():
    assert found(START, "again: wfi; j again", RESTART) == [("bad-stack", "mret")]
    assert found(START, "mv s1, sp; again: mv sp, s1; idle: wfi; j idle", RESTART) == []


def test_a_handler_that_jumps_away_leaks_too():
    handler = "tick: addi sp, sp, -32; timer_in 2000; j again"
    findings = found(START, f"again: {ON}; idle: wfi; j idle", handler)
    assert findings == [("bad-stack", "tick: addi sp, sp, -32")]


def test_code_that_comes_after_the_limit_is_reported_as_not_covered(monkeypatch):
    for name in ("_OPENING", "_MOST"):
        monkeypatch.setattr(sampler, name, 100)
    burn = "li t5, 20000; burn: addi t5, t5, -1; bnez t5, burn"
    machine = tick32.Machine(assembled(burn, "nop; nop; halt: j halt"))
    run = watch(scenario_of(machine, None, {}, 100_000), lambda doing, share: None, False)
    assert re.fullmatch(r"3 instructions that first ran after .*", *run.not_covered)


@pytest.mark.parametrize(
    ("body", "optimize"),
    [
        (WAIT, "-O2"),
        (WAIT, "-Os"),
        (f"done = 0; {WAIT}", "-O2"),
        ("int seen = done; while (!seen) {}", "-O0"),
    ],
)
def test_a_missing_volatile(body, optimize):
    (finding,) = check(compiled(body, optimize))
    assert (finding.kind, finding.line) == ("endless-wait", 14)
    assert "declare `done` `volatile`" in str(finding)
    assert body in str(finding)


@pytest.mark.parametrize("body", [WAIT, f"{WAIT} for (;;) {{}}", "if (!done) for (;;) {}"])
def test_volatile_mends_it_and_a_halt_is_no_wait(body):
    assert check(compiled(body, qualifier="volatile")) == []


@pytest.mark.parametrize(
    ("body", "optimize"),
    [
        ("if (!done) while (1) {}", "-O2"),
        ("if (!done) for (;;) {} // not while (!done)", "-O2"),
        (f"{WAIT} csr_write(mie, 0); while (1) wait_for_interrupt();", "-O0"),
    ],
)
def test_a_halt_in_c(body, optimize):
    assert check(compiled(body, optimize, "volatile")) == []


def test_a_comment_silences_c_wherever_the_project_is_moved(monkeypatch):
    Path("build").mkdir()
    compiled(f"{WAIT} // vmcheck: ignore endless-wait", output="build/program.elf")
    for folder in ("src", "build"):
        shutil.move(folder, f"moved/{folder}")
    assert check("moved/build/program.elf") == []
    shutil.rmtree("moved/src")
    (finding,) = check("moved/build/program.elf")
    assert "src/program.c was not found" in str(finding)


def test_the_manual_s_macro_silences_c_with_no_source_and_changes_no_byte():
    macro = re.search(r"```c\n(#define.*?)\n\n", MANUAL.read_text("utf-8"), re.S)[1] + "\n"
    plain = tick32.load_rom(compiled(WAIT, before=macro))
    other = tick32.load_rom(compiled(f"VMCHECK_IGNORE(overrun); {WAIT}", before=macro))
    marked = tick32.load_rom(compiled(f"VMCHECK_IGNORE(endless_wait); {WAIT}", before=macro))
    shutil.rmtree("src")
    assert [len(check(rom)) for rom in (plain, other, marked)] == [1, 1, 0]
    assert marked.identity == plain.identity


def test_a_linker_s_marker_is_not_the_end_of_a_stack():
    room = ".bss; pool: .space 200; .globl __global_pointer$; __global_pointer$: .space 56; top:"
    body = f"la sp, top; addi sp, sp, -128; sw zero, 0(sp); {EXIT}"
    assert found(body, room) == []
    assert found(body, room.replace("__global_pointer$", "stack")) == [
        ("bad-stack", "sw zero, 0(sp)")
    ]


SLEEP = "while (!done) wait_for_interrupt();"


@pytest.mark.parametrize("optimize", ["-O0", "-O2"])
def test_a_whole_wait_with_interrupts_off_never_ends(optimize):
    body = f"csr_clear(mstatus, 8); {SLEEP} csr_set(mstatus, 8);"
    assert [f.kind for f in check(compiled(body, optimize, "volatile"))] == ["never-enabled"]


def test_a_finding_in_a_header_is_silenced_on_the_program_s_own_line():
    (finding,) = check(compiled(SLEEP, qualifier="volatile"))
    assert Path(finding.witness).name.startswith("program-tick32-")
    assert check(compiled(f"{SLEEP} // vmcheck: ignore lost-wakeup", qualifier="volatile")) == []
