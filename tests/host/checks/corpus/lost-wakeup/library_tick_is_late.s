# A bare `wfi` after timer_take. The next tick does wake it, a whole period late.
# race: timer
.include "../kit.inc"
.include "timer.inc"

.text
_start:
    li      a0, 5000
    call    timer_start
wait:
    call    timer_take
    bnez    a0, ticked
.ifdef MENDED
    call    trap_wait
.else
    wfi                                 # expect: lost-wakeup
.endif
    j       wait
ticked:
    call    timer_take                  # 1 if a second tick has come already
    verdict a0, 0
