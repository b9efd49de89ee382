# Every gate is open, but the handler's address went to mscratch.
.include "../kit.inc"

.text
_start:
    timer_in 5000
    la      t0, on_timer
.ifdef MENDED
    csrw    mtvec, t0
.else
    csrw    mscratch, t0
.endif
    li      t0, MIE_TIMER
    csrs    mie, t0
    csrsi   mstatus, MSTATUS_MIE
sleep:
    wfi                                 # expect: never-enabled
    j       sleep

on_timer:
    verdict zero, 0
