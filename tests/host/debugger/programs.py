"""Small programs to debug."""

import subprocess
from pathlib import Path

from roms import FOLDER
from tests.tools import require
from tests.vm.gnu import build
from vm.isa import GCC_FLAGS

SQUARES = FOLDER / "examples" / "squares.s"
COUNTDOWN = FOLDER / "examples" / "countdown.s"
ECHO = FOLDER / "examples" / "virt" / "echo.s"

CALLS = """\
.data
total:  .word 0
table:  .word 1, 2, 3, -4, 5, 6, 7, 8
text:   .asciz "hi\\n"
.text
_start:
    li      s0, 3
again:
    mv      a0, s0
    call    double
    sw      a0, total, t0
    addi    s0, s0, -1
    bnez    s0, again
    li      a7, 10
    ecall
double:
    add     a0, a0, a0
    ret
"""

DOUBLER = """\
    li a7, 5
    ecall
    add a0, a0, a0
    li a7, 1
    ecall
    li a7, 10
    ecall
"""

FLOATS = """\
.data
tenth:  .float 0.1, -2.5
half:   .double 0.5, 1e100
result: .double 0
.text
_start: flw     fa0, tenth, t0
        fld     fa1, half, t0
        call    square
        fcvt.d.s fa2, fa0
        fdiv.d  fa3, fa1, ft0
        fsd     fa2, result, t0
        fcvt.d.s fa0, fa0
        li      a7, 10
        ecall
square: fmul.s  fa0, fa0, fa0
        ret
"""

# Two tasks in user mode, which take turns at each `ecall`.
KERNEL = """\
.include "virt.inc"
.data
count:  .word 0
other:  .word second, 0x80080000, 0
.text
_start: la      t0, handler
        csrw    mtvec, t0
        li      t0, -1
        csrw    pmpaddr0, t0
        li      t0, PMP_NAPOT | PMP_R | PMP_W | PMP_X
        csrw    pmpcfg0, t0
        li      t0, MSTATUS_MPP
        csrc    mstatus, t0
        la      t0, first
        csrw    mepc, t0
enter:  mret
first:  c.jal   work
        c.j     first
second: jal     work
        c.j     second
work:   c.addi  sp, -16
        c.swsp  ra, 12(sp)
        la      a0, count
        c.li    a1, 1
bump:   amoadd.w a2, a1, (a0)
        c.jal   give_way
        c.lwsp  ra, 12(sp)
        c.addi  sp, 16
        c.jr    ra
give_way:
        ecall
back:   c.jr    ra
.balign 4
handler:
        la      t0, other
        csrr    t1, mepc
        addi    t1, t1, 4
        lw      t2, 0(t0)
        sw      t1, 0(t0)
        csrw    mepc, t2
        lw      t2, 4(t0)
        sw      sp, 4(t0)
        mv      sp, t2
        lw      t2, 8(t0)
        sw      ra, 8(t0)
        mv      ra, t2
leave:  mret
"""

SCALES = """\
double total = 0.25;
__attribute__((noinline)) float halve(float x) { return x / 2; }
__attribute__((noinline)) double scale(double x, int times) {
    for (int n = 0; n < times; n++)
        x *= 1.5;
    return x;
}
int main(void) {
    total += scale(total, 2);
    total += halve(3.0f);
    return total * 16;
}
"""


def compiled(folder, source, architecture, tables="-g"):
    """The path of an ELF file from GCC."""
    (folder / "p.c").write_text(source)
    runtime = FOLDER / "c"
    abi = "ilp32d" if "d" in architecture else "ilp32"
    flags = f"-march={architecture} -mabi={abi} -misa-spec=2.2 -Og {tables} -ffreestanding"
    files = ["-T", runtime / "tick32.ld", runtime / "start.s", folder / "p.c", "-nostdlib", "-lgcc"]
    gcc = require("riscv64-unknown-elf-gcc")
    subprocess.run([gcc, *flags.split(), *files, "-o", folder / "p.elf"], check=True)
    return folder / "p.elf"


# For rars: it counts three interrupts, and runs off its end.
USER_TICKS = """\
        .data
ticks:  .word 0
        .text
main:   la    t0, handler
        csrw  t0, utvec
        li    t0, 2
        sw    t0, 0xffff0020, t1
        sw    t0, 0xffff0000, t1
        li    t0, 0x110
        csrs  t0, uie
        csrsi ustatus, 1
        call  wait
        j     end
wait:   wfi
        lw    s0, ticks
        li    s1, 3
        blt   s0, s1, wait
        ret
handler: lw   t2, ticks
        addi  t2, t2, 1
        sw    t2, ticks, t3
        lw    t2, 0xffff0018
        addi  t2, t2, 2
        sw    t2, 0xffff0020, t3
leave:  uret
end:
"""


SHAPES = Path(__file__).with_name("shapes.c")


def built_shapes(folder, flags, text=None):
    """The path of shapes.c's ELF file. `flags` come after the usual ones, and so win."""
    (folder / "shapes.c").write_text(text or SHAPES.read_text())
    kit = FOLDER / "c"
    flags = f"{GCC_FLAGS} -g -ffreestanding -nostdlib {flags} -lgcc"
    return build(folder, flags, "-I", kit, "-T", kit / "tick32.ld", kit / "start.s", "shapes.c")


def shapes_line(mark):
    rows = SHAPES.read_text().splitlines()
    return f"shapes.c:{next(n for n, row in enumerate(rows, 1) if f'/* {mark} */' in row)}"
