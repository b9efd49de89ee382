# A routine keeps its sum in s0, where its caller has a number.
.include "../kit.inc"

.text
_start:
    li      s0, 7
    li      a0, 4
    call    triangle
    add     a0, a0, s0
    verdict a0, 17

triangle:
.ifdef MENDED
    mv      t1, s0
.endif
    li      s0, 0
next:
    add     s0, s0, a0
    addi    a0, a0, -1
    bnez    a0, next
    mv      a0, s0
.ifdef MENDED
    mv      s0, t1
.endif
    ret                                 # expect: calling-convention
