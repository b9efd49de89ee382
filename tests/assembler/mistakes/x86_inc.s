main:
    li a0, 1
    inc a0
    ret

# error on line 3: unknown instruction
# fix: addi a0, a0, 1
# exit: 2
