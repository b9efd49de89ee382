# Saves both registers, and restores t1 from t0's slot.
.include "../kit.inc"

.text
_start:
    timer_in 1000
    interrupts_on on_timer, MIE_TIMER
    li      t0, 1000
    li      t1, 0
count:
    addi    t1, t1, 3
    addi    t0, t0, -1
    bnez    t0, count
    verdict t1, 3000

on_timer:
    addi    sp, sp, -16
    sw      t0, 0(sp)
    sw      t1, 4(sp)
    timer_off
    lw      t0, 0(sp)
.ifdef MENDED
    lw      t1, 4(sp)
.else
    lw      t1, 0(sp)                   # expect: clobbered-register
.endif
    addi    sp, sp, 16
    mret
