# Counts the tick and leaves mtimecmp where it was.
.include "../kit.inc"

.data
ticks:      .word 0

.text
_start:
    timer_in 5000
    interrupts_on on_timer, MIE_TIMER
    await   ticks
    verdict zero, 0

on_timer:
    save_t0_t3
    add_to  ticks, 1
.ifdef MENDED
    timer_in 5000
.endif
    restore_t0_t3
    mret                                # expect: unacknowledged
