# The load and the store are in two routines, and the handler is the library's.
# race: timer
.include "../kit.inc"
.include "trap.inc"

.data
balance:    .word 50

.text
_start:
    timer_in 5000
    li      a0, IRQ_TIMER
    la      a1, pay_interest
    call    trap_attach
.ifdef MENDED
    csrci   mstatus, MSTATUS_MIE
.endif
    call    get_balance
    addi    a0, a0, -20
    call    set_balance
.ifdef MENDED
    csrsi   mstatus, MSTATUS_MIE
.endif
    call    trap_wait
    call    get_balance
    verdict a0, 35

get_balance:
    lw      a0, balance
    ret

set_balance:
    la      t0, balance
    sw      a0, 0(t0)                   # expect: lost-update
    ret

pay_interest:
    timer_off
    add_to  balance, 5
    ret
