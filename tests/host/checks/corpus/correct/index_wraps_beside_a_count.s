# An index wraps while its neighbour goes up by one, as it does at every tick. That is no carry.
.include "../kit.inc"

.data
phase:      .word 0
ticks:      .word 0

.text
_start:
    timer_in 2000
    interrupts_on on_timer, MIE_TIMER
    li      s1, 9
wait:
    lw      a0, phase
    lw      a1, ticks
    bgeu    a0, s1, done
    blt     a1, s1, wait
done:
    verdict a1, 9

on_timer:
    save_t0_t3
    timer_in 2000
    add_to  ticks, 1
    andi    t0, t0, 3
    sw      t0, phase, t1
    restore_t0_t3
    mret
