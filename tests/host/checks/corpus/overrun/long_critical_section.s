# Interrupts stay off while 20 keys are typed, and the keyboard holds 16.
# keys: 1ms type "abcdefghijklmnopqrst"
# seconds: 0.25
.include "../kit.inc"

.data
presses:    .word 0

.text
_start:
    keyboard_on
    interrupts_on on_key, MIE_KEYBOARD
    li      s0, 500000
.ifndef MENDED
    csrci   mstatus, MSTATUS_MIE
.endif
work:
    addi    s0, s0, -1                  # expect: overrun
    bnez    s0, work                    # expect: overrun
    csrsi   mstatus, MSTATUS_MIE
    lw      s0, presses
    verdict s0, 20

on_key:
    save_t0_t3
    li      t0, KEY_DATA
    lw      t0, 0(t0)
    add_to  presses, 1
    restore_t0_t3
    mret
