main:
    li a0, 4
    addi a0, 1
    ret

# error on line 3: takes 3 operands, not 2
# fix: addi a0, a0, 1
# exit: 5
