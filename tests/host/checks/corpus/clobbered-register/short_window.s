# The handler changes t4, which the main program needs for only a few instructions.
# race: timer
.include "../kit.inc"

.data
done:       .word 0

.text
_start:
    timer_in 5000
    interrupts_on on_timer, MIE_TIMER
    li      t4, 6
    li      t5, 7
    mul     s0, t4, t5
    await   done
    verdict s0, 42

on_timer:
    save_t0_t3
    timer_off
.ifdef MENDED
    li      t2, 1
    sw      t2, done, t0
.else
    li      t4, 1                       # expect: clobbered-register
    sw      t4, done, t0
.endif
    restore_t0_t3
    mret
