main:
    lw a0, sp(4)
    ret

# error on line 2: `4` is not a register
# fix: lw a0, 4(sp)
