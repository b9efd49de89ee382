# A slow routine under the library's handler turns interrupts on, to keep the keyboard alive.
# race: key
.include "../kit.inc"
.include "keys.inc"

.data
done:       .word 0

.text
_start:
    call    keys_start
    timer_in 1000
    li      a0, IRQ_TIMER
    la      a1, on_timer
    call    trap_attach
wait:
    call    trap_wait
    lw      s0, done
    beqz    s0, wait
    verdict s0, 1

on_timer:
    timer_off
.ifdef MENDED
    csrr    t4, mepc
    csrr    t5, mstatus
.endif
    li      t0, MSTATUS_MIE
    csrs    mstatus, t0                 # expect: nested-trap
    add_to  done, 1
    csrci   mstatus, MSTATUS_MIE
.ifdef MENDED
    csrw    mepc, t4
    csrw    mstatus, t5
.endif
    ret
