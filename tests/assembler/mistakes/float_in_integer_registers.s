main:
    fadd.s a0, a1, a2
    ret

# error on line 2: `a0` is not a float register
# fix: fadd.s fa0, fa1, fa2
