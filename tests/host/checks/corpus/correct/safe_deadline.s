# Puts off a watchdog again and again with interrupts on, in the manual's order.
.include "../kit.inc"

.text
_start:
    timer_in 5000
    interrupts_on on_timer, MIE_TIMER
    li      s0, 20
again:
    timer_in 5000
    addi    s0, s0, -1
    bnez    s0, again
    verdict zero, 0

on_timer:
    verdict zero, 1
