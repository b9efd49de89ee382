# Means to fail if its job takes too long, with less than a millisecond to spare.
.include "../kit.inc"

.data
too_slow:   .word 0

.text
_start:
    timer_in 6000
    interrupts_on on_timer, MIE_TIMER
    li      s0, 1000
job:
    addi    s0, s0, -1
    bnez    s0, job
    lw      s0, too_slow
    verdict s0, 0

on_timer:
    save_t0_t3
    timer_off
    li      t0, 1
    sw      t0, too_slow, t1
    restore_t0_t3
    mret
