# Saves and restores mstatus round an update, under a steady tick.
.include "../kit.inc"

.data
total:      .word 0
ticks:      .word 0

.text
_start:
    timer_in 300
    interrupts_on on_timer, MIE_TIMER
    li      s0, 200
again:
    csrrci  s1, mstatus, MSTATUS_MIE
    add_to  total, 1
    csrw    mstatus, s1
    addi    s0, s0, -1
    bnez    s0, again
    csrci   mstatus, MSTATUS_MIE
    lw      s0, total
    lw      s1, ticks
    sub     s0, s0, s1
    verdict s0, 200

on_timer:
    save_t0_t3
    timer_in 300
    add_to  total, 1
    add_to  ticks, 1
    restore_t0_t3
    mret
