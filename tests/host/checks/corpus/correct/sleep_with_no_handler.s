# Uses `wfi` as a delay: mie wakes it, and no trap is ever taken.
.include "../kit.inc"

.text
_start:
    li      s0, 3
    li      t0, MIE_TIMER
    csrs    mie, t0
again:
    timer_in 2000
    wfi
    addi    s0, s0, -1
    bnez    s0, again
    verdict zero, 0
