main:
    li a0, 3
    mul a0, a0, 4
    ret

# error on line 3: `4` is not a register
# fix: li t0, 4
# fix: mul a0, a0, t0
# exit: 12
