# Waits for the next tick, and means to fail if that takes much more than a period.
.include "../kit.inc"

.data
ticks:      .word 0

.text
_start:
    timer_in 5000
    interrupts_on on_timer, MIE_TIMER
    rdtime  s0
    lw      s1, ticks
delay:
    lw      s2, ticks
    beq     s1, s2, delay
    rdtime  s1
    sub     s0, s1, s0
    srli    s0, s0, 13                      # below 8192 cycles?
    verdict s0, 0

on_timer:
    save_t0_t3
    timer_in 5000
    add_to  ticks, 1
    restore_t0_t3
    mret
