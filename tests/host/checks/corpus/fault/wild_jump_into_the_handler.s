# A jump through an empty table traps into the timer's handler, which sends it straight back.
.include "../kit.inc"

.data
.ifdef MENDED
action:     .word finish
.else
action:     .word 0
.endif

.text
_start:
    timer_in 5000000
    interrupts_on on_timer, MIE_TIMER
    lw      t2, action
    jr      t2                          # expect: fault
finish:
    verdict zero, 0

on_timer:
    mret
