# For the virt machine: print each byte that arrives as two letters from A to P, up to Ctrl-D.
main:   li      t0, 0x10000000
1:      lbu     t1, 5(t0)
        andi    t1, t1, 1
        beqz    t1, 1b
        lbu     a0, 0(t0)
        srli    t1, a0, 4
        addi    t1, t1, 'A'
        sb      t1, 0(t0)
        andi    t1, a0, 15
        addi    t1, t1, 'A'
        sb      t1, 0(t0)
        addi    a0, a0, -4
        bnez    a0, 1b
        ret
