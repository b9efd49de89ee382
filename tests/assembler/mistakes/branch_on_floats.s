main:
    blt fa0, fa1, main
    ret

# error on line 2: not an integer register
# fix: flt.s t0, fa0, fa1
# fix: bnez t0, main
