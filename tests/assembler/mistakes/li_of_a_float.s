main:
    li fa0, 1.5
    ret

# error on line 2: `fa0` is not an integer register
# fix: li t0, 0x3fc00000
# fix: fmv.w.x fa0, t0
