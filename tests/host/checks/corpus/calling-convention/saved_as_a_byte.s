# Restores only the low byte of s2.
.include "../kit.inc"

.text
_start:
    li      s2, 1000
    la      t1, double
    li      a0, 4
    jalr    t1
    add     a0, a0, s2
    verdict a0, 1008

double:
    addi    sp, sp, -16
    sw      s2, 0(sp)
    mv      s2, a0
    add     a0, a0, s2
.ifdef MENDED
    lw      s2, 0(sp)
.else
    lbu     s2, 0(sp)
.endif
    addi    sp, sp, 16
    ret                                 # expect: calling-convention
