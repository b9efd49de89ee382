# The library's handler is attached, but the keyboard's own switch is never set.
# keys: 1ms press a
.include "../kit.inc"
.include "trap.inc"

.data
key:        .word 0

.text
_start:
.ifdef MENDED
    keyboard_on
.endif
    li      a0, IRQ_KEYBOARD
    la      a1, on_key
    call    trap_attach
wait:
    csrci   mstatus, MSTATUS_MIE
    lw      s0, key
    bnez    s0, got_key
    wfi                                 # expect: never-enabled
    csrsi   mstatus, MSTATUS_MIE
    j       wait
got_key:
    verdict s0, 'a'

on_key:
    li      t0, KEY_DATA
    lw      t0, 0(t0)
    sw      t0, key, t1
    ret
