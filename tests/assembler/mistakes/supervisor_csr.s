main:
    csrw satp, zero
    ret

# warning on line 2: no CSR called `satp`
# help: `--machine virt`
