main:
    li a1, 3
    sub a0, 10, a1
    ret

# error on line 3: `10` is not a register
# fix: li t0, 10
# fix: sub a0, t0, a1
# exit: 7
