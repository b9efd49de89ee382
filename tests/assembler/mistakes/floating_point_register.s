main:
    mv a0, fa0
    ret

# error on line 2: `fa0` is not an integer register
# fix: fcvt.w.s a0, fa0
