# The handler saves what it uses itself, but not the a0 of the routine that it calls.
# keys: 100us press a
.include "../kit.inc"

.text
_start:
    keyboard_on
    interrupts_on on_key, MIE_KEYBOARD
    li      a0, 0
    li      s0, 1000
count:
    addi    a0, a0, 2
    addi    s0, s0, -1
    bnez    s0, count
    verdict a0, 2000

on_key:
    addi    sp, sp, -16
    sw      ra, 0(sp)
    sw      t0, 4(sp)
.ifdef MENDED
    sw      a0, 8(sp)
.endif
    call    take_key
.ifdef MENDED
    lw      a0, 8(sp)
.endif
    lw      t0, 4(sp)
    lw      ra, 0(sp)
    addi    sp, sp, 16
    mret

take_key:
    li      t0, KEY_DATA
    lw      a0, 0(t0)                   # expect: clobbered-register
    ret
