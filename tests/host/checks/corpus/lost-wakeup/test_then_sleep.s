# The only tick can come between the test and the `wfi`.
# race: timer
.include "../kit.inc"

.data
done:       .word 0

.text
_start:
    timer_in 5000
    interrupts_on on_timer, MIE_TIMER
wait:
.ifdef MENDED
    csrci   mstatus, MSTATUS_MIE
.endif
    lw      s0, done
    bnez    s0, finished
    wfi                                 # expect: lost-wakeup
.ifdef MENDED
    csrsi   mstatus, MSTATUS_MIE
.endif
    j       wait
finished:
    verdict s0, 1

on_timer:
    save_t0_t3
    timer_off
    add_to  done, 1
    restore_t0_t3
    mret
