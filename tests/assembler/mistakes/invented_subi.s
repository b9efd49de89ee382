main:
    li a0, 9
    subi a0, a0, 1
    ret

# error on line 3: unknown instruction
# fix: addi a0, a0, -1
# exit: 8
