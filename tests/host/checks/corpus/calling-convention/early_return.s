# The base case of a recursion returns without giving its frame back.
.include "../kit.inc"

.text
_start:
    mv      s1, sp
    li      a0, 3
    call    factorial
    li      a0, 0
    call    factorial
    sub     s1, s1, sp
    verdict s1, 0

factorial:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      a0, 8(sp)
    bnez    a0, positive
    li      a0, 1
.ifdef MENDED
    addi    sp, sp, 16
.endif
    ret                                 # expect: calling-convention
positive:
    li      t0, 1
    beq     a0, t0, done
    addi    a0, a0, -1
    call    factorial
    lw      t0, 8(sp)
    mul     a0, a0, t0
done:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
