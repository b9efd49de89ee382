main:
    beq a0, a1, 8
    ret

# error on line 2: out of reach
# help: use a label
