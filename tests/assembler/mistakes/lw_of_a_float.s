main:
    lw fa0, 4(sp)
    ret

# error on line 2: `fa0` is not an integer register
# fix: flw fa0, 4(sp)
