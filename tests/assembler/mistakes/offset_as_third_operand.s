main:
    lw a0, sp, 4
    ret

# error on line 2: takes 2 operands, not 3
# fix: lw a0, 4(sp)
