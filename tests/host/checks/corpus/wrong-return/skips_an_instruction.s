# Adds 4 to mepc, as an exception's handler would, after an interrupt.
.include "../kit.inc"

.text
_start:
    timer_in 1000
    interrupts_on on_timer, MIE_TIMER
    li      s0, 0
    li      s1, 500
count:
    addi    s0, s0, 1
    addi    s0, s0, 1
    addi    s1, s1, -1
    bgtz    s1, count
    nop
    verdict s0, 1000

on_timer:
    save_t0_t3
    timer_off
.ifndef MENDED
    csrr    t0, mepc
    addi    t0, t0, 4
    csrw    mepc, t0                    # expect: wrong-return
.endif
    restore_t0_t3
    mret
