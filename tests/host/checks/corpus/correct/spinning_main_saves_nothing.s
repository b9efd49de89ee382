# The main loop needs no register, so the handler saves none.
# ends: never
.include "../kit.inc"

.data
ticks:      .word 0
ok:         .asciz "ok"

.text
_start:
    timer_in 2000
    interrupts_on on_timer, MIE_TIMER
spin:
    j       spin

on_timer:
    timer_in 2000
    add_to  ticks, 1
    li      t1, 3
    bne     t0, t1, leave
    la      a0, ok
    li      a7, ECALL_PRINT_STRING
    ecall
leave:
    mret
