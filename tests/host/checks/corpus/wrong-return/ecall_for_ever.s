# A system call that returns to its own `ecall`.
.include "../kit.inc"
.equ CALL_ANSWER, 500

.text
_start:
    la      t0, on_ecall
    csrw    mtvec, t0
    li      a7, CALL_ANSWER
    ecall
    verdict a0, 42

on_ecall:
.ifdef MENDED
    csrr    a0, mepc
    addi    a0, a0, 4
    csrw    mepc, a0
.endif
    li      a0, 42
    mret                                # expect: wrong-return
