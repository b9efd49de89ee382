main:
    add a0, a0,
    ret

# error on line 2: an operand is missing
# help: `add rd, rs1, rs2`
