# Routines that end in `tail`, `j` and `jr`, after giving back their frames.
.include "../kit.inc"

.text
_start:
    li      s0, 5
    li      a0, 9
    call    is_even
    add     a0, a0, s0
    verdict a0, 5

is_even:
    addi    sp, sp, -16
    sw      s0, 0(sp)
    mv      s0, a0
    addi    a0, s0, -1
    mv      t2, s0
    lw      s0, 0(sp)
    addi    sp, sp, 16
    beqz    t2, yes
    tail    is_odd

is_odd:
    beqz    a0, no
    addi    a0, a0, -1
    la      t1, is_even
    jr      t1

yes:
    li      a0, 1
    j       leave
no:
    li      a0, 0
leave:
    ret
