# Across a carry, the old low word and the new high word make a time in the future.
# race: carry
.include "../kit.inc"

.text
_start:
    li      s2, MTIME
.ifdef MENDED
    read_clock s0, s1
.else
    lw      s0, TIME_LOW(s2)
    lw      s1, TIME_HIGH(s2)           # expect: torn-access
.endif
    read_clock a0, a1
    sltu    t1, a0, s0
    sub     a1, a1, s1
    sub     a1, a1, t1
    sltz    a1, a1                      # 1 if time ran backwards
    verdict a1, 0
