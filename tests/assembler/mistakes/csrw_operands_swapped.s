main:
    csrw t0, mtvec
    ret

# error on line 2: needs a number or a name
# fix: csrw mtvec, t0
