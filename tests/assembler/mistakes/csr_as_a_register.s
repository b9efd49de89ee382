main:
    mv t0, mepc
    ret

# error on line 2: `mepc` is not a register
# fix: csrr t0, mepc
