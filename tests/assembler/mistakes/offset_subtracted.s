main:
    lw a0, sp-4
    ret

# error on line 2: `sp` is a register
# fix: lw a0, -4(sp)
