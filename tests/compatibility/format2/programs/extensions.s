# One instruction each of A, C, D and F. It exits with 7.
main:   addi    sp, sp, -16
        c.li    a0, 5
        sw      a0, 0(sp)
        c.li    a0, 2
        amoadd.w zero, a0, (sp)
        lw      a0, 0(sp)
        fcvt.d.w fa0, a0
        fcvt.s.d fa0, fa0
        fcvt.w.s a0, fa0
        addi    sp, sp, 16
        ret
