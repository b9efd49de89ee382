# Three equal keys wait at once, and the handler takes one each time.
# keys: 1ms press a
# keys: 1ms press a
# keys: 1ms press a
.include "../kit.inc"

.data
presses:    .word 0

.text
_start:
    keyboard_on
    interrupts_on on_key, MIE_KEYBOARD
    await   presses
    lw      s0, presses
    verdict s0, 3

on_key:
    save_t0_t3
    li      t0, KEY_DATA
    lw      t0, 0(t0)
    add_to  presses, 1
    restore_t0_t3
    mret
