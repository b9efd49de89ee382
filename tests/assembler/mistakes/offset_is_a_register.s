main:
    lw a0, a1(a2)
    ret

# error on line 2: `a1` is a register
# fix: add a0, a1, a2
# fix: lw a0, 0(a0)
