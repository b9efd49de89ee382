# The handler leaves the timer pending and masks it; the main program sets it going again.
.include "../kit.inc"

.data
due:        .word 0

.text
_start:
    timer_in 1000
    interrupts_on on_timer, MIE_TIMER
    li      s0, 3
again:
    await   due
    sw      zero, due, t0
    timer_in 1000
    li      t0, MIE_TIMER
    csrs    mie, t0
    addi    s0, s0, -1
    bnez    s0, again
    verdict zero, 0

on_timer:
    save_t0_t3
    li      t0, MIE_TIMER
    csrc    mie, t0
    add_to  due, 1
    restore_t0_t3
    mret
