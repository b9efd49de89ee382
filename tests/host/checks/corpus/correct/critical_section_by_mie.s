# Masks only the timer, whose handler shares the word. Keys stay on and touch another.
# keys: 100us press a
.include "../kit.inc"
.include "keys.inc"

.data
total:      .word 0
ticks:      .word 0

.text
_start:
    call    keys_start
    timer_in 500
    li      a0, IRQ_TIMER
    la      a1, on_timer
    call    trap_attach
    li      s0, 200
    li      s1, MIE_TIMER
again:
    csrc    mie, s1
    add_to  total, 1
    csrs    mie, s1
    addi    s0, s0, -1
    bnez    s0, again
    csrc    mie, s1
    lw      s0, total
    lw      s1, ticks
    sub     s0, s0, s1
    verdict s0, 200

on_timer:
    timer_in 500
    add_to  total, 1
    add_to  ticks, 1
    ret
