# A base case that an odd number steps over: the stack comes down through all of RAM.
# seconds: 0.1
.include "../kit.inc"

.data
step:       .word 2, 2, 2, 2

.text
_start:
    li      a0, 7
    call    halve
    verdict zero, 0

halve:
    addi    sp, sp, -16
    sw      ra, 12(sp)                  # expect: bad-stack
.ifdef MENDED
    blez    a0, bottom
.else
    beqz    a0, bottom
.endif
    lw      t0, step
    sub     a0, a0, t0
    call    halve
bottom:
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
