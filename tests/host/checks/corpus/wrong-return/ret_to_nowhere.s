# `ret` for `mret` while ra is still 0: the fault that follows is the same bug.
# keys: 1ms press x
.include "../kit.inc"

.data
key:        .word 0

.text
_start:
    keyboard_on
    interrupts_on on_key, MIE_KEYBOARD
    await   key
    verdict zero, 0

on_key:
    save_t0_t3
    li      t0, KEY_DATA
    lw      t0, 0(t0)
    sw      t0, key, t1
    restore_t0_t3
.ifdef MENDED
    mret
.else
    ret                                 # expect: wrong-return
.endif
