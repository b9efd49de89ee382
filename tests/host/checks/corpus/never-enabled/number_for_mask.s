# The timer's number, 7, is written to mie where its bit belongs.
.include "../kit.inc"

.text
_start:
    timer_in 5000
    la      t0, on_timer
    csrw    mtvec, t0
.ifdef MENDED
    li      t0, MIE_TIMER
.else
    li      t0, IRQ_TIMER
.endif
    csrw    mie, t0
    csrsi   mstatus, MSTATUS_MIE
sleep:
    wfi                                 # expect: never-enabled
    j       sleep

on_timer:
    verdict zero, 0
