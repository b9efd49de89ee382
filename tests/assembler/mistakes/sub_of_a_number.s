main:
    li a0, 9
    sub a0, a0, 2
    ret

# error on line 3: `2` is not a register
# fix: addi a0, a0, -2
# exit: 7
