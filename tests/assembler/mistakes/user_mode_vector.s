main:
    csrw utvec, t0
    ret

# error on line 2: no CSR called `utvec`
# help: `mtvec`
