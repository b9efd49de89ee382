# The handler grew to use t4, which holds the main program's sum.
.include "../kit.inc"

.data
cause:      .word 0

.text
_start:
    timer_in 1000
    interrupts_on on_timer, MIE_TIMER
    li      t4, 0
    li      t5, 1000
sum:
    add     t4, t4, t5
    addi    t5, t5, -1
    bnez    t5, sum
    verdict t4, 500500

on_timer:
    save_t0_t3
.ifdef MENDED
    csrw    mscratch, t4
.endif
    csrr    t4, mcause
    andi    t4, t4, 15                  # expect: clobbered-register
    sw      t4, cause, t0
    timer_off
.ifdef MENDED
    csrr    t4, mscratch
.endif
    restore_t0_t3
    mret
