main:   li      a0, 0
        ret
