# Reads two neighbouring words that one handler writes. They are not one value.
.include "../kit.inc"

.data
ticks:      .word 0
last_cause: .word 0

.text
_start:
    timer_in 2000
    interrupts_on on_timer, MIE_TIMER
    la      s0, ticks
    li      s1, 3
wait:
    lw      a0, 0(s0)
    lw      a1, 4(s0)
    blt     a0, s1, wait
    verdict a0, 3

on_timer:
    save_t0_t3
    timer_in 2000
    add_to  ticks, 1
    csrr    t0, mcause
    sw      t0, last_cause, t1
    restore_t0_t3
    mret
