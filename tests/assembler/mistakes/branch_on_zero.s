main:
    bgt a0, 0, main
    ret

# error on line 2: `0` is not a register
# fix: bgt a0, zero, main
