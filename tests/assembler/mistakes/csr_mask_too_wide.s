main:
    csrsi mie, 0x80
    csrr a0, mie
    ret

# error on line 2: (0 to 31)
# fix: li t0, 0x80
# fix: csrs mie, t0
# exit: 128
