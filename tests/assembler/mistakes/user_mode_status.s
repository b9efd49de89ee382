main:
    csrsi ustatus, 1
    ret

# error on line 2: no CSR called `ustatus`
# help: `mstatus`; interrupts are enabled by its bit 3
