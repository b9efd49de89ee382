# Indexes words by bytes.
.include "../kit.inc"

.data
table:      .word 10, 20, 30

.text
_start:
    la      t0, table
    li      t1, 1
.ifdef MENDED
    slli    t1, t1, 2
.endif
    add     t0, t0, t1
    lw      a0, 0(t0)                   # expect: fault
    verdict a0, 20
