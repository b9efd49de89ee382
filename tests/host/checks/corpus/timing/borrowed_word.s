# For a moment the main code keeps another number in the word that the handler adds.
# race: timer
.include "../kit.inc"

.data
step:       .word 5
total:      .word 0
scratch:    .word 0

.text
_start:
    timer_in 50000
    interrupts_on on_timer, MIE_TIMER
.ifdef MENDED
    la      s0, scratch
.else
    la      s0, step
.endif
    li      s1, 9
    sw      s1, 0(s0)
    li      s1, 5
    sw      s1, 0(s0)                       # expect: timing
    await   total
    lw      s0, total
    verdict s0, 5

on_timer:
    save_t0_t3
    timer_off
    lw      t0, step
    sw      t0, total, t1
    restore_t0_t3
    mret
