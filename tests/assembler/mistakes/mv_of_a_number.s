main:
    mv a0, 5
    ret

# error on line 2: `5` is not a register
# fix: li a0, 5
# exit: 5
