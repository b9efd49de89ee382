main:
    addi sp, sp -16
    ret

# error on line 2: takes 3 operands
# fix: addi sp, sp, -16
