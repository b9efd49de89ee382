main:
    mv a8, a0
    ret

# error on line 2: `a8` is not a register
# help: a0 to a7
