main:
    csrr a0, mtime
    ret

# error on line 2: no CSR called `mtime`
# help: is in memory
