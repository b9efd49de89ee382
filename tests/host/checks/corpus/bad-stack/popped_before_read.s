# Gives its frame back and only then restores s0 from it.
# race: timer
.include "../kit.inc"
.include "trap.inc"

.text
_start:
    timer_in 5000
    li      a0, IRQ_TIMER
    la      a1, on_timer
    call    trap_attach
    li      s0, 1234
    call    work
    call    trap_wait
    verdict s0, 1234

work:
    addi    sp, sp, -16
    sw      s0, 12(sp)
    li      s0, 0
.ifdef MENDED
    lw      s0, 12(sp)
    addi    sp, sp, 16
.else
    addi    sp, sp, 16
    lw      s0, -4(sp)                  # expect: bad-stack
.endif
    ret

on_timer:
    timer_off
    ret
