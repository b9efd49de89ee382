# An exception's handler counts a bad load and steps over it.
.include "../kit.inc"

.data
faults:     .word 0

.text
_start:
    la      t0, on_fault
    csrw    mtvec, t0
    lw      t1, 0(zero)
    lw      s0, faults
    verdict s0, 1

on_fault:
    save_t0_t3
    add_to  faults, 1
    csrr    t0, mepc
    addi    t0, t0, 4
    csrw    mepc, t0
    restore_t0_t3
    mret
