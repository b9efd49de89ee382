# A stack of its own, too small for the recursion, just above a table.
.include "../kit.inc"

.data
.balign 16
table:      .word 1, 2, 3, 4, 5, 6, 7, 8
stack:
.ifdef MENDED
.space 256
.else
.space 64
.endif
stack_top:

.text
_start:
    la      sp, stack_top
    lw      s0, table + 28
    li      a0, 5
    call    descend
    lw      s1, table + 28
    sub     s0, s0, s1
    verdict s0, 0

descend:
    addi    sp, sp, -16                 # expect: bad-stack
    sw      ra, 12(sp)                  # expect: bad-stack
    addi    a0, a0, -1
    beqz    a0, bottom
    call    descend
bottom:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
