# Tests its flag with interrupts off, sleeps, and only then lets the handler run.
.include "../kit.inc"

.data
ticks:      .word 0

.text
_start:
    timer_in 2000
    interrupts_on on_timer, MIE_TIMER
    li      s1, 5
wait:
    csrci   mstatus, MSTATUS_MIE
    lw      s0, ticks
    bge     s0, s1, finished
    wfi
    csrsi   mstatus, MSTATUS_MIE
    j       wait
finished:
    verdict s0, 5

on_timer:
    save_t0_t3
    timer_in 2000
    add_to  ticks, 1
    restore_t0_t3
    mret
