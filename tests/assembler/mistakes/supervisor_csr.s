main:
    csrw satp, zero
    ret

# error on line 2: no CSR called `satp`
# help: only machine mode
