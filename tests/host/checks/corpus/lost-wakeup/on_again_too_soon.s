# Tests a byte with interrupts off, but turns them on before the `wfi`. A key is slept through.
# race: key
# keys: 1ms press a
.include "../kit.inc"

.data
presses:    .byte 0

.text
_start:
    keyboard_on
    interrupts_on on_key, MIE_KEYBOARD
wait:
    csrci   mstatus, MSTATUS_MIE
    lbu     s0, presses
    bnez    s0, finished
.ifndef MENDED
    csrsi   mstatus, MSTATUS_MIE
.endif
    wfi                                 # expect: lost-wakeup
    csrsi   mstatus, MSTATUS_MIE
    j       wait
finished:
    verdict s0, 1

on_key:
    save_t0_t3
    li      t0, KEY_DATA
    lw      t0, 0(t0)
    lbu     t0, presses
    addi    t0, t0, 1
    sb      t0, presses, t1
    restore_t0_t3
    mret
