"""Programs that only the adapter's tests need."""

SPIN = "spin: addi s0, s0, 1\n      j spin\n"

FLOOD = """\
.data
text:   .fill 2000, 1, 'x'
        .string "\\n"
.text
again:  la a0, text
        li a7, 4
        ecall
        j again
"""

COUNTING = """\
        li s1, 10000
again:  mv a0, s0
        li a7, 1
        ecall
        li a0, 10
        li a7, 11
        ecall
        addi s0, s0, 1
        bne s0, s1, again
        li a7, 10
        ecall
"""

TICKING = """\
.include "machine.inc"
_start: la    t0, on_timer
        csrw  mtvec, t0
        li    t0, MTIMECMP
        li    t1, 1000
        sw    t1, 0(t0)
        li    t0, MIE_TIMER
        csrs  mie, t0
        csrsi mstatus, MSTATUS_MIE
        li    s1, 7
        call  wait
wait:   j     wait
on_timer:
        li    s1, 8
        call  leave
leave:  li    a0, 3
        li    a7, 93
        ecall
"""

WITH_MAIN = """\
.globl main
main:   li a0, 4
        ret
"""

FAULTY = "li t0, 0x40000000\nlw a0, 0(t0)\nli a7, 10\necall\n"
