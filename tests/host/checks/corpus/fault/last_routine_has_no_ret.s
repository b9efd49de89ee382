# The last routine runs off the end of the code, and the timer's handler hides the trap.
.include "../kit.inc"

.text
_start:
    timer_in 5000000
    interrupts_on on_timer, MIE_TIMER
    call    answer
    verdict a0, 42

on_timer:
    mret

answer:
    li      a0, 42                      # expect: fault
.ifdef MENDED
    ret
.endif
