"""One program that tries many cases, on QEMU and on `virt`, and what each case saw."""

import subprocess
from typing import NamedTuple

from roms import LIBRARY
from tests.tools import require
from tests.vm.gnu import build_text
from tick32 import Machine, load_rom

FLAGS = "-march=rv32imafd_zicsr_zifencei -mabi=ilp32 -nostdlib -Wl,-Ttext=0x80000000,--no-relax"
QEMU = "-M virt -bios none -display none -nic none -monitor none -serial stdio"
CPU = "rv32,s=false,h=false,mmu=false,sstc=false"
END_OF_CASE = "c0deca5e"
FIELD = 0x800F0000  # a page for loads, stores and jumps, far from the program and its notes

# A case begins in machine mode with all interrupts off. `see` notes a word; all are printed at the
# end, since some cases take the UART apart. A trap notes four CSRs, and ends the `try` that it is
# in. `try` and `user` hold statements for machine mode and for user mode, up to their `done`.
FRAME = rf"""
.include "virt.inc"
.macro see register=a0; sw \register, 0(s0); addi s0, s0, 4; .endm
.macro see_csr name; csrr t6, \name; see t6; .endm
.macro see_at load, address; li t6, \address; \load t6, 0(t6); see t6; .endm
.macro put store, address, value; li t5, \address; li t6, \value; \store t6, 0(t5); .endm
.macro csr op, name, value; li t6, \value; csr\op \name, t6; .endm
.macro try; la s1, 9f; .endm
.macro user; try; csr c, mstatus, MSTATUS_MPP; la t6, 8f; csrw mepc, t6; mret; 8:; .endm
.macro done; ecall; 9:; .endm

.globl _start
_start:
    li s0, 0x80080000
    la t0, on_trap; csrw mtvec, t0
    put sw, MTIMECMP + 4, -1
    csr w, pmpaddr15, -1; csr w, pmpcfg3, (PMP_NAPOT | PMP_R | PMP_W | PMP_X) << 24
    j cases
on_trap:
    csrr t5, mstatus; csr c, mstatus, MSTATUS_MPRV
    see_csr mcause; see_csr mtval; see_csr mepc; see t5
    jr s1
end_case:
    csrw mstatus, zero; csrw mie, zero
    li t0, 0x{END_OF_CASE}; see t0
    ret
report:
    li s1, 0x80080000; li s2, UART
1:  lw a0, 0(s1); li t0, 8
2:  srli t1, a0, 28; slli a0, a0, 4; la t2, digits; add t2, t2, t1; lbu t1, 0(t2); sb t1, 0(s2)
    addi t0, t0, -1; bnez t0, 2b
    li t1, ' '; sb t1, 0(s2)
    addi s1, s1, 4; bne s1, s0, 1b
    put sw, POWER, POWER_PASS
3:  j 3b
digits: .ascii "0123456789abcdef"
cases:
    csrw mstatus, zero
"""


class Ruled(NamedTuple):
    """A case that QEMU cannot judge, with the first words that the specification has it note."""

    text: str
    words: tuple[int, ...]


def on_qemu(path, typed, cpu):
    """The exit code and the console."""
    command = [require("qemu-system-riscv32"), *QEMU.split(), "-cpu", cpu]
    command += ["-device", f"loader,file={path.name},cpu-num=0"]
    result = subprocess.run(command, input=typed, capture_output=True, timeout=20, cwd=path.parent)
    return result.returncode, result.stdout.decode()


def on_virt(path, typed):
    machine = Machine(load_rom(path, machine="virt"), stdin=typed)
    return machine.run(seconds=5).exit_code, machine.console


def compare(folder, cases, typed=b"", cpu=CPU):
    """Every case must note the same on both. Returns the words that each noted."""
    texts = [case.text if isinstance(case, Ruled) else case for case in cases]
    for name in ("virt.inc", "machine.inc"):
        (folder / name).write_bytes((LIBRARY / name).read_bytes())
    source = FRAME + "".join(f"{text}\ncall end_case\n" for text in texts) + "tail report\n"
    path = build_text(folder, source, FLAGS, "a.s")
    theirs = _notes(*on_qemu(path, typed, cpu), len(cases))
    ours = _notes(*on_virt(path, typed), len(cases))
    different = []
    for case, text, wanted, found in zip(cases, texts, theirs, ours, strict=True):
        if isinstance(case, Ruled):
            wanted, found = list(case.words), found[: len(case.words)]
        if wanted != found:
            different.append(f"{text}\n  wanted: {_hex(wanted)}\n  found:  {_hex(found)}")
    assert not different, f"{len(different)} of {len(cases)} differ:\n" + "\n".join(different[:60])
    return ours


def _notes(code, console, count):
    *notes, rest = console.split(END_OF_CASE)
    assert (code, len(notes), rest) == (0, count, " "), console[-200:]
    assert all(words.strip() for words in notes), "a case notes nothing"
    return [[int(word, 16) for word in words.split()] for words in notes]


def _hex(words):
    return " ".join(f"{word:x}" for word in words)
