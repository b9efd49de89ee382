main:
    la mtvec, main
    ret

# error on line 2: `mtvec` is not a register
# fix: la t0, main
# fix: csrw mtvec, t0
