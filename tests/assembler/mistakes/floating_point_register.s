main:
    mv a0, fa0
    ret

# error on line 2: `fa0` is not a register
# help: floating-point register
