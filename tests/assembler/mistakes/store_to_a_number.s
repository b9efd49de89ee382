main:
    sw a0, 100
    ret

# error on line 2: needs `offset(register)`
# fix: li t0, 100
# fix: sw a0, 0(t0)
