# Times a short wait by the low word alone, with a subtraction that survives the wrap.
.include "../kit.inc"

.text
_start:
    li      s0, MTIME
    li      s2, 500
    lw      s1, TIME_LOW(s0)
wait:
    lw      t0, TIME_LOW(s0)
    sub     t0, t0, s1
    bltu    t0, s2, wait
    verdict zero, 0
