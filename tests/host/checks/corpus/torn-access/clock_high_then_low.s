# A routine reads the `time` CSRs once each: across a carry the clock seems to start again.
# race: carry
.include "../kit.inc"

.text
_start:
    li      a0, 1
    li      a7, ECALL_SLEEP
    ecall
    call    now
    li      t1, CYCLES_PER_MS
    sltu    a0, a0, t1
    seqz    a1, a1
    and     a0, a0, a1                  # 1 if the sleep has not happened yet
    verdict a0, 0

now:
    rdtimeh a1
    rdtime  a0                          # expect: torn-access
.ifdef MENDED
    rdtimeh t0
    bne     t0, a1, now
.endif
    ret
