main:   li      t0, 0x10000000
        li      t1, '!'
        sb      t1, 0(t0)
        li      a0, 0
        ret
