main:
    add, a0, a0, a1
    ret

# error on line 2: an operand is missing
# fix: add a0, a0, a1
