# Starts the timer and only then clears the flag that it waits for.
# race: timer
.include "../kit.inc"

.data
done:       .word 1

.text
_start:
.ifdef MENDED
    sw      zero, done, t1
.endif
    timer_in 50000
    interrupts_on on_timer, MIE_TIMER
.ifndef MENDED
    sw      zero, done, t1                  # expect: timing
.endif
    await   done
    verdict zero, 0

on_timer:
    save_t0_t3
    timer_off
    li      t0, 1
    sw      t0, done, t1
    restore_t0_t3
    mret
