main:
    fcvt.w.s fa0, a0
    ret

# error on line 2: not an integer register
# fix: fcvt.s.w fa0, a0
