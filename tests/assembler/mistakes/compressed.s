main:
    c.addi a0, 1
    ret

# error on line 2: is a compressed instruction
# help: the full instruction
