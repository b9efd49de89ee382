# `jal` where `j` would do, in the main program and inside a routine that has saved ra.
.include "../kit.inc"

.text
_start:
    li      s0, 0
    li      s1, 100
again:
    addi    s0, s0, 2
    addi    s1, s1, -1
    beqz    s1, counted
    jal     again
counted:
    call    work
    verdict s0, 200

work:
    addi    sp, sp, -16
    sw      ra, 12(sp)
    sw      s0, 8(sp)
    li      s0, 3
repeat:
    addi    s0, s0, -1
    beqz    s0, leave
    jal     repeat
leave:
    lw      s0, 8(sp)
    lw      ra, 12(sp)
    addi    sp, sp, 16
    ret
