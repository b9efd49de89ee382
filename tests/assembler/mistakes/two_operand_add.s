main:
    li a0, 4
    add a0, a0
    ret

# error on line 3: takes 3 operands, not 2
# help: `add rd, rs1, rs2`
