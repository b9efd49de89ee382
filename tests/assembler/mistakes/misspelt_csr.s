main:
    csrr a0, mcuase
    ret

# error on line 2: no CSR called `mcuase`
# help: did you mean `mcause`?
