# Reads KEY_STATUS, which takes no key, for KEY_DATA.
# keys: 1ms press a
.include "../kit.inc"

.data
key:        .word 0

.text
_start:
    keyboard_on
    interrupts_on on_key, MIE_KEYBOARD
    await   key
    lw      s0, key
    verdict s0, 'a'

on_key:
    save_t0_t3
    li      t0, KEY_STATUS
.ifdef MENDED
    lbu     t1, KEY_DATA - KEY_STATUS(t0)
.else
    lbu     t1, 0(t0)
.endif
    sw      t1, key, t0
    restore_t0_t3
    mret                                # expect: unacknowledged
