main:
    li a0, 1
    addi a0, a0, #4
    ret

# error on line 3: an operand is missing
# fix: addi a0, a0, 4
# exit: 5
