# Reads the clock's halves once each, with the keyboard on and a key still to come.
# race: carry
# keys: 5ms press a
.include "../kit.inc"

.text
_start:
    keyboard_on
    interrupts_on on_key, MIE_KEYBOARD
    li      a0, 1
    li      a7, ECALL_SLEEP
    ecall
    li      s0, MTIME
again:
    lw      s2, TIME_HIGH(s0)
    lw      s1, TIME_LOW(s0)            # expect: torn-access
.ifdef MENDED
    lw      t0, TIME_HIGH(s0)
    bne     t0, s2, again
.endif
    li      t1, CYCLES_PER_MS
    sltu    a0, s1, t1
    seqz    s2, s2
    and     a0, a0, s2                  # 1 if the sleep has not happened yet
    verdict a0, 0

on_key:
    save_t0_t3
    li      t0, KEY_DATA
    lw      t0, 0(t0)
    restore_t0_t3
    mret
