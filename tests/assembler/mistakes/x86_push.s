main:
    push ra
    ret

# error on line 2: unknown instruction
# fix: addi sp, sp, -16
# fix: sw ra, 0(sp)
