# A RARS program. The inner routine is to blame, not the outer one that passes the damage on.
# dialect: rars
.text
main:
    li      s1 5
    jal     outer
    addi    a0 s1 -5
    snez    a0 a0
    li      a7 93
    ecall

outer:
    addi    sp sp -4
    sw      ra (sp)
    jal     inner
    lw      ra (sp)
    addi    sp sp 4
    jr      ra

inner:
    addi    sp sp -4
    sw      s1 (sp)
    li      s1 9
    mul     a0 s1 s1
    lw      s1 (sp)                     # only if MENDED
    addi    sp sp 4
    jr      ra                          # expect: calling-convention
