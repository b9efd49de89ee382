# Forgets the keys from before the start, and means to fail on one that comes before the signal.
# keys: 8ms press a
.include "../kit.inc"
.include "keys.inc"

.data
signal:     .word 0

.text
_start:
    call    keys_start
forget:
    call    keys_take
    bnez    a0, forget
    timer_in 30000
    li      a0, IRQ_TIMER
    la      a1, on_timer
    call    trap_attach
wait:
    call    keys_take
    beqz    a0, wait
    lw      s0, signal
    verdict s0, 1

on_timer:
    timer_off
    add_to  signal, 1
    ret
