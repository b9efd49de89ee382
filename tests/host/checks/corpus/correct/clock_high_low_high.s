# Reads the clock safely, from memory and from the CSRs.
.include "../kit.inc"

.text
_start:
    read_clock s0, s1
again:
    rdtimeh a1
    rdtime  a0
    rdtimeh t0
    bne     t0, a1, again
    sltu    t1, a0, s0
    sub     a1, a1, s1
    sub     a1, a1, t1
    sltz    a1, a1
    verdict a1, 0
