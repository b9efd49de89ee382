main:
    lw a0, [sp, #4]
    ret

# error on line 2: no square brackets
# fix: lw a0, 4(sp)
