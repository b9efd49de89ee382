# Each side has its own bit, but they share the byte.
# race: key
# keys: 1ms press a
.include "../kit.inc"
.equ BUSY, 1
.equ PRESSED, 2

.data
keys:       .word 0
flags:      .byte BUSY

.text
_start:
    keyboard_on
    interrupts_on on_key, MIE_KEYBOARD
    la      s0, flags
.ifdef MENDED
    li      s1, MIE_KEYBOARD
    csrc    mie, s1
.endif
    lbu     a0, 0(s0)
    andi    a0, a0, ~BUSY
    sb      a0, 0(s0)                   # expect: lost-update
.ifdef MENDED
    csrs    mie, s1
.endif
    await   keys
    lbu     a0, 0(s0)
    verdict a0, PRESSED

on_key:
    save_t0_t3
    li      t0, KEY_DATA
    lw      t0, 0(t0)
    lbu     t0, flags
    ori     t0, t0, PRESSED
    sb      t0, flags, t1
    add_to  keys, 1
    restore_t0_t3
    mret
