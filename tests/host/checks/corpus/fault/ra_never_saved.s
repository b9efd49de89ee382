# A routine loads ra from a slot that it never wrote, and so returns to 0.
.include "../kit.inc"

.text
_start:
    call    answer
    verdict a0, 42

answer:
    addi    sp, sp, -16
.ifdef MENDED
    sw      ra, 12(sp)
.endif
    li      a0, 42
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret                                 # expect: fault
